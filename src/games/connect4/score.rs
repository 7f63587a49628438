//! The value of a position.

use std::fmt;
use std::ops::Neg;

use super::board::Board;
use super::geometry::Geometry;
use super::shape::{Classic, Variant};

/// The result of perfect play, for the seat to move.
///
/// A draw is 0. A win is 1, and 1 more for every two cells that are left free at the end, so quicker
/// wins score more. In Connect 4 that is 22 less the winner's discs. A loss is the negative of the
/// opponent's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i8);

impl Score {
    pub(crate) const fn new(value: i32) -> Score {
        Score(value as i8)
    }

    /// The score of the quickest win that there could be.
    pub(crate) fn highest(geometry: impl Geometry) -> i32 {
        win_at(geometry, 2 * (geometry.inarow() - 1))
    }

    pub(crate) fn checked(geometry: impl Geometry, value: i32) -> Option<Score> {
        (value.unsigned_abs() <= Score::highest(geometry) as u32).then(|| Score::new(value))
    }

    /// The least score with which the seat to move wins within so many `plies`, of which there is one
    /// at least.
    pub(crate) fn of_win_within(board: &Board<impl Variant>, plies: usize) -> i32 {
        win_at(board.geometry(), board.plies() + (plies - 1) / 2 * 2).max(1)
    }

    /// The score as a number, in Connect 4 from −18 to 18: positive if the seat to move wins.
    pub const fn value(self) -> i32 {
        self.0 as i32
    }

    /// How many more discs are dropped in perfect play from `board`, which has this score.
    pub const fn plies_left(self, board: &Board) -> usize {
        self.plies_to_end(Classic::COLUMNS * Classic::ROWS - board.plies())
    }

    /// The same for a board of any shape.
    pub(crate) fn plies_left_on(self, board: &Board<impl Variant>) -> usize {
        self.plies_to_end(board.geometry().cells() - board.plies())
    }

    const fn plies_to_end(self, free_cells: usize) -> usize {
        if self.0 == 0 {
            return free_cells;
        }
        let most = free_cells.saturating_sub(2 * (self.0.unsigned_abs() as usize - 1));
        // The seat to move wins after an odd number of plies, and loses after an even one.
        most.saturating_sub((most % 2 != (self.0 > 0) as usize) as usize)
    }
}

/// The same result for the other seat.
impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The score for completing a line on a board that holds `plies` discs: 0 if it has no room.
#[inline(always)]
pub(super) fn win_at(geometry: impl Geometry, plies: usize) -> i32 {
    ((geometry.cells() + 1).saturating_sub(plies) / 2) as i32
}
