//! The opening book: the exact score of every position up to some ply.

mod format;
mod keyed;
mod ranked;
mod tree;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub(crate) use self::format::BookError;
use self::format::Contents;
pub(crate) use self::tree::{continuations, key_of};
use super::{Board, Score, State, Variant};
use crate::error::{Error, Result};

/// A limit on a book file's size, above that of the deepest possible book.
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
        let Some(path) = path else { return Ok(Book::embedded()) };
        let unreadable = |cause| Error::file("read", path, &cause);
        let about = path.metadata().map_err(unreadable)?;
        let book = match about.is_file() && about.len() <= MAX_BYTES {
            true => Book::from_bytes(fs::read(path).map_err(unreadable)?),
            false => Err(BookError::NotABook),
        };
        book.map_err(|error| Error::failed(error).within(path.display()))
    }

    /// The built-in book. A test validates its contents, so that start-up reads only its header.
    pub fn embedded() -> Book {
        static EMBEDDED: LazyLock<Book> = LazyLock::new(|| {
            let contents = Contents::locate(include_bytes!("ply12.book").into());
            Book(Arc::new(contents.expect("the built-in book has a header")))
        });
        EMBEDDED.clone()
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
        self.0.positions
    }

    /// `board` must have the classic shape.
    pub fn score(&self, board: &Board<impl Variant>) -> Option<Score> {
        let is_covered = board.plies() <= self.depth() && !board.is_over();
        is_covered.then(|| self.0.find(key_of(board)))?
    }

    pub fn has_key(&self, key: u64) -> bool {
        self.0.find(key).is_some()
    }

    /// Each position of up to `depth` discs, or its mirror image, with its score.
    pub fn entries(&self, depth: usize) -> impl Iterator<Item = (State, Score)> {
        let is_held = move |board: &Board| board.plies() <= depth && self.score(board).is_some();
        let states = continuations(self.0.root, is_held);
        states.filter_map(|state| Some((state, self.score(state.board())?)))
    }
}
