//! Where the cells and lines of a board lie in a bitboard.
//!
//! Each column takes a bit for each row, from the bottom up, and then one that stays clear, so that
//! no line wraps into the next column.

use std::fmt::Debug;
use std::ops::IndexMut;

use super::bits::Bits;
use super::column::Column;
use crate::dice::Dice;

/// An array whose length only its geometry knows.
pub trait Array<T>: Copy + AsRef<[T]> + AsMut<[T]> + IndexMut<usize, Output = T> {
    fn filled(value: T) -> Self;
}

impl<T: Copy, const N: usize> Array<T> for [T; N] {
    #[inline(always)]
    fn filled(value: T) -> [T; N] {
        [value; N]
    }
}

/// The size of a board and of a winning line. Sizes that a type fixes are compile-time constants.
pub trait Geometry: Copy + Debug + Send + Sync + 'static {
    type Bits: Bits;

    /// An array with one `T` for each SIMD lane.
    type Lanes<T: Copy>: Array<T>;

    /// The number of SIMD lanes: at least one for each column, rounded up to whole vectors.
    const LANES: usize;

    /// Whether to compute every lane without branches, instead of skipping the idle ones.
    const IS_VECTORISED: bool;

    fn columns(self) -> usize;

    fn rows(self) -> usize;

    /// The number of discs in a line that wins.
    fn inarow(self) -> usize;

    fn bottom_row(self) -> Self::Bits;

    fn all_cells(self) -> Self::Bits;

    #[inline(always)]
    fn cells(self) -> usize {
        self.columns() * self.rows()
    }

    /// The distance in bits between neighbours in a row.
    #[inline(always)]
    fn stride(self) -> usize {
        self.rows() + 1
    }

    /// The bits that a position takes.
    #[inline(always)]
    fn bits(self) -> usize {
        self.columns() * self.stride()
    }

    /// The distances in bits along a column, a row and the two diagonals.
    #[inline(always)]
    fn directions(self) -> [usize; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    #[inline(always)]
    fn top_row(self) -> Self::Bits {
        self.all_cells() & !self.all_cells().down(1)
    }

    /// The odd rows, where the top row always counts as even. As the board fills up, the seat that
    /// drops the last disc gets the even rows, and its opponent these.
    #[inline(always)]
    fn odd_rows(self) -> Self::Bits {
        let alternate = Self::Bits::truncated(u128::MAX / 3).up(self.rows() % 2);
        self.bottom_row() * (alternate & self.cells_of_index(0))
    }

    /// Whether the [odd rows](Geometry::odd_rows) fall to the seat that moves after so many `plies`.
    #[inline(always)]
    fn has_odd_rows(self, plies: usize) -> bool {
        (self.cells() + plies).is_multiple_of(2)
    }

    /// The cell at `column` and `row`, both counted from 0.
    #[inline(always)]
    fn cell(self, column: usize, row: usize) -> Self::Bits {
        Self::Bits::ONE.up(column * self.stride() + row)
    }

    /// Every cell of the column with this `index`, or none if it is beyond the board.
    #[inline(always)]
    fn cells_of_index(self, index: usize) -> Self::Bits {
        let first = self.all_cells() & !(self.all_cells() + Self::Bits::ONE);
        if index < self.columns() { first.up(index * self.stride()) } else { Self::Bits::NONE }
    }

    #[inline(always)]
    fn cells_of(self, column: Column) -> Self::Bits {
        self.cells_of_index(column.index())
    }

    /// The column of the leftmost of `cells`, which must not be empty.
    #[inline(always)]
    fn column_of(self, cells: Self::Bits) -> Column {
        Column::from_index(cells.lowest_index() / self.stride())
    }

    /// The column of one of `cells`, at random. They must not be empty.
    #[inline(always)]
    fn pick(self, cells: Self::Bits, dice: &mut Dice) -> Column {
        let skipped = dice.below(cells.count());
        if !cells.without_lowest().any() {
            // Usually there is one cell, and the result need not depend on the random number.
            return self.column_of(cells);
        }
        self.column_of((0..skipped).fold(cells, |rest, _| rest.without_lowest()))
    }

    fn all_columns(self) -> impl DoubleEndedIterator<Item = Column> + Clone {
        (0..self.columns()).map(Column::from_index)
    }

    /// The columns from the centre outwards, the left one first in a tie.
    fn centre_first(self) -> impl DoubleEndedIterator<Item = Column> {
        let last = self.columns() - 1;
        let from_edge =
            move |nth: usize| if nth.is_multiple_of(2) { last - nth / 2 } else { nth / 2 };
        (0..=last).rev().map(from_edge).map(Column::from_index)
    }

    /// The columns between the one with this `index` and the nearer edge.
    #[inline(always)]
    fn steps_from_edge(self, index: usize) -> usize {
        index.min((self.columns() - 1).saturating_sub(index))
    }

    /// The lowest free cell of each column that is not full.
    #[inline(always)]
    fn playable(self, occupied: Self::Bits) -> Self::Bits {
        (occupied + self.bottom_row()) & self.all_cells()
    }

    /// Extends a property of single cells to lines of `inarow` cells, by doubling. `join(x, n)`
    /// combines `x` with itself shifted by `n` cells. The last step may overlap.
    #[inline(always)]
    fn along_line<T>(self, single: T, join: impl Fn(T, usize) -> T) -> T {
        if Self::IS_VECTORISED && self.inarow() == 4 {
            // Unrolled by hand, since the loop below does not vectorise.
            return join(join(single, 1), 2);
        }
        let (mut known, mut length) = (single, 1);
        while length < self.inarow() {
            let more = length.min(self.inarow() - length);
            (known, length) = (join(known, more), length + more);
        }
        known
    }

    /// The lowest cell of each line that `discs` holds in one direction.
    #[inline(always)]
    fn line_starts(self, discs: Self::Bits, step: usize) -> Self::Bits {
        self.along_line(discs, |runs, cells| runs & runs.down(cells * step))
    }

    /// Every cell of the lines that have these `starts`.
    #[inline(always)]
    fn line_cells(self, starts: Self::Bits, step: usize) -> Self::Bits {
        self.along_line(starts, |runs, cells| runs | runs.up(cells * step))
    }

    #[inline(always)]
    fn has_line(self, discs: Self::Bits) -> bool {
        let [up, across, falling, rising] = self.directions();
        let starts = self.along_line([discs; 4], |[a, b, c, d], cells| {
            let longer = |runs: Self::Bits, step: usize| runs & runs.down(cells * step);
            [longer(a, up), longer(b, across), longer(c, falling), longer(d, rising)]
        });
        (starts[0] | starts[1] | starts[2] | starts[3]).any()
    }

    /// The free cells, playable or not, that would complete a line for `discs`.
    #[inline(always)]
    fn winning_cells(self, discs: Self::Bits, occupied: Self::Bits) -> Self::Bits {
        let [up, across, falling, rising] = self.directions();
        let cells = if self.inarow() == 4 {
            discs.up(1) & discs.up(2) & discs.up(3)
                | completing_four(discs, across)
                | completing_four(discs, falling)
                | completing_four(discs, rising)
        } else {
            [up, across, falling, rising]
                .into_iter()
                .fold(Self::Bits::NONE, |cells, step| cells | lines_one_short(self, discs, step))
        };
        cells & self.all_cells() & !occupied
    }
}

/// The cells that would complete a four for `discs` in one direction, on the board or off it.
#[inline(always)]
fn completing_four<B: Bits>(discs: B, step: usize) -> B {
    let two_before = discs.up(step) & discs.up(2 * step);
    let two_after = discs.down(step) & discs.down(2 * step);
    two_before & (discs.up(3 * step) | discs.down(step))
        | two_after & (discs.down(3 * step) | discs.up(step))
}

/// Every cell of the lines in one direction of which `discs` lacks at most one.
#[inline(always)]
fn lines_one_short<G: Geometry>(geometry: G, mut discs: G::Bits, step: usize) -> G::Bits {
    let mut lacking_none = geometry.line_starts(geometry.all_cells(), step);
    let mut lacking_one = lacking_none;
    for _ in 0..geometry.inarow() {
        lacking_one = lacking_one & discs | lacking_none;
        lacking_none &= discs;
        discs = discs.down(step);
    }
    geometry.line_cells(lacking_one, step)
}
