//! Every move of a position at once, a column to a lane.
//!
//! Where the geometry allows, each loop here does the same work on all lanes without a branch, so
//! that the compiler turns it into whichever vector instructions its caller is allowed.

use std::hint::select_unpredictable;

use super::bounds::Bounds;
use super::node::{Node, safe_moves};
use super::{claimeven, key, order};
use crate::games::connect4::geometry::Array;
use crate::games::connect4::score::win_at;
use crate::games::connect4::{Bits, Geometry};

/// The positions after each safe move of `parent`. `ODD` says whether the odd rows fall to its mover.
pub(super) struct Children<G: Geometry, const ODD: bool> {
    geometry: G,
    parent: Node<G::Bits>,
    /// The cell that is played, or none in a lane that has no safe move.
    cells: G::Lanes<G::Bits>,
    threats: G::Lanes<G::Bits>,
    replies: G::Lanes<G::Bits>,
    /// A lower bound on the parent's score, found without a search.
    pub floor: i32,
}

impl<G: Geometry, const ODD: bool> Children<G, ODD> {
    #[inline(always)]
    pub fn of(geometry: G, parent: &Node<G::Bits>) -> Self {
        let [mut cells, mut threats, mut replies] = [G::Lanes::filled(G::Bits::NONE); 3];
        let nothing = i64::from(Bounds::UNKNOWN.lower);
        let (mut floor, win) = (nothing, win_at(geometry, parent.plies + 2).into());
        for lane in 0..G::LANES {
            cells[lane] = parent.moves & geometry.cells_of_index(lane);
            if !G::IS_VECTORISED && !cells[lane].any() {
                continue;
            }
            let (discs, occupied) = (parent.mover | cells[lane], parent.occupied | cells[lane]);
            threats[lane] = geometry.winning_cells(discs, occupied);
            replies[lane] = safe_moves(geometry, occupied, threats[lane]);
            let claimed = claimeven::floor::<G, ODD>(geometry, discs, occupied, threats[lane]);
            let sure = if replies[lane].any() { claimed } else { win };
            floor = floor.max(if cells[lane].any() { sure } else { nothing });
        }
        Children { geometry, parent: *parent, cells, threats, replies, floor: floor as i32 }
    }

    /// Each child's key in the table. Idle lanes share one that no position has, and whose bucket
    /// stays in the cache.
    #[inline(always)]
    pub fn keys(&self) -> G::Lanes<G::Bits> {
        let mut keys = G::Lanes::filled(!G::Bits::NONE);
        for lane in 0..G::LANES {
            let cell = self.cells[lane];
            if G::IS_VECTORISED || cell.any() {
                let occupied = self.parent.occupied | cell;
                let merged = key::merged(self.geometry, self.parent.opponent(), occupied);
                keys[lane] = merged | G::Bits::all_if(!cell.any());
            }
        }
        keys
    }

    /// The columns of the safe moves, the most promising first.
    #[inline(always)]
    pub fn ranked(&self) -> Queue<G> {
        let mut ranks = G::Lanes::filled(ABSENT);
        for lane in 0..G::LANES {
            if G::IS_VECTORISED || self.cells[lane].any() {
                let child = self.get(lane);
                let priority = order::priority::<G, ODD>(self.geometry, &self.parent, &child, lane);
                let ranked = priority * Queue::<G>::COLUMNS as i64 + lane as i64;
                ranks[lane] = if self.cells[lane].any() { ranked } else { ABSENT };
            }
        }
        Queue { ranks }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Node<G::Bits> {
        Node {
            mover: self.parent.opponent(),
            occupied: self.parent.occupied | self.cells[lane],
            dangers: self.threats[lane],
            moves: self.replies[lane],
            plies: self.parent.plies + 1,
        }
    }
}

/// The columns still to search. The first often causes a cutoff, so `pop` scans instead of sorting.
pub(super) struct Queue<G: Geometry> {
    /// Each column's priority, with the column in the low bits.
    ranks: G::Lanes<i64>,
}

const ABSENT: i64 = i64::MIN;

impl<G: Geometry> Queue<G> {
    const COLUMNS: usize = G::LANES.next_power_of_two();

    #[inline(always)]
    pub fn drop_if(&mut self, condition: bool, column: usize) {
        self.ranks[column] = select_unpredictable(condition, ABSENT, self.ranks[column]);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let best = self.ranks.as_ref().iter().copied().fold(ABSENT, i64::max);
        let column = best as usize % Self::COLUMNS;
        self.ranks[column] = ABSENT;
        (best != ABSENT).then_some(column)
    }
}
