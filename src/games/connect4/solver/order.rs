//! Which move to search first. Nothing here can change a score, only the time it takes to find.

use super::node::Node;
use super::{claimeven, lines};
use crate::games::connect4::bits::{self, ALL_CELLS, DIRECTIONS, ODD_ROWS, TOP_ROW, column_cells};

/// What each feature of a move is worth, fitted to the size of searches from random positions.
struct Weights {
    /// Each threat that does not lie just above one of the opponent's.
    useful_threat: i64,
    /// Having such a threat, not yet playable, on a row that falls to this seat in the end.
    zugzwang_threat: i64,
    /// A threat two above the disc, which keeps the opponent out of the column.
    threat_overhead: i64,
    /// A threat just above the disc, which the opponent blocks at once.
    threat_wasted: i64,
    /// Each free cell of a line in which the mover has two discs and the opponent none.
    cell_to_build_on: i64,
    /// Each safe reply.
    reply: i64,
    /// Each four that the opponent could make if the mover claimed the even rows.
    four_conceded: i64,
    /// Each line that the disc closes to the opponent.
    line_blocked: i64,
    /// Each such line in which the opponent has a disc.
    started_line_blocked: i64,
    /// Each column between the disc and the nearer edge.
    centre: i64,
    even_row: i64,
    top_row: i64,
}

const FIRST_SEAT: Weights = Weights {
    useful_threat: 144,
    zugzwang_threat: 52,
    threat_overhead: 107,
    threat_wasted: 0,
    cell_to_build_on: 11,
    reply: -26,
    four_conceded: -14,
    line_blocked: 9,
    started_line_blocked: 8,
    centre: 6,
    even_row: 12,
    top_row: 31,
};

const SECOND_SEAT: Weights = Weights {
    useful_threat: 115,
    zugzwang_threat: 41,
    threat_overhead: 53,
    threat_wasted: -64,
    cell_to_build_on: 10,
    reply: -37,
    four_conceded: -21,
    line_blocked: 0,
    started_line_blocked: 13,
    centre: 8,
    even_row: 14,
    top_row: 17,
};

/// How likely the move from `parent` to `child` is to settle a search, and to do so quickly.
#[inline(always)]
pub(super) fn priority<const FIRST: bool>(parent: &Node, child: &Node) -> i64 {
    let (weights, own_rows) = if FIRST { (FIRST_SEAT, ODD_ROWS) } else { (SECOND_SEAT, !ODD_ROWS) };
    let cell = child.occupied ^ parent.occupied;
    let (discs, threats) = (parent.mover | cell, child.dangers);
    let free = ALL_CELLS & !child.occupied;
    let buried = free & !bits::playable(child.occupied);
    let useful = threats & !(parent.dangers << 1);
    let conceded = claimeven::left_to_leader(discs, buried & !ODD_ROWS, threats);

    let [up, slanted_or_level @ ..] = DIRECTIONS;
    let mut building = cells_to_build_on(discs, free, up);
    let (mut fours_conceded, mut blocked, mut started_blocked) = (0, 0, 0);
    for step in slanted_or_level {
        building |= cells_to_build_on(discs, free, step);
        fours_conceded += count(bits::four_starts(conceded, step));
        let closed =
            bits::four_starts(ALL_CELLS & !parent.mover, step) & lines::with_one(cell, step);
        blocked += count(closed);
        started_blocked += count(closed & lines::with_one(parent.opponent(), step));
    }

    weights.useful_threat * count(useful)
        + weights.zugzwang_threat * any(useful & buried & own_rows)
        + weights.threat_overhead * any(threats & cell << 2)
        + weights.threat_wasted * any(threats & cell << 1)
        + weights.cell_to_build_on * count(building)
        + weights.reply * count(child.moves)
        + weights.four_conceded * fours_conceded
        + weights.line_blocked * blocked
        + weights.started_line_blocked * started_blocked
        + weights.centre * centrality(cell)
        + weights.even_row * any(cell & !ODD_ROWS)
        + weights.top_row * any(cell & TOP_ROW)
}

#[inline(always)]
fn cells_to_build_on(discs: u64, free: u64, step: usize) -> u64 {
    free & lines::cells(bits::four_starts(discs | free, step) & lines::with_two(discs, step), step)
}

#[inline(always)]
fn centrality(cell: u64) -> i64 {
    const MIDDLE: u64 = column_cells(3);
    const MIDDLE_THREE: u64 = MIDDLE | column_cells(2) | column_cells(4);
    const MIDDLE_FIVE: u64 = MIDDLE_THREE | column_cells(1) | column_cells(5);
    any(cell & MIDDLE) + any(cell & MIDDLE_THREE) + any(cell & MIDDLE_FIVE)
}

#[inline(always)]
fn count(cells: u64) -> i64 {
    cells.count_ones().into()
}

#[inline(always)]
fn any(cells: u64) -> i64 {
    (cells != 0).into()
}
