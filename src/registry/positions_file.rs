//! A file of positions, which only its game knows how to read.

use std::path::PathBuf;

use crate::error::Result;

/// A file of positions, in any of the layouts that `docs/reference/positions.md` describes.
#[derive(Clone, Debug)]
#[must_use]
pub struct PositionsFile {
    pub(crate) path: PathBuf,
    pub(crate) column: Option<String>,
    pub(crate) from_zero: bool,
}

impl PositionsFile {
    /// The file at `path`, whose layout is to be recognised.
    pub fn new(path: impl Into<PathBuf>) -> PositionsFile {
        PositionsFile { path: path.into(), column: None, from_zero: false }
    }

    /// Names the column or JSON key that holds the positions, or gives its number from 1.
    pub fn column(self, column: impl Into<String>) -> PositionsFile {
        PositionsFile { column: Some(column.into()), ..self }
    }

    /// Sets whether its moves count the board's columns from 0.
    pub fn zero_based(self, from_zero: bool) -> PositionsFile {
        PositionsFile { from_zero, ..self }
    }
}

/// Gives the moves of each opening in a file that may have `most`, and passes on its notes.
pub(crate) type OpeningsReader<G> =
    fn(game: &G, file: &PositionsFile, most: usize, note: &dyn Fn(&str)) -> Result<Vec<String>>;
