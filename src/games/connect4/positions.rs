//! Lists of positions as people save them: a position to a line, and perhaps its score.

use itertools::Itertools;

use super::bits::WIDTH;
use super::column::Column;
use super::notation::{self, NotationError};
use super::score::Score;
use super::state::State;
use crate::text::quoted;

/// How a list writes the board before the first move, since a blank line means nothing.
const EMPTY_BOARD: &str = "-";

const MOVES_HEADINGS: [&str; 6] = ["moves", "move", "position", "positions", "sequence", "opening"];
const SCORE_HEADINGS: [&str; 4] = ["score", "expected", "value", "eval"];
/// In the order of trust: where a semicolon parts the cells, a comma may be a decimal point.
const SEPARATORS: [u8; 4] = *b"\t;|,";

/// One position of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// The moves as they were written.
    pub(crate) moves: String,
    pub(crate) state: State,
    pub(crate) expected: Option<Score>,
    /// The score of each column, with none for a full one, if the list gives them.
    expected_columns: Option<[Option<Score>; WIDTH]>,
}

/// Why a line is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{}: {cause}", quoted(.moves))]
    Moves { moves: String, cause: NotationError },
    #[error("{} is not a score, which is a whole number from -18 to 18", quoted(.0))]
    Score(String),
    #[error("the cell for the moves is empty; write {EMPTY_BOARD} for the empty board")]
    NoMoves,
    #[error("these seem to be the moves of one position; write them with nothing between them")]
    MovesApart,
    #[error("this is JSON; give the moves and the score as plain text or CSV")]
    Json,
    #[error("{}: the game is over, so there is no move to grade", quoted(.0))]
    Finished(String),
}

/// What a line holds.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// Nothing, a comment, or a header that names the columns.
    Blank,
    /// Words ahead of the first position, which are taken for a title.
    Title,
    /// A header of several columns, none of which is known to hold scores.
    HeaderWithoutScore,
    Position(Result<Entry, Fault>),
}

/// Reads the lines of one list in order, and remembers what its header said.
#[derive(Debug, Default)]
pub(crate) struct Reader {
    header: Option<Header>,
    has_seen_a_position: bool,
}

#[derive(Clone, Copy, Debug)]
struct Header {
    moves: usize,
    score: Option<usize>,
    /// The places of `column_1` to `column_7`.
    columns: Option<[usize; WIDTH]>,
}

/// `moves` as a list holds them, which is never as nothing.
pub(crate) fn spelt(moves: String) -> String {
    if moves.is_empty() { EMPTY_BOARD.to_owned() } else { moves }
}

impl Entry {
    /// The position that `moves` leads to, with no score to expect.
    pub(crate) fn new(moves: &str) -> Result<Entry, Fault> {
        let moves = spelt(moves.to_owned());
        match notation::parse(if moves == EMPTY_BOARD { "" } else { &moves }) {
            Ok(state) => Ok(Entry { moves, state, expected: None, expected_columns: None }),
            Err(cause) => Err(Fault::Moves { moves, cause }),
        }
    }

    /// Without a `score`, it is that of the best column.
    fn expecting(self, score: Option<Score>, columns: Option<[Option<Score>; WIDTH]>) -> Entry {
        let best = columns.into_iter().flatten().flatten().max();
        Entry { expected: score.or(best), expected_columns: best.and(columns), ..self }
    }

    /// What is wrong with the expected score, given the `actual` one.
    pub(crate) fn contradiction(&self, actual: Score) -> Option<String> {
        let expected = self.expected.filter(|&expected| expected != actual)?;
        Some(format!("{} scores {actual}, but {expected} was expected", quoted(&self.moves)))
    }

    /// What is wrong with the expected scores of the columns, given the `actual` ones.
    pub(crate) fn contradiction_of_columns(&self, actual: &[Option<Score>]) -> Option<String> {
        let mut columns = Column::all().zip(actual.iter().zip(self.expected_columns?));
        let (column, (&actual, expected)) = columns.find(|(_, (it, expected))| *it != expected)?;
        let [actual, expected] =
            [actual, expected].map(|it| it.map_or("-".to_owned(), |score| score.to_string()));
        let (moves, column) = (quoted(&self.moves), column.number());
        Some(format!("{moves} scores {actual} in column {column}, but {expected} was expected"))
    }
}

impl Reader {
    pub(crate) fn read(&mut self, line: &str) -> Line {
        if line.trim_start().starts_with("{\"") {
            return Line::Position(Err(Fault::Json));
        }
        let cells = cells(line);
        if cells.iter().all(String::is_empty) {
            return Line::Blank;
        }
        if let Some(header) = Header::find(line, &cells) {
            self.header = Some(header);
            return if header.score.is_some() || header.columns.is_some() {
                Line::Blank
            } else {
                Line::HeaderWithoutScore
            };
        }
        if !self.has_seen_a_position && self.header.is_none() && is_title(&cells) {
            return Line::Title;
        }
        self.has_seen_a_position = true;
        Line::Position(self.entry(&cells))
    }

    fn entry(&self, cells: &[String]) -> Result<Entry, Fault> {
        let cell =
            |index: usize| cells.get(index).map(String::as_str).filter(|cell| !cell.is_empty());
        let Header { moves, score, columns } = self.header.unwrap_or(Header::ASSUMED);
        let entry = Entry::new(cell(moves).ok_or(Fault::NoMoves)?)?;
        let column_scores = |places: [usize; WIDTH]| {
            let mut scores = [None; WIDTH];
            for (score, place) in scores.iter_mut().zip(places) {
                *score = cell(place).filter(|&it| it != "-").map(read_score).transpose()?;
            }
            Ok(scores)
        };
        if self.header.is_none() {
            let is_all_moves = cells.len() == 1 + WIDTH && !cells.contains(&String::new());
            if is_all_moves && let Ok(scores) = column_scores(std::array::from_fn(|at| at + 1)) {
                return Ok(entry.expecting(None, Some(scores)));
            }
            if cell(2).is_some() && cells.iter().all(|cell| cell.len() <= 1) {
                return Err(Fault::MovesApart);
            }
        }
        let score = score.and_then(cell).map(read_score).transpose()?;
        Ok(entry.expecting(score, columns.map(column_scores).transpose()?))
    }
}

impl Header {
    const ASSUMED: Header = Header { moves: 0, score: Some(1), columns: None };

    fn find(line: &str, cells: &[String]) -> Option<Header> {
        let names: Vec<String> = cells.iter().map(|cell| cell.to_lowercase()).collect();
        let moves =
            MOVES_HEADINGS.iter().find_map(|&it| names.iter().position(|name| name == it))?;
        let score = names.iter().position(|name| SCORE_HEADINGS.iter().any(|it| name.contains(it)));
        let place =
            |it: Column| names.iter().position(|name| *name == format!("column_{}", it.number()));
        let columns = Column::all().filter_map(place).collect_array();
        // One such word makes no header of `4453,-2,opening`, nor of the title `My positions`.
        let is_data = is_position(&names[0]) || names.iter().any(|it| it.parse::<f64>().is_ok());
        let is_sentence = score.is_none() && !line.bytes().any(|it| SEPARATORS.contains(&it));
        match names.len() {
            1 => Some(Header::ASSUMED),
            _ => (!is_data && !is_sentence).then_some(Header { moves, score, columns }),
        }
    }
}

fn is_position(cell: &str) -> bool {
    !cell.is_empty() && Entry::new(cell).is_ok()
}

/// Several words, the first of which is more than a slip away from a position.
fn is_title(cells: &[String]) -> bool {
    let is_wordy = cells[0].chars().filter(|&it| it.is_alphabetic() && !is_column(it)).count() > 1;
    let has_score = matches!(cells, [_, second] if parse_score(second).is_some());
    is_wordy && !has_score && (cells.len() > 1 || cells[0].contains(' '))
}

fn is_column(character: char) -> bool {
    Column::from_char(character).is_some()
}

fn read_score(text: &str) -> Result<Score, Fault> {
    parse_score(text).ok_or_else(|| Fault::Score(text.to_owned()))
}

/// Takes `+2`, `2.0`, `2,0` and a typeset minus too.
fn parse_score(text: &str) -> Option<Score> {
    let value: f64 = text.replace(['−', '–'], "-").replace(',', ".").parse().ok()?;
    Score::checked(Some(value).filter(|value| value.fract() == 0.0)? as i32)
}

/// The cells of a line, without its comment, and without quotes or spaces round them.
fn cells(line: &str) -> Vec<String> {
    let line = without_comment(line);
    let outside_quotes = || line.split('"').step_by(2);
    let parts_cells =
        |&separator: &u8| outside_quotes().any(|it| it.contains(char::from(separator)));
    // In `4,45E+17` the comma is a decimal point.
    let is_rounded = line.split_whitespace().next().is_some_and(notation::has_exponent);
    match SEPARATORS.into_iter().find(parts_cells).filter(|&it| it != b',' || !is_rounded) {
        Some(separator) if line.contains('"') => quoted_cells(line, separator),
        Some(separator) => line.split(char::from(separator)).map(bare).collect(),
        None => line.split_whitespace().map(bare).collect(),
    }
}

fn quoted_cells(line: &str, separator: u8) -> Vec<String> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).buffer_capacity(256);
    let record = format.from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(bare).collect()
}

fn without_comment(line: &str) -> &str {
    let text = line.trim_start_matches(['\u{feff}', ' ', '\t', '"']);
    if is_comment(text) || text.starts_with("sep=") {
        return "";
    }
    let comment = line.match_indices([' ', '\t']).find(|&(at, _)| is_comment(&line[at + 1..]));
    comment.map_or(line, |(at, _)| &line[..at])
}

/// A cell that a spreadsheet failed to compute is bad data, and must not vanish as a comment.
fn is_comment(text: &str) -> bool {
    const FAILURES: [&str; 7] = ["N/A", "VALUE!", "REF!", "NUM!", "NAME?", "DIV/0!", "NULL!"];
    match text.strip_prefix('#') {
        Some(rest) => !FAILURES.iter().any(|failure| rest.starts_with(failure)),
        None => text.starts_with("//"),
    }
}

/// Spreadsheets also keep a number as text by writing `'4453` or `="4453"`.
fn bare(cell: &str) -> String {
    let is_wrapping = |it: char| it.is_whitespace() || "\"'“”‘’=\u{feff}\u{200b}".contains(it);
    cell.trim_matches(is_wrapping).to_owned()
}
