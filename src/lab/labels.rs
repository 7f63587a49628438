//! A dataset of Connect 4 positions, with the solver's score for every move.

use std::collections::HashMap;

use itertools::Itertools;

use super::context::Context;
use super::dataset::{Dataset, DatasetBuilder};
use super::solvable::Solvable;
use super::solver_pool::SolverPool;
use crate::error::Result;
use crate::games::connect4::{Classic, Connect4, Variant};
use crate::games::connectx::Shape;

/// In place of the score of a move that cannot be played. It is below every score.
const NO_MOVE: i8 = -99;

impl DatasetBuilder {
    /// The same as [`build`](DatasetBuilder::build), for Connect 4 or Connect X, with the
    /// [`scores`](Dataset::scores) of every move.
    ///
    /// # Errors
    /// As `build`, or if the game is another.
    pub fn build_solved(&self, context: &Context<'_>) -> Result<Dataset<i8>> {
        let name = self.game_name(context.registry)?;
        match Solvable::find("labelling", &name, context.registry)? {
            Solvable::Connect4(_) => self.solve::<Classic>(context),
            Solvable::ConnectX(_) => self.solve::<Shape>(context),
        }
    }

    fn solve<G: Variant>(&self, context: &Context<'_>) -> Result<Dataset<i8>> {
        let (mut data, origins) = self.gather::<Connect4<G>, _>(context, |state| *state.board())?;
        // Solving from the end of each game backwards makes most use of the transposition table.
        let boards = origins.iter().rev().map(|&(board, _)| board).unique().collect_vec();
        let (shape, mut solved) = (boards[0].geometry().shape(), HashMap::new());
        SolverPool::shared(shape, context)?.map(
            boards.iter(),
            |mut query, board| Ok((board, query.solve_moves(board)?)),
            |more| {
                solved.extend(more);
                context.observer.progress(solved.len() as u64, boards.len() as u64, "");
                Ok(())
            },
        )?;
        data.scores = vec![NO_MOVE; data.masks.len()];
        for (row, (board, is_image)) in data.scores.chunks_exact_mut(shape.columns()).zip(&origins)
        {
            solved[board].iter().for_each(|(column, it)| row[column.index()] = it.value() as i8);
            if *is_image {
                row.reverse();
            }
        }
        Ok(data)
    }
}
