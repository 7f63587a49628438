//! Perfect play. `docs/methods/solver.md` describes the method.

mod bounds;
mod children;
mod claimeven;
mod cpu;
mod engine;
mod key;
mod lines;
mod long_place;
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
use std::marker::PhantomData;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, io};

use super::book::Book;
use super::shape::Shape;
use super::{Board, Classic, Column, Geometry, Score, Variant};
use engine::Engine;
pub(crate) use node::safe_moves;
pub(crate) use query::{Query, evident_score, successors};
pub(crate) use search::Cancelled;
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
pub struct Solver<G: Variant = Classic> {
    engine: Engine,
    book: Option<Book>,
    geometry: PhantomData<G>,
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
        Solver::of(Shape::CLASSIC, megabytes)
    }
}

impl Solver<Shape> {
    /// A solver for boards of one `shape`, with a table of this size. Only the classic shape has an
    /// opening book, and the early positions of a larger board are out of reach.
    ///
    /// # Errors
    /// If `megabytes` is 0, or more than the system will give.
    pub fn for_shape(shape: Shape, megabytes: usize) -> Result<Solver<Shape>, TableSizeError> {
        Solver::of(shape, megabytes)
    }

    /// Whether any position at this ply solves fast enough to do so without the user asking.
    pub(crate) fn is_quick(shape: Shape, plies: usize) -> bool {
        const FREE_CELLS: usize = 30;
        shape == Shape::CLASSIC || shape.cells() <= plies + FREE_CELLS
    }

    /// A solver with the table that the whole process shares. Only that of the latest shape is kept.
    pub(crate) fn shared(shape: Shape) -> Result<Solver<Shape>, TableSizeError> {
        static LATEST: Mutex<Option<Solver<Shape>>> = Mutex::new(None);
        Solver::keep(&mut LATEST.lock().unwrap_or_else(PoisonError::into_inner), shape, || {
            Solver::of(shape, Solver::DEFAULT_MEGABYTES)
        })
        .map(|solver| solver.fork())
    }

    /// Lends this thread's solver, so that memory does not grow with the number of seats. Call
    /// [`shared`](Solver::shared) first: it returns an error on lack of memory, where this panics.
    pub(crate) fn lend<T>(shape: Shape, ask: impl FnOnce(&mut Solver<Shape>) -> T) -> T {
        thread_local! {
            static OWN: RefCell<Option<Solver<Shape>>> = const { RefCell::new(None) };
        }
        OWN.with_borrow_mut(|own| {
            ask(Solver::keep(own, shape, || Solver::shared(shape))
                .expect("the table was set aside"))
        })
    }

    /// The solver in `slot`, which is made first unless it is for `shape`.
    fn keep(
        slot: &mut Option<Solver<Shape>>,
        shape: Shape,
        make: impl FnOnce() -> Result<Solver<Shape>, TableSizeError>,
    ) -> Result<&mut Solver<Shape>, TableSizeError> {
        slot.take_if(|solver| solver.shape() != shape);
        match slot {
            Some(solver) => Ok(solver),
            None => Ok(slot.insert(make()?)),
        }
    }
}

impl<G: Variant> Solver<G> {
    fn of(shape: Shape, megabytes: usize) -> Result<Solver<G>, TableSizeError> {
        let table = match megabytes.checked_mul(MEGABYTE) {
            Some(0) => Err(io::Error::other("the least is 1 MB")),
            Some(bytes) => TranspositionTable::new(bytes),
            None => Err(io::ErrorKind::OutOfMemory.into()),
        };
        let table = table.map_err(|cause| TableSizeError { megabytes, cause })?;
        let book = (shape == Shape::CLASSIC).then(Book::embedded);
        Ok(Solver { engine: Engine::new(shape, Arc::new(table)), book, geometry: PhantomData })
    }

    /// This solver, made to search even the openings, which takes seconds each.
    #[must_use]
    pub fn without_book(self) -> Solver<G> {
        Solver { book: None, ..self }
    }

    /// The score of `board` for the seat to move. If the game has been won, that seat is the loser.
    ///
    /// # Panics
    /// In Connect X, if the board is not of the solver's shape.
    pub fn solve(&mut self, board: &Board<G>) -> Score {
        self.uninterrupted(|mut query| query.solve(board))
    }

    /// Each legal move from the left, with what the seat to move scores by playing it.
    ///
    /// # Panics
    /// As [`solve`](Solver::solve) does.
    pub fn solve_moves(&mut self, board: &Board<G>) -> Vec<(Column, Score)> {
        self.uninterrupted(|mut query| query.solve_moves(board))
    }

    pub(crate) fn shape(&self) -> Shape {
        self.engine.shape
    }

    /// This solver with an opening book. Panics unless its shape is the classic one.
    #[must_use]
    pub(crate) fn with_book(self, book: Book) -> Solver<G> {
        assert_eq!(self.shape(), Shape::CLASSIC);
        Solver { book: Some(book), ..self }
    }

    /// A solver for another thread, which shares this one's table and book.
    pub(crate) fn fork(&self) -> Solver<Shape> {
        Solver { engine: self.engine.fork(), book: self.book.clone(), geometry: PhantomData }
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

impl<G: Variant> fmt::Debug for Solver<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("has_book", &self.book.is_some()).finish_non_exhaustive()
    }
}
