//! Results for people to read.

pub(crate) mod figures;
pub(crate) mod tables;
pub(crate) mod terminal;
pub(crate) mod words;
