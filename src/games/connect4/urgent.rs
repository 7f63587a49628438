//! The moves that cannot wait: those that win at once, and those that block a win.
//!
//! The simple players look for them at every turn, so this is most of what they cost.

#![allow(unsafe_code, reason = "a function compiled for newer instructions is unsafe to call")]

use super::bits::Bits;
use super::board::Board;
use super::geometry::Geometry;
use super::shape::Variant;

impl<G: Variant> Board<G> {
    /// The playable cells that win at once, or failing those, the ones that block a win.
    #[inline(always)]
    pub(crate) fn urgent_moves(&self) -> Option<G::Bits> {
        let geometry = self.geometry();
        // Until then, nobody is one disc short of a line.
        if self.plies() < 2 * geometry.inarow() - 3 {
            return None;
        }
        let (sides, playable) =
            ([self.mover(), self.opponent()], geometry.playable(self.occupied()));
        #[cfg(target_arch = "x86_64")]
        if !G::IS_CHOSEN {
            if is_x86_feature_detected!("avx2") {
                // SAFETY: the CPU has just reported the feature that the function is compiled for.
                let cells = unsafe { avx2::urgent_cells(sides.map(Bits::cast), playable.cast()) };
                return cells.map(Bits::cast);
            }
            std::hint::cold_path();
        }
        urgent_cells(geometry, sides, playable)
    }
}

/// The `playable` cells that complete a line for the first of `sides` that has any.
#[inline(never)]
fn urgent_cells<G: Geometry>(
    geometry: G,
    sides: [G::Bits; 2],
    playable: G::Bits,
) -> Option<G::Bits> {
    let winning = |discs| geometry.winning_cells(discs, G::Bits::NONE) & playable;
    sides.into_iter().map(winning).find(|cells| cells.any())
}

/// The classic board in AVX2, with a direction in each lane. The compiler does not vectorise it so.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_and_si256 as and,
        _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_or_si256 as or, _mm256_set_epi64x,
        _mm256_set1_epi64x as splat, _mm256_sllv_epi64 as shift_left,
        _mm256_srlv_epi64 as shift_right, _mm256_testz_si256,
    };

    use crate::games::connect4::geometry::Geometry;
    use crate::games::connect4::shape::Classic;

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn urgent_cells([mover, opponent]: [u64; 2], playable: u64) -> Option<u64> {
        let (wins, blocks) = (completing(mover), completing(opponent));
        let has_none = |cells| _mm256_testz_si256(cells, splat(playable as i64)) == 1;
        if has_none(or(wins, blocks)) {
            return None;
        }
        std::hint::cold_path();
        Some(union(if has_none(wins) { blocks } else { wins }) & playable)
    }

    /// In each direction, the cells that would complete a four for `discs`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn completing(discs: u64) -> __m256i {
        let steps = |count: usize| {
            let [a, b, c, d] = Classic.directions().map(|step| (count * step) as i64);
            _mm256_set_epi64x(a, b, c, d)
        };
        let (discs, one, two) = (splat(discs as i64), steps(1), steps(2));
        // Beside such a cell lies a disc with another two steps away, and a third just beyond it.
        let beside = and(discs, or(shift_left(discs, two), shift_right(discs, two)));
        let before = shift_right(and(beside, shift_right(discs, one)), one);
        let after = shift_left(and(beside, shift_left(discs, one)), one);
        or(before, after)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn union(lanes: __m256i) -> u64 {
        let pair =
            _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
        _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::games::connect4::shape::Classic;

    #[test]
    fn urgent_moves_are_those_that_make_a_four_when_they_are_tried() {
        let mut dice = Dice::new(1);
        for _ in 0..3000 {
            let mut board = Board::new();
            while !board.is_over() {
                let sides = [board.mover(), board.opponent()];
                let playable = Classic.playable(board.occupied());
                let fours = |discs| playable.each().filter(move |it| Classic.has_line(discs | it));
                let tried = sides.map(|it| fours(it).sum()).into_iter().find(|&it: &u64| it != 0);
                assert_eq!(
                    [board.urgent_moves(), urgent_cells(Classic, sides, playable)],
                    [tried; 2]
                );
                board.play(dice.pick(board.legal_moves())).unwrap();
            }
        }
    }
}
