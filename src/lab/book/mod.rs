//! Building a Connect 4 opening book, and checking one.

mod build;
mod journal;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use build::BookBuild;
pub(crate) use verify::{Mismatch, verify};
