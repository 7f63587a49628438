//! The opening book: the exact score of every position up to some ply.

mod build;
mod format;
mod journal;
mod openings;
mod pool;
#[cfg(test)]
mod tests;
mod verify;

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use super::solver::{Score, key};
use super::{Board, Column};
pub(crate) use build::{BuildError, Plan};
use format::Contents;
use openings::Opening;
pub(crate) use pool::{Pool, Progress};
pub(crate) use verify::Mismatch;

/// The scores of the unfinished positions that follow from a root, up to a number of discs.
/// Clones share their memory.
#[derive(Clone)]
pub(crate) struct Book(Arc<Contents>);

/// Why a book is refused.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BookError {
    #[error("the book cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("this is not an opening book")]
    NotABook,
    #[error("the book is in format {0}, and this release reads format {v}", v = format::VERSION)]
    OtherVersion(u8),
    #[error("the book is damaged; copy or build it again")]
    Damaged,
}

impl Book {
    /// The book that is built into the program, checked on first use.
    pub fn embedded() -> Result<Book, BookError> {
        static CHECKED: OnceLock<Book> = OnceLock::new();
        if let Some(book) = CHECKED.get() {
            return Ok(book.clone());
        }
        let book = Book::from_bytes(include_bytes!("ply8.book"))?;
        Ok(CHECKED.get_or_init(|| book).clone())
    }

    pub fn read(path: &Path) -> Result<Book, BookError> {
        Book::from_bytes(fs::read(path)?)
    }

    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<Book, BookError> {
        Contents::decode(bytes.into()).map(|contents| Book(Arc::new(contents)))
    }

    /// The book as a file holds it.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The most discs in any of its positions.
    pub fn depth(&self) -> usize {
        self.0.depth
    }

    /// The number of positions, counting a position and its mirror image as one.
    pub fn positions(&self) -> usize {
        self.0.records().len()
    }

    pub fn score(&self, board: &Board) -> Option<Score> {
        if board.plies() > self.depth() { None } else { self.0.find(key_of(board)) }
    }

    /// Each position, as moves that lead to it or to its mirror image, with its score.
    pub fn export(&self) -> impl Iterator<Item = (Vec<Column>, Score)> {
        self.entries().map(|(opening, score)| (opening.moves, score))
    }

    fn entries(&self) -> impl Iterator<Item = (Opening, Score)> {
        let openings = self.0.root.continuations(|board| self.score(board).is_some());
        openings.into_iter().filter_map(|opening| self.score(&opening.board).map(|s| (opening, s)))
    }
}

fn key_of(board: &Board) -> u64 {
    key::exact(board.mover(), board.occupied())
}
