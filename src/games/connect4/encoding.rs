//! The board as two planes, which is PettingZoo's observation.

use super::bits::{HEIGHT, STRIDE, WIDTH};
use super::column::Column;
use super::rules::Connect4;
use super::view::View;
use crate::game::{Encode, Seat};

const ROW: usize = WIDTH * 2;
const ONES: u64 = u64::from_ne_bytes([1; 8]);

static COLUMNS: [Column; WIDTH] = {
    let mut columns = [Column::from_index(0); WIDTH];
    let mut index = 0;
    while index < WIDTH {
        columns[index] = Column::from_index(index);
        index += 1;
    }
    columns
};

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
impl Encode for Connect4 {
    type Number = i8;

    const ENCODING: u32 = 1;

    #[inline]
    fn shape(&self) -> &[usize] {
        &[HEIGHT, WIDTH, 2]
    }

    #[inline]
    fn actions(&self) -> &[Column] {
        &COLUMNS
    }

    #[inline]
    fn index_of(&self, column: Column) -> usize {
        column.index()
    }

    #[inline(always)]
    fn encode(&self, view: &View<'_>, seat: Seat, observation: &mut [i8]) {
        assert_eq!(observation.len(), HEIGHT * ROW, "an observation has 6 by 7 by 2 numbers");
        let board = view.board();
        let own = if board.to_move() == seat { board.mover() } else { board.opponent() };
        let other = board.occupied() ^ own;
        // With a byte for each column of each plane, a whole row is one shift and one mask.
        let halves = [0, 4].map(|first| spread(own, first) | spread(other, first) << 8);
        for row in 0..HEIGHT {
            let discs = halves.map(|it| (it >> (HEIGHT - 1 - row) & ONES).to_le_bytes());
            // One store of 16 bytes is quickest, and the next row overwrites the last two.
            let cells = observation[row * ROW..].iter_mut().zip(discs.as_flattened());
            cells.for_each(|(cell, disc)| *cell = disc.cast_signed());
        }
    }

    #[inline]
    fn mask(&self, view: &View<'_>, mask: &mut [bool]) {
        mask[..WIDTH].copy_from_slice(&MASKS[view.board().open_columns() % MASKS.len()]);
    }
}

/// Four columns of `discs`, from the one with the index `first`, in every other byte.
#[inline]
fn spread(discs: u64, first: usize) -> u64 {
    const COLUMN: u64 = (1 << STRIDE) - 1;
    const PAIR: u64 = (1 << (2 * STRIDE)) - 1;
    const LOW: u64 = COLUMN << 32 | COLUMN;
    let discs = discs >> (first * STRIDE);
    let pairs = discs & PAIR | (discs >> (2 * STRIDE) & PAIR) << 32;
    pairs & LOW | (pairs >> STRIDE & LOW) << 16
}
