//! Sets of lines of four cells that run in one direction, each line held as its first cell.

/// The lines with at least one of `cells`. Some of them may run off the board.
#[inline(always)]
pub(super) const fn with_one(cells: u64, step: usize) -> u64 {
    let either = cells | cells >> step;
    either | either >> (2 * step)
}

/// The lines with at least two of `cells`. Some of them may run off the board.
#[inline(always)]
pub(super) const fn with_two(cells: u64, step: usize) -> u64 {
    let (both, either) = (cells & cells >> step, cells | cells >> step);
    both | both >> (2 * step) | (either & either >> (2 * step))
}

/// Every cell of `lines`.
#[inline(always)]
pub(super) const fn cells(lines: u64, step: usize) -> u64 {
    let first_two = lines | lines << step;
    first_two | first_two << (2 * step)
}
