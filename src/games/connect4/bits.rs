//! Sets of cells as bitboards.
//!
//! Column `c` holds bits `7c` to `7c + 5`, from the bottom up. The seventh bit of each column
//! stays clear, so that no line wraps into the next column.

pub(crate) const WIDTH: usize = 7;
pub(crate) const HEIGHT: usize = 6;
pub(crate) const CELLS: usize = WIDTH * HEIGHT;
/// The distance in bits between neighbours in a row.
pub(crate) const STRIDE: usize = HEIGHT + 1;

/// The distances in bits along a column, a row and the two diagonals.
pub(crate) const DIRECTIONS: [usize; 4] = [1, STRIDE, STRIDE - 1, STRIDE + 1];

pub(crate) const BOTTOM_ROW: u64 = ((1 << (STRIDE * WIDTH)) - 1) / ((1 << STRIDE) - 1);
pub(crate) const TOP_ROW: u64 = BOTTOM_ROW << (HEIGHT - 1);
pub(crate) const ALL_CELLS: u64 = BOTTOM_ROW * ((1 << HEIGHT) - 1);
/// Rows 1, 3 and 5, on which the first player's threats tend to decide the game.
pub(crate) const ODD_ROWS: u64 = BOTTOM_ROW * 0b01_0101;

/// The cells of each column, and then none.
pub(crate) const COLUMNS: [u64; 8] = {
    let mut cells = [0; 8];
    let mut column = 0;
    while column < WIDTH {
        cells[column] = column_cells(column);
        column += 1;
    }
    cells
};

/// The cell at `column` and `row`, both counted from 0.
#[inline]
pub(crate) const fn cell(column: usize, row: usize) -> u64 {
    1 << (column * STRIDE + row)
}

/// Every cell of `column`, counted from 0.
#[inline]
pub(crate) const fn column_cells(column: usize) -> u64 {
    ((1 << HEIGHT) - 1) << (column * STRIDE)
}

/// The lowest free cell of each column that is not full.
#[inline]
pub(crate) const fn playable(occupied: u64) -> u64 {
    (occupied + BOTTOM_ROW) & ALL_CELLS
}

/// The lowest cell of each four that `discs` holds in one direction.
#[inline]
pub(crate) const fn four_starts(discs: u64, step: usize) -> u64 {
    let pairs = discs & (discs >> step);
    pairs & (pairs >> (2 * step))
}

#[inline]
pub(crate) const fn has_four(discs: u64) -> bool {
    let [up, across, falling, rising] = DIRECTIONS;
    four_starts(discs, up)
        | four_starts(discs, across)
        | four_starts(discs, falling)
        | four_starts(discs, rising)
        != 0
}

/// The cells that would complete a four for `discs` in one direction, on the board or off it.
#[inline(always)]
const fn completing(discs: u64, step: usize) -> u64 {
    let two_before = (discs << step) & (discs << (2 * step));
    let two_after = (discs >> step) & (discs >> (2 * step));
    two_before & ((discs << (3 * step)) | (discs >> step))
        | two_after & ((discs >> (3 * step)) | (discs << step))
}

/// The free cells, playable or not, that would complete a four for `discs`.
#[inline(always)]
pub(crate) const fn winning_cells(discs: u64, occupied: u64) -> u64 {
    let [_, across, falling, rising] = DIRECTIONS;
    let on_top = (discs << 1) & (discs << 2) & (discs << 3);
    let cells =
        on_top | completing(discs, across) | completing(discs, falling) | completing(discs, rising);
    cells & ALL_CELLS & !occupied
}

/// Each cell of `cells` as a set of its own, from the left.
#[inline]
pub(crate) fn each(mut cells: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let lowest = cells & cells.wrapping_neg();
        cells ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
