//! A guess at who stands better.

use crate::games::connect4::bits::{self, ALL_CELLS, DIRECTIONS, ODD_ROWS, STRIDE, WIDTH};
use crate::spec::{Param, Settings};

/// The number of possible fours that hold each cell: 3 in a corner, and 13 in the middle.
static FOURS_THROUGH: [i32; STRIDE * WIDTH] = {
    let mut counts = [0; STRIDE * WIDTH];
    let mut entry = 0;
    while entry < counts.len() * 4 * DIRECTIONS.len() {
        let (bit, place, step) = (entry / 16, entry % 4, DIRECTIONS[entry / 4 % 4]);
        counts[bit] += (bits::four_starts(ALL_CELLS, step) << (place * step) >> bit & 1) as i32;
        entry += 1;
    }
    counts
};

/// The options in hundredths. Whole numbers add up alike in any order.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    centre: i32,
    threat: i32,
    parity: i32,
}

impl Weights {
    pub(super) fn params() -> [Param; 3] {
        let weight = |name, most, about| Param::number(name, 0.0..=most, about);
        [
            weight("centre", 10.0, "Worth of a disc, for each possible four that holds it")
                .default(1),
            weight("threat", 100.0, "Worth of a free cell that would complete a four").default(10),
            weight("parity", 100.0, "Extra for such a cell on a row that favours it").default(30),
        ]
    }

    pub(super) fn new(settings: &Settings) -> Weights {
        let weight = |name| libm::round(100.0 * settings.number(name)) as i32;
        Weights { centre: weight("centre"), threat: weight("threat"), parity: weight("parity") }
    }

    /// What a disc is worth for standing in `cell`.
    #[inline]
    pub(super) fn placement(&self, cell: u64) -> i32 {
        self.centre * fours_through(cell)
    }

    /// How much more the mover's winning cells are worth than the opponent's.
    ///
    /// As the board fills up, the first seat gets the odd rows and the second the even ones.
    #[inline]
    pub(super) fn threats(&self, own: u64, theirs: u64, plies: usize) -> i32 {
        let own_rows = if plies.is_multiple_of(2) { ODD_ROWS } else { !ODD_ROWS };
        self.threats_of(own, theirs, own_rows) - self.threats_of(theirs, own, !own_rows)
    }

    #[inline]
    fn threats_of(&self, own: u64, theirs: u64, good_rows: u64) -> i32 {
        // The game ends before it reaches a cell just above one of the opponent's.
        let live = own & !(theirs << 1);
        self.threat * live.count_ones() as i32
            + self.parity * (live & good_rows).count_ones() as i32
    }
}

#[inline]
pub(super) fn fours_through(cell: u64) -> i32 {
    FOURS_THROUGH[cell.trailing_zeros() as usize]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cells_share_the_sixty_nine_possible_fours() {
        let row = |row| (0..WIDTH).map(move |column| fours_through(bits::cell(column, row)));
        assert!(row(0).eq([3, 4, 5, 7, 5, 4, 3]));
        assert!(row(3).eq([5, 8, 11, 13, 11, 8, 5]));
        assert_eq!(FOURS_THROUGH.iter().sum::<i32>(), 4 * 69);
    }
}
