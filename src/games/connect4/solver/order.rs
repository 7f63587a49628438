//! Which move to search first. Nothing here can change a score, only the time it takes to find.

use super::node::Node;
use super::{claimeven, lines};
use crate::games::connect4::{Bits, Geometry};

/// What each feature of a move is worth, fitted to the size of searches from random positions of
/// Connect 4.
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
    /// Each line that the opponent could make if the mover claimed the even rows.
    line_conceded: i64,
    /// Each line that the disc closes to the opponent.
    line_blocked: i64,
    /// Each such line in which the opponent has a disc.
    started_line_blocked: i64,
    /// Each column between the disc and the nearer edge.
    centre: i64,
    even_row: i64,
    top_row: i64,
}

/// For the seat to which the odd rows fall.
const ODD_SEAT: Weights = Weights {
    useful_threat: 144,
    zugzwang_threat: 52,
    threat_overhead: 107,
    threat_wasted: 0,
    cell_to_build_on: 11,
    reply: -26,
    line_conceded: -14,
    line_blocked: 9,
    started_line_blocked: 8,
    centre: 6,
    even_row: 12,
    top_row: 31,
};

const EVEN_SEAT: Weights = Weights {
    useful_threat: 115,
    zugzwang_threat: 41,
    threat_overhead: 53,
    threat_wasted: -64,
    cell_to_build_on: 10,
    reply: -37,
    line_conceded: -21,
    line_blocked: 0,
    started_line_blocked: 13,
    centre: 8,
    even_row: 14,
    top_row: 17,
};

/// How likely the move in `lane`, from `parent` to `child`, is to settle a search, and to do so quickly.
#[inline(always)]
pub(super) fn priority<G: Geometry, const ODD: bool>(
    geometry: G,
    parent: &Node<G::Bits>,
    child: &Node<G::Bits>,
    lane: usize,
) -> i64 {
    let odd_rows = geometry.odd_rows();
    let (weights, own_rows) = if ODD { (ODD_SEAT, odd_rows) } else { (EVEN_SEAT, !odd_rows) };
    let cell = child.occupied ^ parent.occupied;
    let (discs, threats) = (parent.mover | cell, child.dangers);
    let free = geometry.all_cells() & !child.occupied;
    let buried = free & !geometry.playable(child.occupied);
    let useful = threats & !parent.dangers.up(1);
    let conceded = claimeven::left_to_leader(geometry, discs, buried & !odd_rows, threats);

    let [up, slanted_or_level @ ..] = geometry.directions();
    let mut building = cells_to_build_on(geometry, discs, free, up);
    let (mut lines_conceded, mut blocked, mut started_blocked) = (0, 0, 0);
    for step in slanted_or_level {
        building |= cells_to_build_on(geometry, discs, free, step);
        lines_conceded += count(geometry.line_starts(conceded, step));
        let open = geometry.line_starts(geometry.all_cells() & !parent.mover, step);
        let closed = open & lines::with_one(geometry, cell, step);
        blocked += count(closed);
        started_blocked += count(closed & lines::with_one(geometry, parent.opponent(), step));
    }

    weights.useful_threat * count(useful)
        + weights.zugzwang_threat * any(useful & buried & own_rows)
        + weights.threat_overhead * any(threats & cell.up(2))
        + weights.threat_wasted * any(threats & cell.up(1))
        + weights.cell_to_build_on * count(building)
        + weights.reply * count(child.moves)
        + weights.line_conceded * lines_conceded
        + weights.line_blocked * blocked
        + weights.started_line_blocked * started_blocked
        + weights.centre * geometry.steps_from_edge(lane) as i64
        + weights.even_row * any(cell & !odd_rows)
        + weights.top_row * any(cell & geometry.top_row())
}

#[inline(always)]
fn cells_to_build_on<G: Geometry>(
    geometry: G,
    discs: G::Bits,
    free: G::Bits,
    step: usize,
) -> G::Bits {
    let begun = geometry.line_starts(discs | free, step) & lines::with_two(geometry, discs, step);
    free & geometry.line_cells(begun, step)
}

#[inline(always)]
fn count(cells: impl Bits) -> i64 {
    cells.count() as i64
}

#[inline(always)]
fn any(cells: impl Bits) -> i64 {
    cells.any().into()
}
