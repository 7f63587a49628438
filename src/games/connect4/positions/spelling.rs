//! How a list writes its moves, and for which board.

use crate::games::connect4::Column;
use crate::games::connect4::notation::DIGITS;
use crate::games::connect4::shape::Shape;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spelling {
    pub(crate) shape: Shape,
    /// Whether moves in digits count the columns from 0.
    pub(crate) from_zero: bool,
}

impl Spelling {
    pub(crate) fn from_one(shape: Shape) -> Spelling {
        Spelling { shape, from_zero: false }
    }

    /// The one character for a `word` that is one move. A column from 10 on becomes its letter.
    pub(super) fn symbol(self, word: &str) -> Option<char> {
        word.parse().ok().filter(char::is_ascii).or_else(|| {
            let number =
                (word.len() == 2).then(|| word.parse().ok())?.filter(|&it: &usize| it > DIGITS)?;
            self.shape.column(number + usize::from(self.from_zero)).map(Column::letter)
        })
    }

    /// The moves of `words`, if each is one.
    pub(super) fn symbols(self, words: &[&str]) -> Option<String> {
        words.iter().map(|word| self.symbol(word)).collect()
    }

    /// `words` as one string of moves, or the word that spoils it. Where columns have numbers of two
    /// digits, a number that is set apart from others must be one move.
    pub(super) fn joined<'w>(self, words: &[&'w str]) -> Result<String, &'w str> {
        let is_number = |word: &str| word.bytes().all(|it| it.is_ascii_digit());
        let moves = |&word: &&'w str| match self.is_wide() && words.len() > 1 && is_number(word) {
            true => self.symbol(word).map(String::from).ok_or(word),
            false => Ok(word.to_owned()),
        };
        words.iter().map(moves).collect()
    }

    /// Whether some columns have no digit.
    pub(super) fn is_wide(self) -> bool {
        self.shape.columns() > DIGITS
    }

    /// Converts a move that counts from 0 to Parlour's notation. An invalid move stays invalid.
    pub(super) fn counted_from_one(self, character: char) -> char {
        match character
            .to_digit(10)
            .filter(|&it| self.from_zero && it as usize <= self.shape.columns())
        {
            Some(digit) => Column::from_index(digit as usize).symbol(),
            None => character,
        }
    }
}
