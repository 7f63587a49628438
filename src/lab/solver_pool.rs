//! Connect 4 positions solved on many threads that share one transposition table.

use std::sync::{Mutex, PoisonError};

use super::context::Context;
use crate::error::Result;
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Board, Column, Score, Solver};
use crate::parallel::map_in_order;
use crate::runner::Executor;

/// How many positions may be solved while an earlier and harder one is still being searched.
const WINDOW: usize = 1 << 14;

/// A solver for each thread, which keeps what it has learnt from one list to the next.
pub(crate) struct SolverPool<'a> {
    pub(super) executor: &'a Executor,
    solvers: Vec<Mutex<Solver>>,
}

impl<'a> SolverPool<'a> {
    /// Every thread shares the table and the book of `solver`.
    pub(crate) fn new(solver: &Solver, executor: &'a Executor) -> SolverPool<'a> {
        let solvers = (0..executor.threads()).map(|_| Mutex::new(solver.fork())).collect();
        SolverPool { executor, solvers }
    }

    /// Has a solver `answer` each of `items`, and hands the answers to `take` in order.
    pub(super) fn map<T, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        answer: impl Fn(Query<'_>, T) -> Result<R, Cancelled> + Sync,
        take: impl FnMut(Vec<R>) -> Result<()>,
    ) -> Result<()> {
        let (pool, stop) = (&self.executor.pool, self.executor.interrupt.child());
        let own_solver = || {
            let solver = &self.solvers[pool.current_thread_index().unwrap_or(0)];
            solver.lock().unwrap_or_else(PoisonError::into_inner)
        };
        map_in_order(
            pool,
            &stop,
            (items, WINDOW),
            own_solver,
            |solver, item| Ok(answer(solver.until(stop.flag()), item)?),
            take,
        )
    }
}

impl Solver {
    /// The score of each of `boards`, as [`solve`](Solver::solve) gives it, on the threads of `context`.
    ///
    /// # Errors
    /// If it is cancelled, or the threads cannot be started.
    pub fn solve_in(&self, boards: &[Board], context: &Context<'_>) -> Result<Vec<Score>> {
        self.answer_in(boards, context, |mut query, board| query.solve(board))
    }

    /// The same for [`solve_moves`](Solver::solve_moves).
    ///
    /// # Errors
    /// If it is cancelled, or the threads cannot be started.
    pub fn solve_moves_in(
        &self,
        boards: &[Board],
        context: &Context<'_>,
    ) -> Result<Vec<Vec<(Column, Score)>>> {
        self.answer_in(boards, context, |mut query, board| query.solve_moves(board))
    }

    fn answer_in<R: Send>(
        &self,
        boards: &[Board],
        context: &Context<'_>,
        answer: impl Fn(Query<'_>, &Board) -> Result<R, Cancelled> + Sync,
    ) -> Result<Vec<R>> {
        let mut answers = Vec::with_capacity(boards.len());
        SolverPool::new(self, context.executor()?).map(boards.iter(), answer, |more| {
            answers.extend(more);
            context.observer.progress(answers.len() as u64, boards.len() as u64, "");
            Ok(())
        })?;
        Ok(answers)
    }
}
