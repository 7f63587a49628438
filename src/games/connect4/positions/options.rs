//! What the user says about a list, and what it is read for.

use super::entry::{Entry, Fault};
use super::spelling::Spelling;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// The name or number of the column that holds the positions.
    pub(crate) column: Option<String>,
    pub(crate) spelling: Spelling,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    #[default]
    Solve,
    /// Every position must leave a move to make.
    Grade,
    /// As for grading, but nothing is solved, so the list's answers are not read.
    Openings,
}

impl Purpose {
    pub(super) fn admit(self, entry: Entry) -> Result<Entry, Fault> {
        match self != Purpose::Solve && entry.state.board().is_over() {
            true => Err(Fault::Finished(entry.moves)),
            false => Ok(entry),
        }
    }
}
