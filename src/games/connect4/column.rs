use std::fmt;
use std::sync::LazyLock;

use serde::{Serialize, Serializer};

/// The columns of Connect 4's own board.
const USUAL: usize = 7;

/// A column of the board, and so a move.
///
/// It displays as a letter from `a`, and reads from a letter or from a digit counting from 1.
/// It serialises as its number. Those beyond the seventh come only from a wider
/// [`Shape`](crate::connectx::Shape).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Column(u8);

impl Column {
    /// The most columns that a board has.
    pub(crate) const MOST: usize = 16;

    /// The column of Connect 4 with this number, counting from 1 on the left.
    pub const fn new(number: usize) -> Option<Column> {
        if number >= 1 && number <= USUAL { Some(Column::from_index(number - 1)) } else { None }
    }

    /// The number of this column, counting from 1 on the left.
    #[inline]
    pub const fn number(self) -> usize {
        self.index() + 1
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Column {
        debug_assert!(index < Column::MOST);
        Column(index as u8)
    }

    #[inline]
    pub(crate) const fn letter(self) -> char {
        (b'a' + self.index() as u8) as char
    }

    /// Its digit, or past the ninth its letter.
    pub(crate) fn symbol(self) -> char {
        char::from_digit(self.number() as u32, 10).unwrap_or(self.letter())
    }

    /// The column that a digit or a letter stands for, on a board of so many `columns`.
    pub(crate) fn from_char(character: char, columns: usize) -> Option<Column> {
        let index = match character.to_ascii_lowercase() {
            digit @ '1'..='9' => digit as usize - '1' as usize,
            letter @ 'a'..='z' => letter as usize - 'a' as usize,
            _ => return None,
        };
        (index < columns).then(|| Column::from_index(index))
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        // The modulo is a no-op that lets the compiler drop bounds checks on table lookups.
        self.0 as usize % Column::MOST
    }

    /// The columns that have a bit in `set`, from the left, on a board of so many `columns`.
    #[inline(always)]
    pub(super) fn listed(set: u16, columns: usize) -> &'static [Column] {
        static FEW: [List<USUAL>; 256] = {
            let (mut lists, mut set) = ([List::of(0); 256], 0);
            while set < lists.len() {
                lists[set] = List::of(set as u16);
                set += 1;
            }
            lists
        };
        // It takes a megabyte, so it is built only for a board that needs it.
        static MANY: LazyLock<Vec<List<{ Column::MOST }>>> =
            LazyLock::new(|| (0..=u16::MAX).map(List::of).collect());
        match columns {
            ..=USUAL => FEW[usize::from(set as u8)].as_slice(),
            _ => MANY[usize::from(set)].as_slice(),
        }
    }
}

#[derive(Clone, Copy)]
struct List<const ROOM: usize> {
    columns: [Column; ROOM],
    count: u8,
}

impl<const ROOM: usize> List<ROOM> {
    const fn of(set: u16) -> List<ROOM> {
        let (mut list, mut index) = (List { columns: [Column(0); ROOM], count: 0 }, 0);
        while index < ROOM {
            list.columns[list.count as usize] = Column::from_index(index);
            list.count += (set >> index & 1) as u8;
            index += 1;
        }
        list
    }

    #[inline(always)]
    fn as_slice(&self) -> &[Column] {
        &self.columns[..usize::from(self.count)]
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
