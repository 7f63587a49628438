//! Every move of a position at once, a column to a lane.
//!
//! Each loop here does the same work on eight lanes without a branch, so that the compiler turns
//! it into whichever vector instructions its caller is allowed.

use std::hint::select_unpredictable;

use super::bounds::Bounds;
use super::node::{Node, safe_moves};
use super::{claimeven, key, order};
use crate::games::connect4::bits::{self, WIDTH};
use crate::games::connect4::score::win_at;

const LANES: usize = WIDTH.next_power_of_two();

const LANE_CELLS: [u64; LANES] = {
    let mut cells = [0; LANES];
    let mut column = 0;
    while column < WIDTH {
        cells[column] = bits::column_cells(column);
        column += 1;
    }
    cells
};

/// The positions after each safe move of `parent`. `FIRST` says whether the first seat makes it.
pub(super) struct Children<const FIRST: bool> {
    parent: Node,
    /// The cell that is played, or none in a lane that has no safe move.
    cells: [u64; LANES],
    threats: [u64; LANES],
    replies: [u64; LANES],
    /// What the parent's best move is sure to score.
    pub floor: i32,
}

impl<const FIRST: bool> Children<FIRST> {
    #[inline(always)]
    pub fn of(parent: &Node) -> Self {
        let (mut cells, mut threats, mut replies) = ([0; LANES], [0; LANES], [0; LANES]);
        let nothing = i64::from(Bounds::UNKNOWN.lower);
        let mut floor = nothing;
        for lane in 0..LANES {
            cells[lane] = parent.moves & LANE_CELLS[lane];
            let (discs, occupied) = (parent.mover | cells[lane], parent.occupied | cells[lane]);
            threats[lane] = bits::winning_cells(discs, occupied);
            replies[lane] = safe_moves(occupied, threats[lane]);
            let claimed = claimeven::floor::<FIRST>(discs, occupied, threats[lane]);
            let sure = if replies[lane] == 0 { win_at(parent.plies + 2).into() } else { claimed };
            floor = floor.max(if cells[lane] == 0 { nothing } else { sure });
        }
        Children { parent: *parent, cells, threats, replies, floor: floor as i32 }
    }

    /// Each child's key in the table. Idle lanes have key 0, whose bucket stays in the cache.
    #[inline(always)]
    pub fn keys(&self) -> [u64; LANES] {
        let mut keys = [0; LANES];
        for (key, &cell) in keys.iter_mut().zip(&self.cells) {
            let merged = key::merged(self.parent.opponent(), self.parent.occupied | cell);
            *key = if cell == 0 { 0 } else { merged };
        }
        keys
    }

    /// The columns of the safe moves, the most promising first.
    #[inline(always)]
    pub fn ranked(&self) -> Queue {
        let mut ranks = [Queue::ABSENT; LANES];
        for (lane, rank) in ranks.iter_mut().enumerate() {
            let priority = order::priority::<FIRST>(&self.parent, &self.get(lane));
            let ranked = priority * LANES as i64 + lane as i64;
            *rank = if self.cells[lane] == 0 { Queue::ABSENT } else { ranked };
        }
        Queue { ranks }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Node {
        Node {
            mover: self.parent.opponent(),
            occupied: self.parent.occupied | self.cells[lane],
            dangers: self.threats[lane],
            moves: self.replies[lane],
            plies: self.parent.plies + 1,
        }
    }
}

/// Columns that wait to be searched. The first is often enough, so they are never sorted.
pub(super) struct Queue {
    /// Each column's priority, with the column in the low bits.
    ranks: [i64; LANES],
}

impl Queue {
    const ABSENT: i64 = i64::MIN;

    #[inline(always)]
    pub fn drop_if(&mut self, condition: bool, column: usize) {
        self.ranks[column] = select_unpredictable(condition, Queue::ABSENT, self.ranks[column]);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let best = self.ranks.into_iter().fold(Queue::ABSENT, i64::max);
        let column = best as usize % LANES;
        self.ranks[column] = Queue::ABSENT;
        (best != Queue::ABSENT).then_some(column)
    }
}
