//! A position as the search sees it.

use crate::games::connect4::Board;
use crate::games::connect4::bits;

/// A position in which the mover cannot win at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub mover: u64,
    pub occupied: u64,
    /// The free cells that would complete a four for the opponent.
    pub dangers: u64,
    /// The moves after which the opponent cannot win at once.
    pub moves: u64,
    pub plies: usize,
}

impl Node {
    pub fn new(board: &Board) -> Node {
        let occupied = board.occupied();
        let dangers = bits::winning_cells(board.opponent(), occupied);
        let moves = safe_moves(occupied, dangers);
        Node { mover: board.mover(), occupied, dangers, moves, plies: board.plies() }
    }

    #[inline(always)]
    pub fn opponent(&self) -> u64 {
        self.mover ^ self.occupied
    }
}

/// The playable cells that leave none of `dangers` playable.
#[inline(always)]
pub(super) fn safe_moves(occupied: u64, dangers: u64) -> u64 {
    let playable = bits::playable(occupied);
    let forced = playable & dangers;
    let candidates = if forced == 0 { playable } else { forced };
    let can_block_all = forced & forced.wrapping_sub(1) == 0;
    if can_block_all { candidates & !(dangers >> 1) } else { 0 }
}
