//! The opening book: the exact score of every position up to some ply.

mod format;
mod tree;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use self::format::BookError;
use self::format::Contents;
pub(crate) use self::tree::{continuations, key_of};
use super::{Board, Score, State};
use crate::error::{Error, Result};

/// More than a book of the greatest depth takes.
const MAX_BYTES: u64 = 1 << 30;

/// The scores of the unfinished positions that follow from a root, up to a number of discs.
/// Clones share their memory.
#[derive(Clone)]
pub(crate) struct Book(Arc<Contents>);

impl Book {
    /// A book of these `scores`, by [`key_of`] their positions.
    pub fn new(root: State, depth: usize, scores: &BTreeMap<u64, Score>) -> Book {
        Book(Arc::new(Contents::encode(root, depth, scores)))
    }

    /// The book at `path`, or else the built-in one.
    pub fn open(path: Option<&Path>) -> Result<Book> {
        let Some(path) = path else {
            return Book::embedded().map_err(|it| Error::failed(it).within("the built-in book"));
        };
        let unreadable = |cause| Error::file("read", path, &cause);
        let about = path.metadata().map_err(unreadable)?;
        let book = match about.is_file() && about.len() <= MAX_BYTES {
            true => Book::from_bytes(fs::read(path).map_err(unreadable)?),
            false => Err(BookError::NotABook),
        };
        book.map_err(|error| Error::failed(error).within(path.display()))
    }

    /// The book that is built into the program, checked on first use.
    pub fn embedded() -> Result<Book, BookError> {
        static CHECKED: OnceLock<Book> = OnceLock::new();
        if let Some(book) = CHECKED.get() {
            return Ok(book.clone());
        }
        let book = Book::from_bytes(include_bytes!("ply8.book"))?;
        Ok(CHECKED.get_or_init(|| book).clone())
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

    pub fn has_key(&self, key: u64) -> bool {
        self.0.find(key).is_some()
    }

    /// Each position or its mirror image, with its score.
    pub fn entries(&self) -> impl Iterator<Item = (State, Score)> {
        let states = continuations(self.0.root, |board| self.score(board).is_some());
        states.into_iter().filter_map(|state| Some((state, self.score(state.board())?)))
    }
}
