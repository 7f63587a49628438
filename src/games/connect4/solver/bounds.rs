//! What a search knows of a score.

use std::ops::Neg;

/// The range, with both ends, in which a score is known to lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub lower: i32,
    pub upper: i32,
}

impl Bounds {
    /// No board has room for a greater score.
    pub const UNKNOWN: Bounds = Bounds { lower: -64, upper: 64 };

    /// Takes in the result of asking whether the score reaches `target`.
    #[inline]
    pub fn narrow(&mut self, target: i32, found: i32) {
        if found >= target { self.lower = found } else { self.upper = found }
    }
}

/// The same range for the other seat.
impl Neg for Bounds {
    type Output = Bounds;

    #[inline]
    fn neg(self) -> Bounds {
        Bounds { lower: -self.upper, upper: -self.lower }
    }
}
