//! Computing a book: its deepest positions by search, and the rest from those by minimax.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::journal::Journal;
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::book::{Book, continuations, key_of};
use crate::games::connect4::solver::{evident_score, successors};
use crate::games::connect4::{Board, Classic, Geometry, Score, State};
use crate::lab::observer::Observer;
use crate::lab::solver_pool::SolverPool;
use crate::store::files;

/// Each ply triples the positions, and twelve from the empty board make ten million.
const MAX_PLIES_FROM_ROOT: usize = 12;

/// Which book to build, and where. Its bytes depend only on the root and the depth.
pub(crate) struct BookBuild<'a> {
    /// The position that all the others follow from: the empty board, for a whole book.
    pub root: State,
    /// The most discs in any of its positions, counting the root's.
    pub depth: usize,
    pub out: &'a Path,
    /// Whether to replace a file at `out`.
    pub force: bool,
}

impl BookBuild<'_> {
    /// Builds the book and saves it, carrying on from the journal of an earlier attempt.
    pub(crate) fn run(&self, solvers: &SolverPool<'_>, observer: &dyn Observer) -> Result<Book> {
        self.check()?;
        let path = self.out.with_added_extension("journal");
        if path.exists() {
            observer.note(&format!("carrying on from {}", path.display()));
        }
        let (mut journal, recorded) = Journal::open(&path)?;
        let book =
            self.compute(&mut journal, &recorded, solvers, observer).map_err(
                |error| match error.kind() {
                    ErrorKind::Interrupted => {
                        Error::interrupted("interrupted; the same command carries on from here")
                    }
                    _ => error,
                },
            )?;
        drop(journal);

        // The journal goes only once the book is on the disk, so a power cut leaves one of them.
        files::replace(self.out, book.as_bytes())?;
        if recorded.keys().all(|&key| book.has_key(key)) {
            files::remove(&path)?;
        } else {
            observer.note(&format!("{} is kept, for the scores of another build", path.display()));
        }
        Ok(book)
    }

    fn check(&self) -> Result<()> {
        if self.root.board().is_over() {
            return Err(Error::usage("--from: that game is already over"));
        }
        let (least, depth) = (self.root.board().plies(), self.depth);
        let most = Classic.cells().min(least + MAX_PLIES_FROM_ROOT);
        if !(least..=most).contains(&depth) {
            return Err(Error::usage(format!(
                "the depth must be from {least} to {most}, not {depth}; set it with --depth"
            )));
        }
        files::check_writable(self.out, self.force)
    }

    pub(super) fn compute(
        &self,
        journal: &mut Journal,
        recorded: &BTreeMap<u64, Score>,
        solvers: &SolverPool<'_>,
        observer: &dyn Observer,
    ) -> Result<Book> {
        let cancel = &solvers.executor.interrupt;
        let is_wanted = |board: &Board| board.plies() <= self.depth && !cancel.is_cancelled();
        let states = Vec::from_iter(continuations(self.root, is_wanted));
        cancel.check()?;
        let (mut scores, mut unsolved, mut inner) = (BTreeMap::new(), Vec::new(), Vec::new());
        for state in &states {
            match recorded.get_key_value(&key_of(state.board())) {
                _ if state.board().plies() < self.depth => inner.push(state.board()),
                Some(entry) => scores.extend([entry]),
                None => unsolved.push(state),
            }
        }

        let leaves = (states.len() - inner.len()) as u64;
        observer.progress(scores.len() as u64, leaves, "");
        solvers.map(
            unsolved.into_iter(),
            |mut query, state| Ok((state, query.solve(state.board())?)),
            |solved| {
                journal.record(&solved)?;
                scores.extend(solved.iter().map(|&(state, score)| (key_of(state.board()), score)));
                observer.progress(scores.len() as u64, leaves, "");
                Ok(())
            },
        )?;

        inner.sort_by_key(|board| Reverse(board.plies()));
        for board in inner {
            cancel.check()?;
            scores.insert(key_of(board), minimax(board, &scores));
        }
        Ok(Book::new(self.root, self.depth, &scores))
    }
}

/// The score of an unfinished `board`, given those of the unfinished positions one ply deeper.
fn minimax(board: &Board, scores: &BTreeMap<u64, Score>) -> Score {
    successors(board)
        .map(|(_, next)| -evident_score(&next).unwrap_or_else(|| scores[&key_of(&next)]))
        .max()
        .expect("an unfinished game has a move")
}
