//! Random games from a position, one at a time or side by side in the lanes of a vector.

mod lanes;
mod single;

use super::bits::Bits;
use super::board::Board;
use super::geometry::Geometry;
use super::shape::Variant;
use crate::cpu;
use crate::dice::Dice;

/// The batch with which `mcts` plays best in a given time.
pub(crate) const BEST_BATCH: u32 = 4;

/// Plays `games` random games from `board`, whose game must not be over. Gives how many more of
/// them the seat to move won than lost.
#[inline]
pub(super) fn lead(board: &Board<impl Variant>, games: u32, dice: &mut Dice) -> i64 {
    debug_assert!(!board.is_over());
    let start = [board.mover(), board.occupied()];
    match board.geometry().narrowed() {
        Some(narrow) => lead_on(narrow, start.map(Bits::cast), games, dice),
        None => lead_on(board.geometry(), start, games, dice),
    }
}

/// `start` is the mover's discs, and the occupied cells.
#[inline]
fn lead_on<G: Geometry>(geometry: G, start: [G::Bits; 2], games: u32, dice: &mut Dice) -> i64 {
    match games {
        0..=2 => (0..games).map(|_| single::lead(geometry, start, dice)).sum(),
        _ => cpu::with_best_instructions(
            #[inline(always)]
            || lanes::lead(geometry, start, games, dice),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_instructions_give_the_results_of_the_portable_ones() {
        for moves in ["", "4453", "444444333333", "111111222222333333"] {
            let board: Board = moves.parse().unwrap();
            for games in [3, 8, 17, 500] {
                let start = [board.mover(), board.occupied()];
                let portable = lanes::lead(board.geometry(), start, games, &mut Dice::new(1));
                assert_eq!(lead(&board, games, &mut Dice::new(1)), portable, "{moves}, {games}");
            }
        }
    }
}
