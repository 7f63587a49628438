//! Connect 4 on a plain two-dimensional array: the oracle for the tests, and the benchmarks' baseline.

/// Each cell holds 0 or a seat's number, by column and then by row from the bottom.
#[derive(Clone, Copy, Default)]
pub struct Grid(pub [[u8; 6]; 7]);

impl Grid {
    /// Drops a disc into a column that counts from 1.
    pub fn drop_disc(&mut self, column: usize, seat: u8) {
        *self.0[column - 1].iter_mut().find(|cell| **cell == 0).unwrap() = seat;
    }

    /// Tries every cell in every direction.
    pub fn has_four(&self, seat: u8) -> bool {
        let holds = |column: usize, row: usize| {
            self.0.get(column).and_then(|cells| cells.get(row)) == Some(&seat)
        };
        let starts_four = |column: usize, row: usize| {
            [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().any(|(right, up)| {
                (0..4).all(|n| holds(column + n * right, row.wrapping_add_signed(n as isize * up)))
            })
        };
        (0..7).any(|column| (0..6).any(|row| starts_four(column, row)))
    }
}
