//! The positions that a book covers.

use std::collections::HashSet;

use crate::games::connect4::{Bits, Board, Classic, Geometry, State, Variant, key};

/// The key under which a book holds `board` and its mirror image.
pub(crate) fn key_of(board: &Board<impl Variant>) -> u64 {
    key::exact(Classic, board.mover().cast(), board.occupied().cast())
}

/// `root` and the positions that follow, for as long as they are `wanted` and unfinished, with none
/// repeated or mirrored. The order is depth first, so neighbours share most of a search.
pub(crate) fn continuations(
    root: State,
    wanted: impl Fn(&Board) -> bool,
) -> impl Iterator<Item = State> {
    let (mut seen, mut pending) = (HashSet::new(), vec![root]);
    std::iter::from_fn(move || {
        loop {
            let state = pending.pop()?;
            let board = state.board();
            if !board.is_over() && wanted(board) && seen.insert(key_of(board)) {
                pending.extend(Classic.centre_first().rev().filter_map(|it| state.after(it)));
                return Some(state);
            }
        }
    })
}
