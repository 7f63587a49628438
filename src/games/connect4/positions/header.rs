//! The names of a list's columns.

use itertools::Itertools;

use super::cells::Line;
use super::entry::Entry;
use super::grid::Order;
use super::spelling::Spelling;
use crate::games::connect4::Geometry;
use crate::games::connect4::shape::Shape;
use crate::text::quoted;

const POSITION_NAMES: [&str; 11] = [
    "moves",
    "position",
    "positions",
    "sequence",
    "move_sequence",
    "opening",
    "pos",
    "board",
    "link",
    "url",
    SINGLE_MOVE_NAME,
];
/// A column of this name sometimes holds whole positions, but more often a single move.
pub(super) const SINGLE_MOVE_NAME: &str = "move";
pub(super) const SCORE_NAMES: [&str; 4] = ["score", "expected", "value", "eval"];

#[derive(Clone, Debug, Default)]
pub(super) struct Header {
    names: Vec<String>,
    /// The names in lower case, with `_` between their words, and with no path of JSON keys.
    keys: Vec<String>,
}

/// Columns whose names differ only in their numbers, such as `cell_0` to `cell_41`.
pub(super) struct Series {
    /// The name without its numbers.
    pub(super) stem: String,
    /// In the order of the numbers.
    pub(super) columns: Vec<usize>,
    /// How many values the first number of a name takes.
    leading_values: usize,
}

impl Header {
    pub(super) fn new(names: &[String]) -> Header {
        Header { names: names.to_vec(), keys: names.iter().map(|name| key(name)).collect() }
    }

    /// The header that `line` is, if it names a column of positions: the `chosen` one, or any.
    pub(super) fn find(line: &Line, chosen: Option<&str>, shape: Shape) -> Option<Header> {
        let (cells, many) = (&line.cells, many_cells(shape));
        // A row such as `4453,-2,opening` is data, although `opening` is a known column name.
        let is_number = |cell: &String| cell.parse::<f64>().is_ok();
        if cells.len() < many && cells.iter().any(is_number)
            || is_position(&cells[0], shape) && cells.len() < many
        {
            return None;
        }
        // A long line with few distinct cells is a board, not a header.
        if cells.len() >= many && cells.iter().take(many).unique().count() < many / 2 {
            return None;
        }
        let header = Header::new(cells);
        let is_chosen = chosen.is_some_and(|name| header.named(name).is_some());
        // A title such as `My positions` is not a header, although it has a known column name.
        let is_sentence = line.separator.is_none()
            && header.keys.iter().any(|key| !is_position_key(key))
            && !header.keys.iter().any(|key| SCORE_NAMES.iter().any(|it| key.contains(it)));
        let has_positions = header.keys.iter().any(|key| is_position_key(key));
        (is_chosen || has_positions && !is_sentence || cells.len() >= many).then_some(header)
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    /// The place of the column `name`, which is added if it is new.
    pub(super) fn place(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.keys.push(key(name));
            self.len() - 1
        })
    }

    /// The column that the user means by `name`.
    pub(super) fn named(&self, name: &str) -> Option<usize> {
        let (exact, wanted) = (self.names.iter().position(|it| it == name), key(name));
        exact.or_else(|| self.columns(|key| !key.is_empty() && key == wanted).exactly_one().ok())
    }

    /// The columns whose keys are `wanted`.
    pub(super) fn columns(&self, wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        self.keys.iter().positions(move |key| wanted(key))
    }

    pub(super) fn has_any(&self, keys: &[&str]) -> bool {
        self.keys.iter().any(|key| keys.contains(&key.as_str()))
    }

    pub(super) fn key(&self, column: usize) -> &str {
        self.keys.get(column).map_or("", String::as_str)
    }

    /// What a message calls `column`.
    pub(super) fn label(&self, column: usize) -> String {
        match self.names.get(column).filter(|name| !name.is_empty()) {
            Some(name) => quoted(name),
            None => format!("column {}", column + 1),
        }
    }

    pub(super) fn series(&self) -> Vec<Series> {
        let numbered = self.keys.iter().enumerate().filter_map(|(column, key)| {
            let numbers = key.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<u32>);
            let (numbers, stem) =
                (numbers.collect_vec(), key.replace(|it: char| it.is_ascii_digit(), ""));
            (!numbers.is_empty()).then_some((stem, numbers, column))
        });
        let numbered = numbered.sorted().collect_vec();
        let series = |members: &[(String, Vec<u32>, usize)]| Series {
            stem: members[0].0.trim_matches('_').to_owned(),
            columns: members.iter().map(|member| member.2).collect(),
            leading_values: members.iter().map(|member| member.1[0]).dedup().count(),
        };
        numbered.chunk_by(|a, b| a.0 == b.0).map(series).collect()
    }

    /// The columns such as `a1` to `g6`, in the UCI data set's order.
    pub(super) fn squares(&self, shape: Shape) -> Option<(Vec<usize>, Order)> {
        let squares = ('a'..).take(shape.columns()).cartesian_product(1..=shape.rows());
        let columns = squares.map(|(file, rank)| self.named(&format!("{file}{rank}")));
        Some((columns.collect::<Option<_>>()?, Order::Uci))
    }
}

impl Series {
    pub(super) fn is_of_moves(&self) -> bool {
        ["move", "moves", "m", "ply"].contains(&self.stem.as_str()) && self.columns.len() > 1
    }

    /// Whether these are a board's cells, numbered straight through, or by row and then column.
    pub(super) fn is_of_cells(&self, shape: Shape) -> bool {
        self.columns.len() == shape.cells()
            && [shape.cells(), shape.rows()].contains(&self.leading_values)
            && !self.is_of_moves()
    }
}

pub(super) fn is_position_key(key: &str) -> bool {
    POSITION_NAMES.contains(&key)
}

pub(super) fn is_position(cell: &str, shape: Shape) -> bool {
    // Common column names, which on a wide board would also parse as moves in letters.
    let is_name =
        ["id", "game", "name", "link", "opening"].iter().any(|it| it.eq_ignore_ascii_case(cell));
    let is_read = |from_zero| Entry::from_cell(cell, Spelling { shape, from_zero }).is_ok();
    !cell.is_empty() && !is_name && (is_read(false) || is_read(true))
}

/// A line of so many cells is a board or its header. Fewer could be a position and its answers.
pub(super) fn many_cells(shape: Shape) -> usize {
    shape.cells().max(Shape::CLASSIC.cells())
}

pub(super) fn key(name: &str) -> String {
    let last = name.rsplit('.').find(|part| !part.is_empty()).unwrap_or_default().to_lowercase();
    last.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).join("_")
}
