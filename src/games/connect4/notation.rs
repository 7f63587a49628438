//! Positions written as their moves: `4453` or `ddec`.

use std::str::FromStr;

use super::board::{Board, IllegalMove};
use super::column::Column;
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
         recovered; format the column as text, or write the moves as the letters a to g"
    )]
    RoundedBySpreadsheet,
    #[error("move {number} cannot be played: {cause}")]
    Illegal { number: usize, cause: IllegalMove },
}

/// Reads a position from its moves.
pub(crate) fn parse(text: &str) -> Result<State, NotationError> {
    if looks_rounded(text) {
        return Err(NotationError::RoundedBySpreadsheet);
    }
    if let Some(index) = text.find('0')
        && text.bytes().all(|byte| matches!(byte, b'0'..=b'6'))
    {
        return Err(NotationError::CountsFromZero { number: index + 1 });
    }
    let mut state = State::EMPTY;
    for (character, number) in text.chars().zip(1..) {
        let column = Column::from_char(character)
            .ok_or(NotationError::WrongCharacter { number, character })?;
        state.play(column).map_err(|cause| NotationError::Illegal { number, cause })?;
    }
    Ok(state)
}

/// Writes moves in digits, as people read them off the board.
pub(crate) fn digits(moves: &[Column]) -> String {
    moves.iter().map(|column| char::from(b'0' + column.number() as u8)).collect()
}

/// Writes moves in letters, which a spreadsheet leaves alone.
pub(crate) fn letters(moves: &[Column]) -> String {
    moves.iter().map(Column::to_string).collect()
}

/// Spreadsheets keep 15 digits of a number, then show an exponent or pad it with zeros.
fn looks_rounded(text: &str) -> bool {
    const DIGITS_KEPT: usize = 15;
    let kept = text.trim_end_matches('0');
    let is_padded = text.len() > DIGITS_KEPT
        && kept.len() <= DIGITS_KEPT
        && !kept.is_empty()
        && kept.bytes().all(|byte| matches!(byte, b'1'..=b'7'));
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
        text.parse().ok().and_then(Column::from_char).ok_or(NotationError::NotAColumn)
    }
}

impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Board, NotationError> {
        parse(text).map(|state| *state.board())
    }
}
