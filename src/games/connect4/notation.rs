//! Positions written as their moves: `4453` or `ddec`.

use std::str::FromStr;

use super::board::{Board, IllegalMove};
use super::column::Column;
use super::shape::{Classic, Shape, Variant};
use super::state::State;

/// Why a text is not a move or a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the variants")]
pub enum NotationError {
    #[error("a column is one of 1 to 7, or a to g")]
    NotAColumn,
    #[error("move {number} is {character:?}, but a column is one of 1 to 7, or a to g")]
    WrongCharacter { number: usize, character: char },
    #[error(
        "move {number} is '0', so these columns seem to count from 0; they count from 1 here, \
         so add 1 to each"
    )]
    CountsFromZero { number: usize },
    #[error(
        "a spreadsheet seems to have rounded these moves as a number, and they cannot be \
         recovered; format the column as text, or write the moves as letters, with a for 1"
    )]
    RoundedBySpreadsheet,
    #[error("move {number} cannot be played: {cause}")]
    Illegal { number: usize, cause: IllegalMove },
    #[error("move {number} is {character:?}, but a column is one of {}", columns_in_words(*.columns))]
    NotOnBoard { number: usize, character: char, columns: usize },
    #[error(
        "these moves mix digits with letters before j, so a could be column 1 or column 10; write \
         them all as letters, with a for 1"
    )]
    MixedNotation,
}

/// The most columns that have a digit.
pub(super) const DIGITS: usize = 9;

fn columns_in_words(columns: usize) -> String {
    format!("1 to {}, or a to {}", columns.min(DIGITS), Column::from_index(columns - 1))
}

/// Reads a position from its moves.
pub(crate) fn parse<G: Variant>(geometry: G, text: &str) -> Result<State<G>, NotationError> {
    let columns = geometry.columns();
    if looks_rounded(text, columns) {
        return Err(NotationError::RoundedBySpreadsheet);
    }
    let may_have_ten = columns > DIGITS && text.contains("10");
    if let Some(index) = text.find('0')
        && text.chars().all(|it| it.to_digit(10).is_some_and(|digit| digit < columns as u32))
        && !may_have_ten
    {
        return Err(NotationError::CountsFromZero { number: index + 1 });
    }
    if columns > DIGITS
        && text.contains(|it| matches!(it, '1'..='9'))
        && text.contains(|it| matches!(it, 'a'..='i' | 'A'..='I'))
    {
        return Err(NotationError::MixedNotation);
    }
    let mut state = State::empty(geometry);
    for (character, number) in text.chars().zip(1..) {
        let column = Column::from_char(character, columns).ok_or(match columns {
            Classic::COLUMNS => NotationError::WrongCharacter { number, character },
            _ => NotationError::NotOnBoard { number, character, columns },
        })?;
        state.play(column).map_err(|cause| NotationError::Illegal { number, cause })?;
    }
    Ok(state)
}

/// Writes moves in digits, as people read them off the board, and past the ninth column in letters.
pub(crate) fn digits(moves: &[Column]) -> String {
    moves.iter().copied().map(Column::symbol).collect()
}

/// Writes moves in letters, which a spreadsheet leaves alone.
pub(crate) fn letters(moves: &[Column]) -> String {
    moves.iter().map(Column::to_string).collect()
}

/// Spreadsheets keep 15 digits of a number, then show an exponent or pad it with zeros.
fn looks_rounded(text: &str, columns: usize) -> bool {
    const DIGITS_KEPT: usize = 15;
    let kept = text.trim_end_matches('0');
    let is_padded = text.len() > DIGITS_KEPT
        && kept.len() <= DIGITS_KEPT
        && !kept.is_empty()
        && kept.chars().all(|it| it.is_ascii_digit() && Column::from_char(it, columns).is_some());
    has_exponent(text) || is_padded
}

/// Whether `text` is a number such as `4.45E+17`, or `4,45E+17` where commas are decimal points.
pub(super) fn has_exponent(text: &str) -> bool {
    text.contains(['+', '.', ','])
        && text.contains(['e', 'E'])
        && text.replace(',', ".").parse::<f64>().is_ok()
}

impl FromStr for Column {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Column, NotationError> {
        let column = text.parse().ok().and_then(|it| Column::from_char(it, Classic::COLUMNS));
        column.ok_or(NotationError::NotAColumn)
    }
}

impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Board, NotationError> {
        parse(Classic, text).map(|state| *state.board())
    }
}

impl Board<Shape> {
    /// The position that `moves` leads to. They are letters from `a`, or digits from 1, with letters
    /// past the ninth column.
    ///
    /// # Errors
    /// If one of them is no column, or cannot be played.
    pub fn from_moves(shape: Shape, moves: &str) -> Result<Board<Shape>, NotationError> {
        parse(shape, moves).map(|state| *state.board())
    }
}
