//! Lists of positions as people keep them. `docs/reference/positions.md` describes every layout.
//!
//! A [`Source`] gives lines to the reader, which cuts them into cells, recognises their layout once,
//! and makes an [`Entry`] of each row. [`Problems`] gathers the rows that are refused, and those
//! whose answers the solver contradicts.

mod answers;
mod cells;
mod entry;
mod expected;
mod field;
mod grid;
mod header;
mod json;
mod layout;
mod openings;
mod options;
mod problems;
mod reader;
mod source;
mod spelling;
#[cfg(test)]
mod tests;
mod title;

pub(crate) use entry::{Entry, Item, spelt};
pub(crate) use expected::Solution;
pub(crate) use openings::read_openings;
pub(crate) use options::{Options, Purpose};
pub(crate) use problems::{Message, Problems};
#[cfg(any(test, fuzzing))]
pub(crate) use reader::read_text;
pub(crate) use source::Source;
pub(crate) use spelling::Spelling;
