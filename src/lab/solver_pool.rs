//! Connect 4 positions solved on many threads that share one transposition table.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::context::Context;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::games::connect4::solver::{Cancelled, Query, Team};
use crate::games::connect4::{Board, Column, Score, Solver, Variant};
use crate::games::connectx::Shape;
use crate::parallel::map_in_order;
use crate::runner::Executor;

/// How many positions may be solved while an earlier and harder one is still being searched.
const WINDOW: usize = 1 << 14;

/// A solver for each thread, which keeps what it has learnt from one list to the next.
pub(crate) struct SolverPool<'a> {
    pub(super) executor: &'a Executor,
    solvers: Vec<Mutex<Solver<Shape>>>,
}

impl<'a> SolverPool<'a> {
    /// Every thread shares the table and the book of `solver`.
    pub(crate) fn new(solver: &Solver<impl Variant>, executor: &'a Executor) -> SolverPool<'a> {
        let solvers = (0..executor.threads()).map(|_| Mutex::new(solver.fork())).collect();
        SolverPool { executor, solvers }
    }

    /// With the table that the whole process shares.
    pub(super) fn shared(shape: Shape, context: &'a Context<'_>) -> Result<SolverPool<'a>> {
        Ok(SolverPool::new(&Solver::shared(shape).map_err(Error::failed)?, context.executor()?))
    }

    /// Has a solver `answer` each of `items`, and hands the answers to `take` in order.
    pub(super) fn map<T: Clone + Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        answer: impl Fn(Query<'_>, T) -> Result<R, Cancelled> + Sync,
        take: impl FnMut(Vec<R>) -> Result<()>,
    ) -> Result<()> {
        if let (_, Some(count @ 1..)) = items.size_hint()
            && self.solvers.len() / count > 1
        {
            return self.map_in_teams(items, count, answer, take);
        }
        let stop = self.executor.interrupt.child();
        map_in_order(
            &self.executor.pool,
            &stop,
            (items, WINDOW),
            || self.own_solver(),
            |solver, item| Ok(answer(solver.until(stop.flag()), item)?),
            take,
        )
    }

    /// The same for so few items that each gets several threads. The first of them to finish answers.
    fn map_in_teams<T: Clone + Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        count: usize,
        answer: impl Fn(Query<'_>, T) -> Result<R, Cancelled> + Sync,
        mut take: impl FnMut(Vec<R>) -> Result<()>,
    ) -> Result<()> {
        let teams = Vec::from_iter(std::iter::repeat_with(Team::new).take(count));
        let size = self.solvers.len() / count;
        let members = items.zip(&teams).flat_map(|member| std::iter::repeat_n(member, size));
        map_in_order(
            &self.executor.pool,
            // Solvers watch only their team's flag, so cancellation has to go through `take`.
            &Cancel::default(),
            (members, WINDOW),
            || self.own_solver(),
            |solver, (item, team)| {
                Ok(answer(solver.within(team), item).ok().filter(|_| team.finish()))
            },
            |answers| {
                let taken = take(answers.into_iter().flatten().collect());
                let stop_all = |_: &_| teams.iter().for_each(|team| _ = team.finish());
                taken.and(self.executor.interrupt.check()).inspect_err(stop_all)
            },
        )
    }

    fn own_solver(&self) -> MutexGuard<'_, Solver<Shape>> {
        let solver = &self.solvers[self.executor.pool.current_thread_index().unwrap_or(0)];
        solver.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<G: Variant> Solver<G> {
    /// The score of each of `boards`, as [`solve`](Solver::solve) gives it, on the threads of `context`.
    ///
    /// # Errors
    /// If a board is of another shape, it is cancelled, or the threads cannot be started.
    pub fn solve_in(&self, boards: &[Board<G>], context: &Context<'_>) -> Result<Vec<Score>> {
        self.answer_in(boards, context, |mut query, board| query.solve(board))
    }

    /// The same for [`solve_moves`](Solver::solve_moves).
    ///
    /// # Errors
    /// If a board is of another shape, it is cancelled, or the threads cannot be started.
    pub fn solve_moves_in(
        &self,
        boards: &[Board<G>],
        context: &Context<'_>,
    ) -> Result<Vec<Vec<(Column, Score)>>> {
        self.answer_in(boards, context, |mut query, board| query.solve_moves(board))
    }

    fn answer_in<R: Send>(
        &self,
        boards: &[Board<G>],
        context: &Context<'_>,
        answer: impl Fn(Query<'_>, &Board<G>) -> Result<R, Cancelled> + Sync,
    ) -> Result<Vec<R>> {
        if boards.iter().any(|board| board.geometry().shape() != self.shape()) {
            return Err(Error::usage("a board is not of the solver's shape"));
        }
        let mut answers = Vec::with_capacity(boards.len());
        SolverPool::new(self, context.executor()?).map(boards.iter(), answer, |more| {
            answers.extend(more);
            context.observer.progress(answers.len() as u64, boards.len() as u64, "");
            Ok(())
        })?;
        Ok(answers)
    }
}
