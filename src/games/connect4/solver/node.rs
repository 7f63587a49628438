//! A position as the search sees it.

use crate::games::connect4::{Bits, Board, Geometry, Variant};

/// A position in which the mover cannot win at once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node<B> {
    pub mover: B,
    pub occupied: B,
    /// The free cells that would complete a line for the opponent.
    pub dangers: B,
    /// The moves after which the opponent cannot win at once.
    pub moves: B,
    pub plies: usize,
}

impl<B: Bits> Node<B> {
    pub fn new(board: &Board<impl Variant<Bits = B>>) -> Node<B> {
        let (geometry, occupied) = (board.geometry(), board.occupied());
        let dangers = geometry.winning_cells(board.opponent(), occupied);
        let moves = safe_moves(geometry, occupied, dangers);
        Node { mover: board.mover(), occupied, dangers, moves, plies: board.plies() }
    }

    #[inline(always)]
    pub fn opponent(&self) -> B {
        self.mover ^ self.occupied
    }

    pub fn cast<C: Bits>(&self) -> Node<C> {
        let [mover, occupied, dangers, moves] =
            [self.mover, self.occupied, self.dangers, self.moves].map(B::cast);
        Node { mover, occupied, dangers, moves, plies: self.plies }
    }
}

/// The playable cells that leave none of `dangers` playable.
#[inline(always)]
pub(crate) fn safe_moves<G: Geometry>(geometry: G, occupied: G::Bits, dangers: G::Bits) -> G::Bits {
    let playable = geometry.playable(occupied);
    let forced = playable & dangers;
    let candidates = if forced.any() { forced } else { playable };
    if forced.without_lowest().any() { G::Bits::NONE } else { candidates & !dangers.down(1) }
}
