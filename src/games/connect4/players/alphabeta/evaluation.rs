//! A guess at who stands better.

use crate::games::connect4::{Bits, Geometry};
use crate::spec::{Param, Settings};

/// The evaluation's weights, in hundredths. Integer sums do not depend on the order of the moves.
#[derive(Clone, Debug)]
pub(super) struct Weights {
    centre: i32,
    threat: i32,
    parity: i32,
    /// The number of possible lines that hold each cell: in Connect 4, from 3 to 13.
    lines_through: [u8; u128::BITS as usize],
}

impl Weights {
    pub(super) fn params() -> [Param; 3] {
        let weight = |name, most, about| Param::number(name, 0.0..=most, about);
        [
            weight("centre", 10.0, "Worth of a disc, for each possible line that holds it")
                .default(1),
            weight("threat", 100.0, "Worth of a free cell that would complete a line").default(10),
            weight("parity", 100.0, "Extra for such a cell on a row that favours it").default(30),
        ]
    }

    pub(super) fn new(geometry: impl Geometry, settings: &Settings) -> Weights {
        let weight = |name| libm::round(100.0 * settings.number(name)) as i32;
        let [centre, threat, parity] = ["centre", "threat", "parity"].map(weight);
        Weights { centre, threat, parity, lines_through: count_lines(geometry) }
    }

    #[inline]
    pub(super) fn lines_through(&self, cell: impl Bits) -> u8 {
        self.lines_through[cell.lowest_index() % self.lines_through.len()]
    }

    /// What a disc is worth for standing in `cell`.
    #[inline]
    pub(super) fn placement(&self, cell: impl Bits) -> i32 {
        self.centre * i32::from(self.lines_through(cell))
    }

    /// How much more the mover's winning cells are worth than the opponent's.
    #[inline]
    pub(super) fn threats<G: Geometry>(
        &self,
        geometry: G,
        own: G::Bits,
        theirs: G::Bits,
        plies: usize,
    ) -> i32 {
        let odd_rows = geometry.odd_rows();
        let own_rows = if geometry.has_odd_rows(plies) { odd_rows } else { !odd_rows };
        self.threats_of(own, theirs, own_rows) - self.threats_of(theirs, own, !own_rows)
    }

    #[inline]
    fn threats_of<B: Bits>(&self, own: B, theirs: B, good_rows: B) -> i32 {
        // A threat just above one of the opponent's is dead: the game ends before it is playable.
        let live = own & !theirs.up(1);
        self.threat * live.count() as i32 + self.parity * (live & good_rows).count() as i32
    }
}

fn count_lines(geometry: impl Geometry) -> [u8; u128::BITS as usize] {
    let mut counts = [0; _];
    for step in geometry.directions() {
        for start in geometry.line_starts(geometry.all_cells(), step).each() {
            geometry.line_cells(start, step).each().for_each(|it| counts[it.lowest_index()] += 1);
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::Classic;

    #[test]
    fn the_cells_share_the_sixty_nine_possible_fours() {
        let counts = count_lines(Classic);
        let row = |row| (0..7).map(move |column| counts[Classic.cell(column, row).lowest_index()]);
        assert!(row(0).eq([3, 4, 5, 7, 5, 4, 3]));
        assert!(row(3).eq([5, 8, 11, 13, 11, 8, 5]));
        assert_eq!(counts.map(u32::from).iter().sum::<u32>(), 4 * 69);
    }
}
