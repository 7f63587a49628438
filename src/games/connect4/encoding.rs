//! The board as two planes, which is PettingZoo's observation.

use super::bits::{HEIGHT, STRIDE, WIDTH};
use super::column::Column;
use super::rules::Connect4;
use super::view::View;
use crate::game::{Encode, Seat};

const ROW: usize = WIDTH * 2;

static COLUMNS: [Column; WIDTH] = {
    let mut columns = [Column::from_index(0); WIDTH];
    let mut index = 0;
    while index < WIDTH {
        columns[index] = Column::from_index(index);
        index += 1;
    }
    columns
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

    #[inline]
    fn encode(&self, view: &View<'_>, seat: Seat, observation: &mut [i8]) {
        assert_eq!(observation.len(), HEIGHT * ROW, "an observation has 6 by 7 by 2 numbers");
        let board = view.board();
        let own = if board.to_move() == seat { board.mover() } else { board.opponent() };
        let planes = [own, board.occupied() ^ own];
        // With a byte for each column of each plane, a whole row is one shift and one mask.
        let columns: [u8; 16] =
            std::array::from_fn(|at| (planes[at % 2] >> (at / 2 * STRIDE)) as u8);
        for (row, cells) in observation.chunks_exact_mut(ROW).rev().enumerate() {
            cells.copy_from_slice(&columns.map(|column| (column >> row & 1).cast_signed())[..ROW]);
        }
    }

    #[inline]
    fn mask(&self, view: &View<'_>, mask: &mut [bool]) {
        mask[..WIDTH].copy_from_slice(&COLUMNS.map(|column| view.board().can_play(column)));
    }
}
