//! The board as two planes, which is PettingZoo's observation.

use super::bits::Bits;
use super::column::Column;
use super::rules::Connect4;
use super::shape::{Classic, Variant};
use super::view::View;
use crate::game::{Encode, Seat};

const WIDTH: usize = Classic::COLUMNS;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// For each set of open columns, its mask.
static MASKS: [[bool; WIDTH]; 1 << WIDTH] = {
    let mut masks = [[false; WIDTH]; 1 << WIDTH];
    let mut entry = 0;
    while entry < WIDTH << WIDTH {
        let (open, column) = (entry / WIDTH, entry % WIDTH);
        masks[open][column] = open >> column & 1 == 1;
        entry += 1;
    }
    masks
};

/// An observation has the rows from the top. In each cell, plane 0 marks a disc of the seat that
/// looks, and plane 1 a disc of the other. An action's index is its column, counting from 0.
impl<G: Variant> Encode for Connect4<G> {
    type Number = i8;

    const ENCODING: u32 = 1;

    #[inline]
    fn shape(&self) -> &[usize] {
        &self.dimensions
    }

    #[inline]
    fn actions(&self) -> &[Column] {
        let columns = self.geometry().columns();
        Column::listed(u16::MAX >> (Column::MOST - columns), columns)
    }

    #[inline]
    fn index_of(&self, column: Column) -> usize {
        column.index()
    }

    #[inline(always)]
    fn encode(&self, view: &View<'_, G>, seat: Seat, observation: &mut [i8]) {
        let (board, geometry) = (view.board(), self.geometry());
        assert_eq!(
            observation.len(),
            2 * geometry.cells(),
            "an observation has two numbers a cell"
        );
        let own = if board.to_move() == seat { board.mover() } else { board.opponent() };
        let other = board.occupied() ^ own;
        if !G::IS_CHOSEN {
            return encode_classic(own.cast(), other.cast(), observation);
        }
        for (cells, row) in observation.chunks_exact_mut(2 * geometry.columns()).rev().zip(0..) {
            for (planes, column) in cells.as_chunks_mut().0.iter_mut().zip(0..) {
                *planes = [own, other].map(|it| (it & geometry.cell(column, row)).any().into());
            }
        }
    }

    #[inline]
    fn mask(&self, view: &View<'_, G>, mask: &mut [bool]) {
        let open = view.board().open_columns();
        if G::IS_CHOSEN {
            mask.iter_mut().zip(0..).for_each(|(it, column)| *it = open >> column & 1 == 1);
        } else {
            mask[..WIDTH].copy_from_slice(&MASKS[open % MASKS.len()]);
        }
    }

    fn mirror(&self) -> Option<(Vec<usize>, Vec<usize>)> {
        let [rows, columns, planes] = self.dimensions;
        let numbers = itertools::iproduct!(0..rows, (0..columns).rev(), 0..planes)
            .map(|(row, column, plane)| (row * columns + column) * planes + plane);
        Some((numbers.collect(), (0..columns).rev().collect()))
    }
}

/// With a byte for each column of each plane, a whole row is one shift and one mask.
#[inline(always)]
fn encode_classic(own: u64, other: u64, observation: &mut [i8]) {
    let halves = [0, 4].map(|first| spread(own, first) | spread(other, first) << 8);
    for row in 0..Classic::ROWS {
        let discs = halves.map(|it| (it >> (Classic::ROWS - 1 - row) & ONES).to_le_bytes());
        // One store of 16 bytes is quickest, and the next row overwrites the last two.
        let cells = observation[row * 2 * WIDTH..].iter_mut().zip(discs.as_flattened());
        cells.for_each(|(cell, disc)| *cell = disc.cast_signed());
    }
}

/// Four columns of `discs`, from the one with the index `first`, in every other byte.
#[inline]
fn spread(discs: u64, first: usize) -> u64 {
    const STRIDE: usize = Classic::STRIDE;
    const COLUMN: u64 = (1 << STRIDE) - 1;
    const PAIR: u64 = (1 << (2 * STRIDE)) - 1;
    const LOW: u64 = COLUMN << 32 | COLUMN;
    let discs = discs >> (first * STRIDE);
    let pairs = discs & PAIR | (discs >> (2 * STRIDE) & PAIR) << 32;
    pairs & LOW | (pairs >> STRIDE & LOW) << 16
}
