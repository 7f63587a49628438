//! The number that stands for a position, in the book and in the solver.

use super::bits::Bits;
use super::geometry::Geometry;

/// The key that a position shares with its mirror image, and with no other.
#[inline(always)]
pub(super) fn exact<G: Geometry>(geometry: G, mover: G::Bits, occupied: G::Bits) -> G::Bits {
    // A column of `n` discs sums to 2ⁿ - 1 plus the mover's bits, so the sum determines both.
    let key = mover + occupied;
    key.min(mirror(geometry, key))
}

/// The occupied cells and the mover's discs of the position that `key` stands for.
pub(super) fn discs(geometry: impl Geometry<Bits = u64>, key: u64) -> (u64, u64) {
    let shifts = (0..geometry.columns()).map(|column| column * geometry.stride());
    shifts.fold((0, 0), |(occupied, mover), shift| {
        let marked = (key >> shift) % (1 << geometry.stride()) + 1;
        let stack = (1 << marked.ilog2()) - 1;
        (occupied | stack << shift, mover | (marked & stack) << shift)
    })
}

/// Swaps the two halves of the board, then the halves of each half, and so on. A middle column stays.
#[inline(always)]
pub(super) fn mirror<G: Geometry>(geometry: G, mut key: G::Bits) -> G::Bits {
    // Each part is `columns` wide, and `starts` has the lowest bit of every part.
    let (mut columns, mut starts) = (geometry.columns(), G::Bits::ONE);
    for _ in 0..G::LANES.ilog2() {
        let half = columns / 2;
        let left = starts.up(half * geometry.stride()) - starts;
        let distance = (columns - half) * geometry.stride();
        let differences = (key ^ key.down(distance)) & left;
        key = key ^ differences ^ differences.up(distance);
        (columns, starts) = (half, starts | starts.up(distance));
    }
    key
}
