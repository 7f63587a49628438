//! Sets of cells as bitboards, in a word of 64 or 128 bits.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Mul, Not, Shl, Shr, Sub};

pub trait Bits:
    Copy
    + Debug
    + Ord
    + Hash
    + Send
    + Sync
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Into<u128>
    + 'static
{
    const NONE: Self;
    const ONE: Self;

    /// The low bits of `bits`.
    fn truncated(bits: u128) -> Self;

    /// Shifts towards the high bits. Only `u128` allows a shift by its full width or more.
    fn up(self, bits: usize) -> Self;

    fn down(self, bits: usize) -> Self;

    fn count(self) -> usize;

    /// The place of the lowest cell, of which there must be one.
    fn lowest_index(self) -> usize;

    fn wrapping_sub(self, other: Self) -> Self;

    /// Every bit, or none.
    #[inline(always)]
    fn all_if(condition: bool) -> Self {
        Self::NONE.wrapping_sub(Self::truncated(condition.into()))
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::NONE.wrapping_sub(self)
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.wrapping_sub(Self::ONE)
    }

    /// Each cell as a set of its own, from the left.
    #[inline]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = self.lowest();
            self = self ^ lowest;
            lowest.any().then_some(lowest)
        })
    }

    /// The same cells in another word, which must have room for them.
    #[inline(always)]
    fn cast<B: Bits>(self) -> B {
        B::truncated(self.into())
    }

    /// Fibonacci hashing: use the high bits. The same cells hash alike as `u64` and as `u128`.
    #[inline(always)]
    fn hashed(self) -> u64 {
        let bits: u128 = self.into();
        let high = ((bits >> u64::BITS) as u64).wrapping_mul(GOLDEN).swap_bytes();
        (bits as u64 ^ high).wrapping_mul(GOLDEN)
    }
}

/// 2⁶⁴ divided by the golden ratio.
pub(super) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

macro_rules! impl_bits {
    ($word:ty, $up:expr, $down:expr) => {
        impl Bits for $word {
            const NONE: $word = 0;
            const ONE: $word = 1;

            #[inline(always)]
            fn truncated(bits: u128) -> $word {
                bits as $word
            }

            #[inline(always)]
            fn up(self, bits: usize) -> $word {
                $up(self, bits as u32)
            }

            #[inline(always)]
            fn down(self, bits: usize) -> $word {
                $down(self, bits as u32)
            }

            #[inline(always)]
            fn count(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn lowest_index(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn wrapping_sub(self, other: $word) -> $word {
                <$word>::wrapping_sub(self, other)
            }
        }
    };
}

impl_bits!(u64, Shl::shl, Shr::shr);
impl_bits!(u128, u128::unbounded_shl, wide_down);

/// A 128-bit right shift, with a fast path for the usual shifts of less than 64.
#[inline(always)]
fn wide_down(cells: u128, bits: u32) -> u128 {
    if bits >= u64::BITS {
        std::hint::cold_path();
        return cells.unbounded_shr(bits);
    }
    let (low, high) = (cells as u64, (cells >> u64::BITS) as u64);
    u128::from(high >> bits) << u64::BITS | u128::from(low >> bits | (high << 1) << (63 - bits))
}
