//! What a seat can be sure of without a search.
//!
//! The follower answers each of the leader's discs by playing on top of it, and so claims every
//! other cell of each column. A column in which the next cell is of the kind that the follower
//! claims has one cell too many. There is an even number of such columns, so when the leader takes
//! one spare cell the follower takes another. If the cells that are left to the leader hold no
//! line, the follower cannot lose.
//!
//! The top row counts as even here, whatever the height. The seat that drops the last disc, in
//! Connect 4 the second, claims the even rows. The other would run out of answers, unless it has a
//! threat on an odd row: it then claims the odd rows of that column, which never fills, and the
//! even rows of the rest. Without such a threat it claims nothing, and is safe only if the leader
//! has no line left to make.

use super::bounds::Bounds;
use crate::games::connect4::{Bits, Geometry};

/// A lower bound on the score of `follower`, who has just moved and has `threats`, against a
/// leader who cannot win at once. `ODD` says whether the odd rows fall to the follower.
#[inline(always)]
pub(super) fn floor<G: Geometry, const ODD: bool>(
    geometry: G,
    follower: G::Bits,
    occupied: G::Bits,
    threats: G::Bits,
) -> i64 {
    let buried = geometry.all_cells() & !occupied & !geometry.playable(occupied);
    let rows =
        if ODD { rows_for_odd_seat(geometry, threats & buried) } else { !geometry.odd_rows() };
    let claimed = buried & rows;
    let left = left_to_leader(geometry, follower, claimed, threats);
    // The follower blocks any vertical line, unless all but two of its cells are filled already.
    let is_begun = match geometry.inarow().checked_sub(3) {
        Some(above_first) => occupied.down(above_first),
        None => geometry.all_cells(),
    };
    let upright = geometry.line_starts(left, 1) & is_begun;
    let may_lose = (upright | slanted_or_level_lines(geometry, left)).any();

    let wins = !ODD && slanted_or_level_lines(geometry, follower | claimed).any();
    let discs_spared = never_filled(geometry, claimed, threats).count().div_ceil(2);
    if may_lose { Bounds::UNKNOWN.lower.into() } else { discs_spared.max(wins.into()) as i64 }
}

/// The leader's discs, and the cells that the leader may still get.
#[inline(always)]
pub(super) fn left_to_leader<G: Geometry>(
    geometry: G,
    follower: G::Bits,
    claimed: G::Bits,
    threats: G::Bits,
) -> G::Bits {
    geometry.all_cells() & !(follower | claimed | never_filled(geometry, claimed, threats))
}

/// Each claimed threat and the cells above it, which stay free until the follower wins.
#[inline(always)]
fn never_filled<G: Geometry>(geometry: G, claimed: G::Bits, threats: G::Bits) -> G::Bits {
    let wins = claimed & threats;
    ((geometry.top_row().up(1) - wins) | wins) & geometry.all_cells()
}

#[inline(always)]
fn rows_for_odd_seat<G: Geometry>(geometry: G, buried_threats: G::Bits) -> G::Bits {
    let odd_threats = buried_threats & geometry.odd_rows();
    // Adding a cell carries into the spare bit over its column.
    let over = (geometry.all_cells() + odd_threats.lowest()) & !geometry.all_cells();
    let column = over - over.down(geometry.rows());
    if odd_threats.any() { !geometry.odd_rows() ^ column } else { G::Bits::NONE }
}

#[inline(always)]
fn slanted_or_level_lines<G: Geometry>(geometry: G, cells: G::Bits) -> G::Bits {
    let [_, across, falling, rising] = geometry.directions();
    geometry.line_starts(cells, across)
        | geometry.line_starts(cells, falling)
        | geometry.line_starts(cells, rising)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::games::connect4::solver::testing::{Minimax, quiet_boards, quiet_endings, shapes};
    use crate::games::connect4::{Board, Variant};

    /// The floor of the seat that has just moved, unless there is none.
    fn floor_of<G: Variant>(board: &Board<G>) -> Option<i32> {
        let (geometry, follower, occupied) = (board.geometry(), board.opponent(), board.occupied());
        let is_odd = !geometry.has_odd_rows(board.plies());
        let floor = if is_odd { floor::<G, true> } else { floor::<G, false> };
        let floor = floor(geometry, follower, occupied, geometry.winning_cells(follower, occupied));
        Some(floor as i32).filter(|&it| it != Bounds::UNKNOWN.lower)
    }

    /// The seats and the floors that come up as the exact score.
    fn check(boards: impl Iterator<Item = Board<impl Variant>>) -> HashSet<(usize, i32)> {
        let floors = boards.filter_map(|board| Some((board, floor_of(&board)?)));
        let tight = floors.filter_map(|(board, floor)| {
            let score = -Minimax::default().score(&board);
            assert!(floor <= score, "{board:?} scores {score}, not {floor}");
            (floor == score).then_some((board.plies() % 2, floor))
        });
        tight.collect()
    }

    #[test]
    fn the_floor_is_never_above_the_score() {
        let tight = check(quiet_boards(28..42, 500));
        // Each seat is proven a draw, a win with its last disc, and a win before that.
        for case in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)] {
            assert!(tight.contains(&case), "{case:?} never came up");
        }
    }

    #[test]
    fn nor_is_it_on_any_other_shape() {
        let tight = check(shapes().flat_map(|shape| quiet_endings(shape, 11, 40)));
        assert!(tight.len() >= 6, "{tight:?}");
    }
}
