//! Results for people to read.

mod command;
pub(crate) mod entrant;
pub(crate) mod figures;
pub(crate) mod html;
pub(crate) mod names;
pub(crate) mod tables;
pub(crate) mod terminal;
mod verdict;
pub(crate) mod words;
