//! The number that stands for a position, in the book and in the solver.

use super::bits::{STRIDE, WIDTH};

/// No key has more bits than this.
pub(super) const KEY_BITS: usize = STRIDE * WIDTH;

/// The key that a position shares with its mirror image, and with no other.
#[inline(always)]
pub(super) fn exact(mover: u64, occupied: u64) -> u64 {
    // A column of `n` discs adds up to between 2ⁿ - 1 and 2ⁿ⁺¹ - 2, which tells `n` and the discs.
    let key = mover + occupied;
    key.min(mirror(key))
}

/// The occupied cells and the mover's discs of the position that `key` stands for.
pub(super) fn discs(key: u64) -> (u64, u64) {
    (0..WIDTH).map(|column| column * STRIDE).fold((0, 0), |(occupied, mover), shift| {
        let marked = (key >> shift) % (1 << STRIDE) + 1;
        let stack = (1 << marked.ilog2()) - 1;
        (occupied | stack << shift, mover | (marked & stack) << shift)
    })
}

/// Swaps the left three columns with the right three, then reverses each three.
#[inline(always)]
pub(super) const fn mirror(key: u64) -> u64 {
    const fn columns(first: usize, count: usize) -> u64 {
        ((1 << (count * STRIDE)) - 1) << (first * STRIDE)
    }
    const fn swap(key: u64, left: u64, columns_apart: usize) -> u64 {
        let differences = (key ^ (key >> (columns_apart * STRIDE))) & left;
        key ^ differences ^ (differences << (columns_apart * STRIDE))
    }
    swap(swap(key, columns(0, 3), 4), columns(0, 1) | columns(4, 1), 2)
}
