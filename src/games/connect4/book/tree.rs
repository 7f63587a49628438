//! The positions that a book covers.

use std::collections::HashSet;

use crate::games::connect4::bits::WIDTH;
use crate::games::connect4::{Board, Column, State, key};

const CENTRE_FIRST: [usize; WIDTH] = [3, 2, 4, 1, 5, 0, 6];

/// The key under which a book holds `board` and its mirror image.
pub(crate) fn key_of(board: &Board) -> u64 {
    key::exact(board.mover(), board.occupied())
}

/// `root` and the positions that follow, for as long as they are `wanted` and unfinished, with none
/// repeated or mirrored. The order is depth first, so neighbours share most of a search.
pub(crate) fn continuations(root: State, wanted: impl Fn(&Board) -> bool) -> Vec<State> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![root]);
    while let Some(state) = pending.pop() {
        let board = state.board();
        if !board.is_over() && wanted(board) && seen.insert(key_of(board)) {
            let columns = CENTRE_FIRST.into_iter().rev().map(Column::from_index);
            pending.extend(columns.filter_map(|column| state.after(column)));
            found.push(state);
        }
    }
    found
}
