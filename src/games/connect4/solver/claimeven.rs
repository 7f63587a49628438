//! What a seat can be sure of without a search.
//!
//! The follower answers each of the leader's discs by playing on top of it, and so claims every
//! other cell of each column. A column in which the next cell is of the kind that the follower
//! claims has one cell too many. There is an even number of such columns, so when the leader takes
//! one spare cell the follower takes another. If the cells that are left to the leader hold no
//! four, the follower cannot lose.
//!
//! The second seat claims the even rows. The first seat would run out of answers, unless it has a
//! threat on an odd row: it then claims the odd rows of that column, which never fills, and the
//! even rows of the rest. Without such a threat it claims nothing, and is safe only if the leader
//! has no four left to make.

use super::bounds::Bounds;
use crate::games::connect4::bits::{self, ALL_CELLS, BOTTOM_ROW, DIRECTIONS, HEIGHT, ODD_ROWS};

/// A lower bound on the score of `follower`, who has just moved and has `threats`, against a
/// leader who cannot win at once. `FIRST` says whether the follower is the first seat.
#[inline(always)]
pub(super) fn floor<const FIRST: bool>(follower: u64, occupied: u64, threats: u64) -> i64 {
    let buried = ALL_CELLS & !occupied & !bits::playable(occupied);
    let claimed = buried & if FIRST { rows_for_first_seat(threats & buried) } else { !ODD_ROWS };
    let left = left_to_leader(follower, claimed, threats);
    // An upright four is stopped from above, unless two of its discs are there already.
    let upright = bits::four_starts(left, 1) & (occupied >> 1);
    let may_lose = (upright | slanted_or_level_fours(left)) != 0;

    let wins = !FIRST && slanted_or_level_fours(follower | claimed) != 0;
    let discs_spared = never_filled(claimed, threats).count_ones().div_ceil(2);
    if may_lose { Bounds::UNKNOWN.lower.into() } else { discs_spared.max(wins.into()).into() }
}

/// The leader's discs, and the cells that the leader may still get.
#[inline(always)]
pub(super) fn left_to_leader(follower: u64, claimed: u64, threats: u64) -> u64 {
    ALL_CELLS & !(follower | claimed | never_filled(claimed, threats))
}

/// Each claimed threat and the cells above it, which stay free until the follower wins.
#[inline(always)]
fn never_filled(claimed: u64, threats: u64) -> u64 {
    let wins = claimed & threats;
    (((BOTTOM_ROW << HEIGHT) - wins) | wins) & ALL_CELLS
}

#[inline(always)]
fn rows_for_first_seat(buried_threats: u64) -> u64 {
    let odd_threats = buried_threats & ODD_ROWS;
    let leftmost = odd_threats & odd_threats.wrapping_neg();
    // It is on the third row or the fifth.
    let foot = (leftmost >> 2 | leftmost >> 4) & BOTTOM_ROW;
    let column = (foot << HEIGHT) - foot;
    if odd_threats == 0 { 0 } else { !ODD_ROWS ^ column }
}

#[inline(always)]
fn slanted_or_level_fours(cells: u64) -> u64 {
    let [_, across, falling, rising] = DIRECTIONS;
    bits::four_starts(cells, across)
        | bits::four_starts(cells, falling)
        | bits::four_starts(cells, rising)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::games::connect4::Board;
    use crate::games::connect4::solver::testing::{Minimax, quiet_boards};

    fn floor_of_last_mover(board: &Board) -> i32 {
        let (follower, occupied) = (board.opponent(), board.occupied());
        let floor = if board.plies() % 2 == 1 { floor::<true> } else { floor::<false> };
        floor(follower, occupied, bits::winning_cells(follower, occupied)) as i32
    }

    #[test]
    fn the_floor_is_never_above_the_score() {
        let mut tight = HashSet::new();
        for board in quiet_boards(28..42, 500) {
            let floor = floor_of_last_mover(&board);
            if floor != Bounds::UNKNOWN.lower {
                let score = -Minimax::default().score(&board);
                assert!(floor <= score, "{board:?} scores {score}, not {floor}");
                tight.extend((floor == score).then_some((board.plies() % 2, floor)));
            }
        }
        // Each seat is proven a draw, a win with its last disc, and a win before that.
        for case in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)] {
            assert!(tight.contains(&case), "{case:?} never came up");
        }
    }
}
