//! The value of a position.

use std::fmt;
use std::ops::Neg;

use super::bits::CELLS;
use super::board::Board;

/// The result of perfect play, for the seat to move.
///
/// A draw is 0. A win is 22 less the number of discs that the winner has played at the end, so
/// quicker wins score more, and a loss is the negative of the opponent's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i8);

impl Score {
    /// No game is won with fewer than four discs.
    pub(crate) const MAX: i32 = win_at(6);

    pub(crate) const fn new(value: i32) -> Score {
        debug_assert!(value.abs() <= Score::MAX);
        Score(value as i8)
    }

    pub(crate) fn checked(value: i32) -> Option<Score> {
        (-Score::MAX..=Score::MAX).contains(&value).then(|| Score::new(value))
    }

    /// The least score with which the seat to move wins within so many `plies`, of which there is one
    /// at least.
    pub(crate) fn of_win_within(board: &Board, plies: usize) -> i32 {
        win_at(board.plies() + (plies - 1) / 2 * 2).max(1)
    }

    /// The score as a number from −18 to 18: positive if the seat to move wins.
    pub const fn value(self) -> i32 {
        self.0 as i32
    }

    /// How many more discs are dropped in perfect play from `board`, which has this score.
    pub const fn plies_left(self, board: &Board) -> usize {
        let winners_discs = CELLS / 2 + 1 - self.0.unsigned_abs() as usize;
        let first_seat_wins = (self.0 > 0) == board.plies().is_multiple_of(2);
        let end = if self.0 == 0 { CELLS } else { 2 * winners_discs - first_seat_wins as usize };
        end.saturating_sub(board.plies())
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

/// The score for completing a four on a board that holds `plies` discs: 0 if it has no room.
#[inline]
pub(super) const fn win_at(plies: usize) -> i32 {
    (CELLS / 2).saturating_sub(plies / 2) as i32
}
