//! One position of a list, and the ways to write it in a single cell.

use std::fmt;

use serde_json::Value;

use super::expected::Expected;
use super::grid::{self, Order, Unreachable};
use crate::games::connect4::bits::{CELLS, HEIGHT, WIDTH};
use crate::games::connect4::{NotationError, State, notation};
use crate::text::quoted;

/// How a list writes the board before the first move, since a blank line means nothing.
pub(super) const EMPTY_BOARD: &str = "-";

/// A position, or why there is none, and where it stands.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) place: Place,
    pub(crate) entry: Result<Entry, Fault>,
}

/// A line or an argument, by its number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Argument(u64),
    Line(u64),
    /// One of the records of the JSON value that starts on a line.
    Record {
        line: u64,
        number: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The moves as they were written if that is Parlour's notation, and otherwise in digits.
    pub(crate) moves: String,
    pub(crate) state: State,
    pub(crate) expected: Expected,
}

/// Why a row is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{}: {cause}", quoted(.moves))]
    Moves { moves: String, cause: NotationError },
    #[error("{} has a 0, so its columns seem to count from 0; if so, add --from-zero", quoted(.0))]
    CountsFromZero(String),
    #[error("{} has a 7, but with --from-zero a column is one of 0 to 6", quoted(.0))]
    CountsFromOne(String),
    #[error("{} seems to name squares; write only the column of each move", quoted(.0))]
    Squares(String),
    #[error("the cell for the moves is empty; write {EMPTY_BOARD} for the empty board")]
    NoMoves,
    #[error(
        "these seem to be the moves of one position, unlike the other lines; write them with \
         nothing between them"
    )]
    MovesApart,
    #[error("{} is not one move, though this list has a move in each cell", quoted(.0))]
    NotOneMove(String),
    #[error("{} is not a cell of a board, which is 0, 1 or 2, or b, x or o", quoted(.0))]
    Cell(String),
    #[error("a board has {HEIGHT} rows of {WIDTH} cells, but this has {0}")]
    Shape(String),
    #[error("no game reaches this board: {0}")]
    Unreachable(#[from] Unreachable),
    #[error("the mark is {}, but by the discs player {mover} is to move", quoted(.mark))]
    Mark { mark: String, mover: usize },
    #[error("{} is not a score, which is a whole number from -18 to 18", quoted(.0))]
    Score(String),
    #[error("{} is not win, draw or loss", quoted(.0))]
    Outcome(String),
    #[error("{} is not a list of {WIDTH} scores", quoted(.0))]
    Scores(String),
    #[error("{} is not a list of best moves, which are 1 to 7, or 0 to 6 with --from-zero", quoted(.0))]
    BestMoves(String),
    #[error("{0}")]
    Json(String),
    #[error("{}: the game is over, so there is no move to make", quoted(.0))]
    Finished(String),
}

/// `moves` as a list holds them, which is never as nothing.
pub(crate) fn spelt(moves: String) -> String {
    if moves.is_empty() { EMPTY_BOARD.to_owned() } else { moves }
}

impl Entry {
    /// The position that `moves` leads to, in Parlour's own notation.
    pub(crate) fn new(moves: &str) -> Result<Entry, Fault> {
        let moves = spelt(moves.to_owned());
        match notation::parse(if moves == EMPTY_BOARD { "" } else { &moves }) {
            Ok(state) => Ok(Entry { moves, state, expected: Expected::default() }),
            Err(cause) => Err(Fault::Moves { moves, cause }),
        }
    }

    /// A game as people type it: its moves, together or apart, or a solver's link.
    pub(crate) fn from_game(text: &str, from_zero: bool) -> Result<Entry, Fault> {
        match (moves_of_link(text), words(text).concat()) {
            (Some(moves), _) => Entry::new(moves),
            (_, moves) if moves.is_empty() => Entry::new(""),
            (_, moves) => Entry::from_moves(&moves, from_zero),
        }
    }

    /// The position in a cell: moves, a solver's link, or a board.
    pub(super) fn from_cell(cell: &str, from_zero: bool) -> Result<Entry, Fault> {
        if let Some(moves) = moves_of_link(cell) {
            return Entry::new(moves);
        }
        let symbols = || cell.split_inclusive(|_| true);
        if cell.len() == CELLS && symbols().all(grid::is_symbol) {
            return Entry::from_grid(symbols(), Order::of(symbols()));
        }
        if !cell.contains(is_gap) {
            return Entry::from_moves(cell, from_zero);
        }
        check_rows(cell)?;
        let words = words(cell);
        let is_board = words.len() > 3 * HEIGHT && words.iter().all(|it| grid::is_symbol(it));
        match words.len() {
            CELLS if is_board => Entry::from_grid(words.iter().copied(), Order::of(words.clone())),
            // More discs than three columns hold cannot be moves.
            cells if is_board => Err(Fault::Shape(format!("{cells} cells"))),
            _ if words.iter().all(|it| it.len() == 1) => {
                Entry::from_moves(&words.concat(), from_zero)
            }
            _ => Entry::from_moves(cell, from_zero),
        }
    }

    pub(super) fn from_moves(moves: &str, from_zero: bool) -> Result<Entry, Fault> {
        let written = || moves.to_owned();
        let is_square = |pair: &[u8]| matches!(pair, [b'a'..=b'g' | b'A'..=b'G', b'0'..=b'6']);
        if !moves.is_empty() && moves.as_bytes().chunks(2).all(is_square) {
            return Err(Fault::Squares(written()));
        }
        // pandas writes a column with a gap in it as floats, which hold 15 digits for certain.
        let moves = moves.strip_suffix(".0").filter(|it| it.len() <= 15).unwrap_or(moves);
        let counted_from_one = match from_zero && !notation::has_exponent(moves) {
            true if moves.contains('7') => return Err(Fault::CountsFromOne(written())),
            true => &moves.chars().map(add_one).collect::<String>(),
            false => moves,
        };
        Entry::new(counted_from_one).map_err(|fault| match fault {
            Fault::Moves { cause: NotationError::CountsFromZero { .. }, .. } => {
                Fault::CountsFromZero(written())
            }
            Fault::Moves { cause, .. } => Fault::Moves { moves: written(), cause },
            fault => fault,
        })
    }

    pub(super) fn from_grid<'a>(
        cells: impl IntoIterator<Item = &'a str>,
        order: Order,
    ) -> Result<Entry, Fault> {
        let discs = grid::discs(cells, order).map_err(|cell| Fault::Cell(cell.to_owned()))?;
        Ok(Entry::from(grid::reach(discs)?))
    }
}

impl From<State> for Entry {
    fn from(state: State) -> Entry {
        Entry {
            moves: spelt(notation::digits(state.moves())),
            state,
            expected: Expected::default(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Argument(number) => write!(f, "argument {number}"),
            Place::Line(number) => write!(f, "line {number}"),
            Place::Record { line, number } => write!(f, "record {number} from line {line}"),
        }
    }
}

/// A digit that counts from 0 as one that counts from 1.
pub(super) fn add_one(character: char) -> char {
    match character {
        '0'..='6' => char::from(character as u8 + 1),
        '7' => '8',
        other => other,
    }
}

/// The members of a list such as `4 4 5`, `4-4-5` or `[[0, -1], [1, 0]]`.
pub(super) fn words(cell: &str) -> Vec<&str> {
    let has_other_gaps = cell.contains(|it| it != '-' && is_gap(it));
    let parts = cell.split(|it| is_gap(it) && !(it == '-' && has_other_gaps));
    match cell.starts_with('-') && !has_other_gaps {
        true => vec![cell],
        false => parts.filter(|word| !word.is_empty()).collect(),
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;|-[]()\"'".contains(character)
}

/// Seven columns of six have as many cells as a board, and would be misread.
fn check_rows(cell: &str) -> Result<(), Fault> {
    match serde_json::from_str::<Vec<Vec<Value>>>(cell) {
        Ok(rows) if rows.iter().any(|row| row.len() != WIDTH) => {
            let widths = rows.iter().map(Vec::len).find(|&width| width != WIDTH);
            Err(Fault::Shape(format!("a row of {}", widths.unwrap_or_default())))
        }
        _ => Ok(()),
    }
}

/// The moves after `?pos=`, as Pascal Pons's solver puts them in its address.
fn moves_of_link(cell: &str) -> Option<&str> {
    let (_, query) = cell.split_once('?')?;
    query.split(['&', '#']).find_map(|parameter| parameter.strip_prefix("pos="))
}
