//! A file of openings, which only its game knows how to read.

use std::path::PathBuf;

use crate::error::Result;

#[derive(Clone, Debug, Default)]
pub(crate) struct OpeningsFile {
    pub(crate) path: PathBuf,
    /// The name or number of the column that holds the positions.
    pub(crate) column: Option<String>,
    /// Whether its moves are numbered from 0.
    pub(crate) from_zero: bool,
}

/// Gives the moves of each opening in a file that may have `most`, and passes on its notes.
pub(crate) type OpeningsReader =
    fn(file: &OpeningsFile, most: usize, note: &dyn Fn(&str)) -> Result<Vec<String>>;
