//! One random game, for batches too small to fill a vector.

use crate::dice::Dice;
use crate::games::connect4::bits::Bits;
use crate::games::connect4::geometry::{Array, Geometry};

/// Plays on at random: 1 if the seat to move wins, −1 if it loses, and 0 for a draw.
#[inline]
pub(super) fn lead<G: Geometry>(
    geometry: G,
    [mover, occupied]: [G::Bits; 2],
    dice: &mut Dice,
) -> i64 {
    // The first `open` entries are the playable cells.
    let (mut playable, mut open) = (G::Lanes::filled(G::Bits::NONE), 0);
    for cell in geometry.playable(occupied).each() {
        playable[open] = cell;
        open += 1;
    }
    let (mut mover, mut waiting, mut sign) = (mover, mover ^ occupied, 1);
    while open > 0 {
        let choice = dice.below(open);
        mover |= playable[choice];
        if geometry.has_line(mover) {
            return sign;
        }
        playable[choice] = playable[choice].up(1);
        if !(playable[choice] & geometry.all_cells()).any() {
            open -= 1;
            playable[choice] = playable[open];
        }
        (mover, waiting, sign) = (waiting, mover, -sign);
    }
    0
}
