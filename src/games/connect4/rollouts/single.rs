//! One random game, for batches too small to fill a vector.

use crate::dice::Dice;
use crate::games::connect4::bits::{self, ALL_CELLS, WIDTH};
use crate::games::connect4::board::Board;

/// Plays on at random: 1 if the seat to move wins, −1 if it loses, and 0 for a draw.
#[inline]
pub(super) fn lead(board: &Board, dice: &mut Dice) -> i64 {
    // The first `open` entries are the playable cells.
    let (mut playable, mut open) = ([0; WIDTH], 0);
    for cell in bits::each(bits::playable(board.occupied())) {
        playable[open] = cell;
        open += 1;
    }
    let (mut mover, mut waiting, mut sign) = (board.mover(), board.opponent(), 1);
    while open > 0 {
        let choice = dice.below(open);
        mover |= playable[choice];
        if bits::has_four(mover) {
            return sign;
        }
        playable[choice] <<= 1;
        if playable[choice] & ALL_CELLS == 0 {
            open -= 1;
            playable[choice] = playable[open];
        }
        (mover, waiting, sign) = (waiting, mover, -sign);
    }
    0
}
