//! Solving a list of openings on several threads that share a table.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use super::openings::Opening;
use crate::games::connect4::solver::{Cancelled, Score, Solver};

/// The means to build or verify a book.
pub(crate) struct Pool<'a> {
    /// Lends its table, which is best made as large as memory allows. Its book is not consulted.
    pub solver: &'a Solver,
    pub threads: NonZeroUsize,
    pub cancel: &'a AtomicBool,
}

/// How many positions have been solved, counting those of earlier runs, and of how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub solved: usize,
    pub total: usize,
}

impl Pool<'_> {
    /// Starts on `openings` in order, and hands `take` each index and score as it is found.
    pub(super) fn solve<E: From<Cancelled>>(
        &self,
        openings: &[&Opening],
        mut take: impl FnMut(usize, Score) -> Result<(), E>,
    ) -> Result<(), E> {
        let next = &AtomicUsize::new(0);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..self.threads.get().min(openings.len()) {
                let (sender, mut solver) = (sender.clone(), self.solver.fork().without_book());
                scope.spawn(move || {
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(opening) = openings.get(index) else { break };
                        let score = solver.until(self.cancel).solve(&opening.board);
                        if sender.send((index, score)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            results.into_iter().try_for_each(|(index, score)| take(index, score?))
        })
    }
}
