//! One position of a list, and the ways to write it in a single cell.

use std::fmt;

use serde_json::Value;

use super::expected::Expected;
use super::grid::{self, Order, Unreachable};
use super::spelling::Spelling;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Classic, Column, Geometry, NotationError, State, notation};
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
    /// It is large, and a long list moves each entry several times.
    pub(crate) state: Box<State<Shape>>,
    pub(crate) expected: Expected,
}

/// Why a row is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{}: {cause}", quoted(.moves))]
    Moves { moves: String, cause: NotationError },
    #[error("{} has a 0, so its columns seem to count from 0; if so, add --from-zero", quoted(.0))]
    CountsFromZero(String),
    #[error("{} has a {columns}, but with --from-zero a column is one of 0 to {}", quoted(.moves), .columns - 1)]
    CountsFromOne { moves: String, columns: usize },
    #[error("{} could be a game's moves or a board's cells; write moves as letters", quoted(.0))]
    MovesOrCells(String),
    #[error("{} seems to name squares; write only the column of each move", quoted(.0))]
    Squares(String),
    #[error("the cell for the moves is empty; write {EMPTY_BOARD} for the empty board")]
    NoMoves,
    #[error(
        "these seem to be the moves of one position, unlike the other lines; write them with \
         nothing between them"
    )]
    MovesApart,
    #[error("{} is not one move, though the moves here are set apart", quoted(.0))]
    NotOneMove(String),
    #[error("{} could be one move, as on the other lines, or two; write it in letters", quoted(.0))]
    OneMoveOrTwo(String),
    #[error("{} is not a cell of a board, which is 0, 1 or 2, or b, x or o", quoted(.0))]
    Cell(String),
    #[error("a board has {} rows of {} cells, but this has {}", .0.rows(), .0.columns(), .1)]
    Shape(Shape, String),
    #[error("no game reaches this board: {0}")]
    Unreachable(#[from] Unreachable),
    #[error("the mark is {}, but by the discs player {mover} is to move", quoted(.mark))]
    Mark { mark: String, mover: usize },
    #[error("{} is not a score, which is a whole number from -{highest} to {highest}", quoted(.text))]
    Score { text: String, highest: i32 },
    #[error("{} is not win, draw or loss", quoted(.0))]
    Outcome(String),
    #[error("{} is not a list of {columns} scores", quoted(.text))]
    Scores { text: String, columns: usize },
    #[error("{} is not a list of best moves, which are 1 to {columns}, or 0 to {} with --from-zero", quoted(.text), .columns - 1)]
    BestMoves { text: String, columns: usize },
    #[error("{0}")]
    Json(String),
    #[error("{}: the game is over, so there is no move to make", quoted(.0))]
    Finished(String),
}

/// `moves` as a list writes them, with [`EMPTY_BOARD`] in place of an empty string.
pub(crate) fn spelt(moves: String) -> String {
    if moves.is_empty() { EMPTY_BOARD.to_owned() } else { moves }
}

impl Entry {
    /// The position that `moves` leads to, in Parlour's own notation.
    pub(crate) fn new(shape: Shape, moves: &str) -> Result<Entry, Fault> {
        let moves = spelt(moves.to_owned());
        let played = if moves == EMPTY_BOARD { "" } else { &moves };
        let state = match shape {
            // The fixed geometry is quicker, which counts where the book has the answers.
            Shape::CLASSIC => notation::parse(Classic, played).map(|state| state.cast()),
            _ => notation::parse(shape, played),
        };
        match state.map(Box::new) {
            Ok(state) => Ok(Entry { moves, state, expected: Expected::default() }),
            Err(cause) => Err(Fault::Moves { moves, cause }),
        }
    }

    /// A game as people type it: its moves, together or apart, or a solver's link.
    pub(crate) fn from_game(text: &str, spelling: Spelling) -> Result<Entry, Fault> {
        match moves_of_link(text) {
            Some(moves) => Entry::new(spelling.shape, moves),
            None => {
                let moves =
                    spelling.joined(&words(text)).map_err(|it| Fault::NotOneMove(it.into()))?;
                Entry::from_moves(&moves, spelling)
            }
        }
    }

    /// The position in a cell: moves, a solver's link, or a board.
    pub(super) fn from_cell(cell: &str, spelling: Spelling) -> Result<Entry, Fault> {
        let shape = spelling.shape;
        if let Some(moves) = moves_of_link(cell) {
            return Entry::new(shape, moves);
        }
        let is_apart = cell.contains(is_gap) && cell != EMPTY_BOARD;
        if !is_apart && cell.len() != shape.cells() {
            return Entry::from_moves(cell, spelling);
        }
        check_rows(cell, shape)?;
        let words = if is_apart { words(cell) } else { cell.split_inclusive(|_| true).collect() };
        let moves =
            Entry::from_moves(&spelling.symbols(&words).unwrap_or(cell.to_owned()), spelling);
        if !words.iter().all(|it| grid::is_symbol(it)) {
            return moves;
        }
        if words.len() == shape.cells() {
            let board = Entry::from_grid(shape, words.iter().copied(), Order::of(words.clone()));
            // On a board of up to three columns, the moves of a whole game look like its cells.
            return match (board, moves) {
                (Ok(board), Ok(moves)) if board.state.board() != moves.state.board() => {
                    Err(Fault::MovesOrCells(cell.to_owned()))
                }
                (board, moves) => moves.or(board),
            };
        }
        // Read as moves, these symbols would overfill three columns, so it is a wrong-sized board.
        match words.len() > 3 * shape.rows() {
            true => Err(Fault::Shape(shape, format!("{} cells", words.len()))),
            false => moves,
        }
    }

    pub(super) fn from_moves(moves: &str, spelling: Spelling) -> Result<Entry, Fault> {
        let (written, shape, columns) =
            (|| moves.to_owned(), spelling.shape, spelling.shape.columns());
        let is_square = |pair: &[u8]| match *pair {
            [file @ (b'a'..=b'i' | b'A'..=b'I'), rank @ b'0'..=b'9'] => {
                Column::from_char(file.into(), columns).is_some()
                    && usize::from(rank - b'0') <= shape.rows()
            }
            _ => false,
        };
        if !moves.is_empty() && moves.as_bytes().chunks(2).all(is_square) {
            return Err(Fault::Squares(written()));
        }
        // pandas writes a column with a gap in it as floats, which hold 15 digits for certain.
        let moves = moves.strip_suffix(".0").filter(|it| it.len() <= 15).unwrap_or(moves);
        let counted_from_one = match spelling.from_zero && !notation::has_exponent(moves) {
            true if moves.contains(|it: char| it.to_digit(10) == Some(columns as u32)) => {
                return Err(Fault::CountsFromOne { moves: written(), columns });
            }
            true => &moves.chars().map(|it| spelling.counted_from_one(it)).collect::<String>(),
            false => moves,
        };
        Entry::new(shape, counted_from_one).map_err(|fault| match fault {
            Fault::Moves { cause: NotationError::CountsFromZero { .. }, .. } => {
                Fault::CountsFromZero(written())
            }
            Fault::Moves { cause, .. } => Fault::Moves { moves: written(), cause },
            fault => fault,
        })
    }

    pub(super) fn from_grid<'a>(
        shape: Shape,
        cells: impl IntoIterator<Item = &'a str>,
        order: Order,
    ) -> Result<Entry, Fault> {
        let discs =
            grid::discs(shape, cells, order).map_err(|cell| Fault::Cell(cell.to_owned()))?;
        Ok(Entry::from(grid::reach(shape, discs)?))
    }
}

impl From<State<Shape>> for Entry {
    fn from(state: State<Shape>) -> Entry {
        Entry {
            moves: spelt(notation::digits(state.moves())),
            state: Box::new(state),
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
    character.is_whitespace()
        || matches!(character, ',' | ';' | '|' | '-' | '[' | ']' | '(' | ')' | '"' | '\'')
}

/// Checks the row widths of a nested list: a transposed board has the right number of cells too.
fn check_rows(cell: &str, shape: Shape) -> Result<(), Fault> {
    let rows = serde_json::from_str::<Vec<Vec<Value>>>(cell).unwrap_or_default();
    match rows.iter().map(Vec::len).find(|&width| width != shape.columns()) {
        Some(width) => Err(Fault::Shape(shape, format!("a row of {width}"))),
        None => Ok(()),
    }
}

/// The moves after `?pos=`, as Pascal Pons's solver puts them in its address.
fn moves_of_link(cell: &str) -> Option<&str> {
    let (_, query) = cell.split_once('?')?;
    query.split(['&', '#']).find_map(|parameter| parameter.strip_prefix("pos="))
}
