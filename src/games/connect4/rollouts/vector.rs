//! The lanes compiled twice, for AVX2 and for any processor. One source gives one result.

#![allow(unsafe_code, reason = "calls code for instructions that were detected at run time")]

use super::lanes;
use crate::dice::Dice;
use crate::games::connect4::board::Board;

pub(super) fn lead(board: &Board, games: u32, dice: &mut Dice) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the function needs only AVX2, which this processor has.
        return unsafe { lead_with_avx2(board, games, dice) };
    }
    lanes::lead(board, games, dice)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn lead_with_avx2(board: &Board, games: u32, dice: &mut Dice) -> i64 {
    lanes::lead(board, games, dice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chosen_instructions_give_the_results_of_the_portable_ones() {
        for moves in ["", "4453", "444444333333", "111111222222333333"] {
            let board: Board = moves.parse().unwrap();
            for games in [3, 8, 17, 500] {
                let portable = lanes::lead(&board, games, &mut Dice::new(1));
                assert_eq!(lead(&board, games, &mut Dice::new(1)), portable, "{moves}, {games}");
            }
        }
    }
}
