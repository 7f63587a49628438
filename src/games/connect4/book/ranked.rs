//! The scores of format 2: five or six bits for each way to stack and colour the discs, with no keys.
//!
//! A position's place follows from its shape, which is the set of occupied cells, and from the rank
//! of the mover's discs among all the ways to choose them.

use std::collections::BTreeMap;

use crate::games::connect4::score::win_at;
use crate::games::connect4::{Bits, Classic, Score, key};

const MAX_DEPTH: usize = 12;

/// `CHOOSE[n][k]` is the number of ways to choose `k` things of `n`.
const CHOOSE: [[usize; MAX_DEPTH + 1]; MAX_DEPTH + 1] = {
    let mut rows = [[0; MAX_DEPTH + 1]; MAX_DEPTH + 1];
    let mut entry = 0;
    while entry < rows.len() * rows.len() {
        let (n, k) = (entry / rows.len(), entry % rows.len());
        if k <= n {
            rows[n][k] = if k == 0 { 1 } else { rows[n - 1][k - 1] + rows[n - 1][k] };
        }
        entry += 1;
    }
    rows
};

/// Where the score of each position lies.
pub(super) struct Ranks {
    /// Each shape with the bit offset of its scores, sorted. Of a mirrored pair, only the lesser.
    shapes: Vec<(u64, usize)>,
    bits: usize,
}

/// The bits that hold one score, as its distance above the `lowest`.
struct Field {
    start: usize,
    width: usize,
    lowest: i32,
}

impl Ranks {
    /// `None` if `depth` is beyond `MAX_DEPTH`.
    pub fn new(depth: usize) -> Option<Ranks> {
        (depth <= MAX_DEPTH).then(|| {
            let mut ranks = Ranks { shapes: Vec::new(), bits: 0 };
            ranks.add_shapes(0, Classic::COLUMNS, 0, depth);
            ranks
        })
    }

    /// Adds each way to fill the leftmost `columns` of `shape`, which holds so many `discs`.
    fn add_shapes(&mut self, shape: u64, columns: usize, discs: usize, depth: usize) {
        if let Some(column) = columns.checked_sub(1) {
            for height in 0..=Classic::ROWS.min(depth - discs) {
                let stack = ((1 << height) - 1) << (column * Classic::STRIDE);
                self.add_shapes(shape | stack, column, discs + height, depth);
            }
        } else if shape <= key::mirror(Classic, shape) {
            self.shapes.push((shape, self.bits));
            self.bits += CHOOSE[discs][discs / 2] * Field::new(0, discs).width;
        }
    }

    /// The length of the scores. A spare byte lets any of them be read as two bytes.
    pub fn bytes(&self) -> usize {
        self.bits.div_ceil(8) + 1
    }

    pub fn encode(&self, scores: &BTreeMap<u64, Score>) -> Vec<u8> {
        let mut bytes = vec![0; self.bytes()];
        for (&key, score) in scores {
            let Field { start, lowest, .. } = self.field(key).expect("the book is deep enough");
            let [low, high] = (((score.value() - lowest) as u16) << (start % 8)).to_le_bytes();
            bytes[start / 8] |= low;
            bytes[start / 8 + 1] |= high;
        }
        bytes
    }

    pub fn find(&self, bytes: &[u8], key: u64) -> Option<Score> {
        let Field { start, width, lowest } = self.field(key)?;
        let pair = u16::from_le_bytes(*bytes[start / 8..].first_chunk()?);
        Score::checked(Classic, lowest + i32::from(pair >> (start % 8)) % (1 << width))
    }

    fn field(&self, key: u64) -> Option<Field> {
        let (shape, mover) =
            key::discs(Classic, key).min(key::discs(Classic, key::mirror(Classic, key)));
        let (_, first) = self.shapes[self.shapes.binary_search_by_key(&shape, |it| it.0).ok()?];
        let places = shape.each().enumerate().filter(|(_, cell)| cell & mover != 0);
        let rank: usize = places.zip(1..).map(|((place, _), nth)| CHOOSE[place][nth]).sum();
        let field = Field::new(first, shape.count_ones() as usize);
        Some(Field { start: first + rank * field.width, ..field })
    }
}

impl Field {
    /// Just wide enough for the scores from a loss to the next disc up to an immediate win.
    fn new(start: usize, discs: usize) -> Field {
        let lowest = -win_at(Classic, discs + 1);
        Field { start, width: (win_at(Classic, discs) - lowest).ilog2() as usize + 1, lowest }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::games::connect4::State;
    use crate::games::connect4::book::{continuations, key_of};

    #[test]
    fn no_two_positions_share_a_bit() {
        let ranks = Ranks::new(7).unwrap();
        let states = continuations(State::empty(Classic), |board| board.plies() <= 7);
        let fields = states.map(|state| ranks.field(key_of(state.board())).unwrap());
        let fields = fields.sorted_by_key(|field| field.start).collect_vec();
        assert_eq!(fields.len(), 129_498 - 91_295);
        assert!(fields.iter().tuple_windows().all(|(a, b)| a.start + a.width <= b.start));
        assert!(fields.iter().all(|field| field.start + field.width <= ranks.bits));
    }
}
