//! Perfect play. `docs/solver.md` describes the method.

mod bounds;
mod children;
mod claimeven;
mod cpu;
mod key;
mod lines;
mod memory;
mod node;
mod order;
mod query;
mod search;
mod table;
mod team;
#[cfg(test)]
pub(crate) mod testing;

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::{fmt, io};

use super::book::Book;
use super::{Board, Column, Score};
pub(crate) use query::{Query, evident_score, successors};
pub(crate) use search::Cancelled;
use search::Engine;
use table::TranspositionTable;
pub(crate) use team::Team;

const MEGABYTE: usize = 1 << 20;

/// Finds the exact score of any position.
///
/// A solver remembers what it has worked out, so keep one for a series of related positions. What
/// it remembers changes its speed and never its answers.
///
/// ```
/// use parlour::connect4::{Board, Solver};
///
/// let board: Board = "4455".parse()?;
/// let score = Solver::new().solve(&board);
/// assert_eq!(score.value(), 18);
/// assert_eq!(score.plies_left(&board), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    engine: Engine,
    book: Option<Book>,
}

/// A solver cannot have a table of the size that was asked for.
#[derive(Debug, thiserror::Error)]
#[error("cannot make a table of {megabytes} MB: {cause}")]
pub struct TableSizeError {
    megabytes: usize,
    cause: io::Error,
}

impl Solver {
    pub(crate) const DEFAULT_MEGABYTES: usize = 128;

    /// A solver with the opening book and a table of 128 MB, which takes up memory only once a
    /// search needs it.
    ///
    /// # Panics
    /// If the system refuses the memory.
    pub fn new() -> Solver {
        Solver::with_megabytes(Solver::DEFAULT_MEGABYTES).unwrap_or_else(|error| panic!("{error}"))
    }

    /// A solver with the opening book and a table of this size.
    ///
    /// # Errors
    /// If `megabytes` is 0, or more than the system will give.
    pub fn with_megabytes(megabytes: usize) -> Result<Solver, TableSizeError> {
        let table = match megabytes.checked_mul(MEGABYTE) {
            Some(0) => Err(io::Error::other("the least is 1 MB")),
            Some(bytes) => TranspositionTable::new(bytes),
            None => Err(io::ErrorKind::OutOfMemory.into()),
        };
        let table = table.map_err(|cause| TableSizeError { megabytes, cause })?;
        Ok(Solver { engine: Engine::new(Arc::new(table)), book: Some(Book::embedded()) })
    }

    /// This solver, made to search even the openings, which takes seconds each.
    #[must_use]
    pub fn without_book(self) -> Solver {
        Solver { book: None, ..self }
    }

    /// The score of `board` for the seat to move. If the game has been won, that seat is the loser.
    pub fn solve(&mut self, board: &Board) -> Score {
        self.uninterrupted(|mut query| query.solve(board))
    }

    /// Each legal move from the left, with what the seat to move scores by playing it.
    pub fn solve_moves(&mut self, board: &Board) -> Vec<(Column, Score)> {
        self.uninterrupted(|mut query| query.solve_moves(board))
    }

    #[must_use]
    pub(crate) fn with_book(self, book: Book) -> Solver {
        Solver { book: Some(book), ..self }
    }

    /// A solver for another thread, which shares this one's table and book.
    pub(crate) fn fork(&self) -> Solver {
        Solver { engine: self.engine.fork(), book: self.book.clone() }
    }

    /// Sets aside the one table that all the solvers from [`lend`](Solver::lend) share.
    pub(crate) fn prepare_to_lend() -> Result<&'static Solver, &'static TableSizeError> {
        static SHARED: LazyLock<Result<Solver, TableSizeError>> =
            LazyLock::new(|| Solver::with_megabytes(Solver::DEFAULT_MEGABYTES));
        SHARED.as_ref()
    }

    /// Lends this thread's solver, so that memory does not grow with the number of seats.
    pub(crate) fn lend<T>(ask: impl FnOnce(&mut Solver) -> T) -> T {
        thread_local! {
            static OWN: RefCell<Solver> =
                RefCell::new(Solver::prepare_to_lend().expect("the table was set aside").fork());
        }
        OWN.with_borrow_mut(ask)
    }

    /// Asks questions that are given up as soon as `cancel` is set.
    pub(crate) fn until<'a>(&'a mut self, cancel: &'a AtomicBool) -> Query<'a> {
        Query::new(&mut self.engine, self.book.as_ref(), cancel)
    }

    /// Asks the question that the rest of `team` is asking, until one of them has the answer.
    pub(crate) fn within<'a>(&'a mut self, team: &'a Team) -> Query<'a> {
        self.until(&team.is_done).within(team)
    }

    /// The number of positions whose moves this solver has generated.
    #[cfg(test)]
    pub(crate) fn nodes(&self) -> u64 {
        self.engine.nodes()
    }

    fn uninterrupted<T>(&mut self, ask: impl FnOnce(Query) -> Result<T, Cancelled>) -> T {
        ask(self.until(&AtomicBool::new(false))).expect("nobody else can set this flag")
    }
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("has_book", &self.book.is_some()).finish_non_exhaustive()
    }
}
