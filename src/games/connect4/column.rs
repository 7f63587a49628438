use std::fmt;

use serde::{Serialize, Serializer};

use super::bits::{self, STRIDE, WIDTH};
use crate::dice::Dice;

/// A column of the board, and so a move.
///
/// It displays as a letter from `a`, and reads from a letter or from a digit counting from 1.
/// It serialises as its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u8);

impl Column {
    /// The column with this number, counting from 1 on the left.
    pub const fn new(number: usize) -> Option<Column> {
        if number >= 1 && number <= WIDTH { Some(Column::from_index(number - 1)) } else { None }
    }

    /// The number of this column, counting from 1 on the left.
    #[inline]
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Column {
        debug_assert!(index < WIDTH);
        Column(index as u8)
    }

    /// The column of the leftmost of `cells`, which must not be empty.
    #[inline]
    pub(crate) const fn of_cell(cells: u64) -> Column {
        Column::from_index(cells.trailing_zeros() as usize / STRIDE)
    }

    /// The column of one of `cells`, at random. They must not be empty.
    #[inline(always)]
    pub(crate) fn pick(cells: u64, dice: &mut Dice) -> Column {
        let skipped = dice.below(cells.count_ones() as usize);
        if cells.is_power_of_two() {
            // The usual case need not wait for the dice.
            return Column::of_cell(cells);
        }
        Column::of_cell((0..skipped).fold(cells, |rest, _| rest & (rest - 1)))
    }

    #[inline]
    pub(crate) const fn letter(self) -> char {
        (b'a' + self.index() as u8) as char
    }

    pub(crate) fn from_char(character: char) -> Option<Column> {
        match character.to_ascii_lowercase() {
            digit @ '1'..='9' => Column::new(digit as usize - '0' as usize),
            letter @ 'a'..='z' => Column::new(letter as usize - 'a' as usize + 1),
            _ => None,
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Column> + Clone {
        (0..WIDTH).map(Column::from_index)
    }

    pub(crate) fn centre_first() -> impl DoubleEndedIterator<Item = Column> {
        [3, 2, 4, 1, 5, 0, 6].into_iter().map(Column::from_index)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        // The remainder changes nothing, and spares the table below a bounds check.
        self.0 as usize % 8
    }

    #[inline]
    pub(crate) const fn cells(self) -> u64 {
        // A load is quicker than a multiplication and a shift by a variable.
        bits::COLUMNS[self.index()]
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.number().serialize(serializer)
    }
}
