//! Random games from a position, one at a time or side by side in the lanes of a vector.

mod lanes;
mod single;
mod vector;

use super::board::Board;
use crate::dice::Dice;

/// The batch with which `mcts` plays best in a given time.
pub(crate) const BEST_BATCH: u32 = 4;

/// Plays `games` random games from `board`, whose game must not be over. Gives how many more of
/// them the seat to move won than lost.
#[inline]
pub(super) fn lead(board: &Board, games: u32, dice: &mut Dice) -> i64 {
    debug_assert!(!board.is_over());
    match games {
        0..=2 => (0..games).map(|_| single::lead(board, dice)).sum(),
        _ => vector::lead(board, games, dice),
    }
}
