//! The positions that a book covers.

use std::collections::HashSet;

use super::key_of;
use crate::games::connect4::bits::WIDTH;
use crate::games::connect4::{Board, Column, IllegalMove};

const CENTRE_FIRST: [usize; WIDTH] = [3, 2, 4, 1, 5, 0, 6];

/// A position, with one way to reach it.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub moves: Vec<Column>,
    pub board: Board,
}

impl Opening {
    pub fn new(moves: Vec<Column>) -> Result<Opening, IllegalMove> {
        let mut board = Board::new();
        moves.iter().try_for_each(|&column| board.play(column))?;
        Ok(Opening { moves, board })
    }

    /// This position and those that follow, for as long as they are `wanted` and unfinished, with
    /// none repeated or mirrored. The order is depth first, so neighbours share most of a search.
    pub fn continuations(&self, wanted: impl Fn(&Board) -> bool) -> Vec<Opening> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut pending = vec![self.clone()];
        while let Some(opening) = pending.pop() {
            let board = &opening.board;
            if !board.is_over() && wanted(board) && seen.insert(key_of(board)) {
                let columns = CENTRE_FIRST.into_iter().rev().map(Column::from_index);
                pending.extend(columns.filter_map(|column| opening.then(column)));
                found.push(opening);
            }
        }
        found
    }

    fn then(&self, column: Column) -> Option<Opening> {
        let mut board = self.board;
        board.play(column).ok()?;
        Some(Opening { moves: [self.moves.as_slice(), &[column]].concat(), board })
    }
}
