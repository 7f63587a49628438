//! Which cells of a list's rows hold the position. This is decided once, from the first rows.

use itertools::Itertools;

use super::answers::Answers;
use super::cells::{Row, cell};
use super::entry::{Entry, Fault};
use super::field::{Field, is_spaced, may_be_scores};
use super::grid::{self, Order};
use super::header::{Header, SINGLE_MOVE_NAME, is_position, is_position_key};
use super::options::{Options, Purpose};
use super::spelling::Spelling;
use crate::error::{Error, Result};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Board, Geometry};
use crate::text::quoted;

/// Beside one of these, a column of single moves is a game's log.
const PLY_NAMES: [&str; 5] = ["ply", "turn", "step", "move_number", "move_no"];
/// Digits under a name with one of these words number the games or the rows.
const ID_WORDS: [&str; 7] = ["id", "game", "episode", "index", "row", "number", "no"];
const MOST_NAMES_SHOWN: usize = 5;

pub(super) struct Layout {
    field: Field,
    answers: Answers,
    /// Kaggle's name for the player to move.
    mark: Option<usize>,
    spelling: Spelling,
    /// What was taken for what, unless the rows are bare moves.
    pub(super) note: Option<String>,
}

/// The evidence for a layout. A list without a header has an empty one.
struct Sample<'a> {
    header: &'a Header,
    rows: &'a [&'a Row],
    spelling: Spelling,
}

impl Layout {
    /// The layout of `rows`, of which there is at least one, or why they have no single reading.
    pub(super) fn recognise(header: &Header, rows: &[&Row], options: &Options) -> Result<Layout> {
        let sample = Sample { header, rows, spelling: options.spelling };
        let field = match &options.column {
            Some(column) => sample.chosen(column)?,
            None if header.len() == 0 => {
                sample.check_unambiguous(sample.unnamed()?, options.purpose)?
            }
            None => sample.check_unambiguous(sample.named()?, options.purpose)?,
        };
        let answers = match options.purpose {
            Purpose::Openings => Answers::default(),
            _ => sample.answers(&field)?,
        };
        let note = sample.describe(&field, &answers, options.purpose);
        let mark = header.columns(|key| key == "mark").next();
        Ok(Layout { field, answers, mark, spelling: options.spelling, note })
    }

    pub(super) fn entry(&self, row: &Row) -> Result<Entry, Fault> {
        let entry = self.field.read(row, self.spelling)?;
        let board = entry.state.board();
        self.check_mark(row, board)?;
        Ok(Entry { expected: self.answers.read(row, board, self.spelling)?, ..entry })
    }

    fn check_mark(&self, row: &Row, board: &Board<Shape>) -> Result<(), Fault> {
        let mover = board.to_move().number();
        match self.mark.and_then(|column| cell(row, column)) {
            Some(mark @ ("1" | "2")) if !board.is_over() && mark != mover.to_string() => {
                Err(Fault::Mark { mark: mark.to_owned(), mover })
            }
            _ => Ok(()),
        }
    }
}

impl Sample<'_> {
    fn shape(&self) -> Shape {
        self.spelling.shape
    }

    /// The position that is in the column `name`, or that starts there.
    fn chosen(&self, name: &str) -> Result<Field> {
        let width = self.rows.iter().map(|row| row.len()).max().unwrap_or_default();
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < width);
        let column = self.header.named(name).or_else(numbered).ok_or_else(|| {
            let names = match self.header.len() {
                0 => String::new(),
                all => format!(", or one of {}", self.labels(0..all)),
            };
            Error::failed(format!("there is no column {}", quoted(name)))
                .suggest(format!("give --column a number from 1 to {width}{names}"))
        })?;
        let spread = self.spread().into_iter().find(|it| it.columns().contains(&column));
        let unnamed = || self.move_per_cell(column).filter(|_| self.header.len() == 0);
        Ok(spread
            .or_else(|| self.grid_from(column))
            .or_else(unnamed)
            .unwrap_or(Field::Cell(column)))
    }

    fn unnamed(&self) -> Result<Field> {
        let shape = self.shape();
        let ends_otherwise = |row: &&Row| {
            row.split_last().is_some_and(|(last, moves)| {
                is_spaced(moves, shape) && self.spelling.symbol(last).is_none() && !last.is_empty()
            }) && !may_be_scores(row, shape)
        };
        let moves = self.move_per_cell(0);
        let are_moves = moves.as_ref().is_some_and(|it| self.boards(it).all(|it| it.is_some()));
        let could_be = |other| {
            let reason = format!("each row could be the moves of a position, or {other}");
            Err(Error::failed(reason)
                .suggest("give the columns names, or write moves with no gaps"))
        };
        // A tiny board has too few cells to be told from a position followed by its answers.
        let grid = if shape.cells() > shape.columns() + 2 { self.unnamed_grid()? } else { None };
        if let Some(grid) = grid {
            if are_moves { could_be("the cells of a board") } else { Ok(grid) }
        } else if self.rows.iter().any(ends_otherwise) {
            Err(Error::failed(
                "the rows seem to be moves set apart, with something else after them, so it is \
                 unclear where the moves end",
            )
            .suggest("write them with nothing between them, or say with --column which one cell holds them"))
        } else if self.rows.iter().all(|row| may_be_scores(row, shape)) {
            if are_moves {
                could_be("a move and the scores of its replies")
            } else {
                Ok(Field::FirstCell)
            }
        } else {
            Ok(moves.unwrap_or(Field::FirstCell))
        }
    }

    fn named(&self) -> Result<Field> {
        let cells = self.header.columns(is_position_key).map(Field::Cell);
        let (mut candidates, single): (Vec<_>, Vec<_>) =
            cells.chain(self.spread()).partition(|it| !self.is_single_move(it));
        // Columns with a position's name may hold labels, row numbers or openings: skip those.
        narrow(&mut candidates, |it| self.boards(it).any(|board| board.is_some()));
        narrow(&mut candidates, |it| !self.counts_rows(it));
        narrow(&mut candidates, |it| self.header.key(it.columns()[0]) != "opening");
        if candidates.is_empty() {
            return match self.unnamed_grid()? {
                Some(grid) => Ok(grid),
                None => self.without_known_name(single.first()),
            };
        }
        // Moves say more than a board, so they are preferred where both are of the same positions.
        candidates.sort_by_key(|it| {
            self.is_board(it) || self.header.key(it.columns()[0]) == SINGLE_MOVE_NAME
        });
        let (first, others) = (&candidates[0], &candidates[1..]);
        let differs = |other: &&Field| {
            self.boards(first)
                .zip(self.boards(other))
                .any(|(a, b)| a.zip(b).is_some_and(|(a, b)| a != b))
        };
        match others.iter().find(differs) {
            None => Ok(first.clone()),
            Some(other) => Err(Error::failed(format!(
                "{} and {} hold different positions",
                self.label(first.columns()),
                self.label(other.columns())
            ))
            .suggest("choose one with --column")),
        }
    }

    /// `field`, unless another column could as well hold the positions: a row's number, or a
    /// single move, is a position too.
    fn check_unambiguous(&self, field: Field, purpose: Purpose) -> Result<Field> {
        let (&[taken], is_long) = (field.columns(), self.has_long(field.columns()[0])) else {
            return Ok(field);
        };
        let is_rival = |&column: &usize| {
            let positions = self.boards(&Field::Cell(column)).flatten().count();
            let is_as_likely = match (self.header.len(), column) {
                (1.., _) => self.counts_rows(&field) && self.has_long(column),
                // The second column is usually a score, which also parses as a move or two.
                (0, 1) => self.has_long(column) || !is_long && purpose == Purpose::Openings,
                (0, _) => self.has_long(column) && !is_long,
            };
            column != taken && 2 * positions > self.rows.len() && is_as_likely
        };
        let Some(rival) = (0..self.rows[0].len()).find(is_rival) else { return Ok(field) };
        let [taken, rival] = [taken, rival].map(|column| self.header.label(column));
        Err(Error::failed(format!("{taken} and {rival} could each hold the positions")).suggest(
            "choose one with --column, or write a position on each line, with no gap in it",
        ))
    }

    /// The first column, if it can hardly be anything but positions.
    fn without_known_name(&self, single_move: Option<&Field>) -> Result<Field> {
        let is_id = |word| ID_WORDS.contains(&word);
        let is_of_games =
            self.header.key(0).split('_').any(is_id) || self.header.has_any(&PLY_NAMES);
        match single_move {
            Some(column) => Err(Error::failed(format!(
                "{} holds one move in each row, as the log of a game does",
                self.label(column.columns())
            ))
            .suggest(
                "give each row its whole position, or name the column of positions with --column",
            )),
            None if self.rows.iter().all(|row| is_position(&row[0], self.shape()))
                && !is_of_games
                && self.has_long(0)
                && !(1..self.header.len()).any(|column| self.has_long(column)) =>
            {
                Ok(Field::Cell(0))
            }
            None => Err(Error::failed("no column is known to hold positions").suggest(format!(
                "name one of {} with --column",
                self.labels(0..self.header.len())
            ))),
        }
    }

    /// The positions that the header spreads over several columns.
    fn spread(&self) -> Vec<Field> {
        let series = self.header.series().into_iter().filter_map(|series| match series {
            _ if series.is_of_cells(self.shape()) => Some(self.grid(series.columns)),
            _ => series.is_of_moves().then_some(Field::MovePerCell(series.columns)),
        });
        series
            .chain(
                self.header.squares(self.shape()).map(|(cells, order)| Field::Grid(cells, order)),
            )
            .collect()
    }

    /// The cells in a row that make boards, where other numbers may stand before or after them.
    fn unnamed_grid(&self) -> Result<Option<Field>> {
        let grids = (0..self.rows[0].len()).filter_map(|start| self.grid_from(start));
        let grids = grids.max_set_by_key(|grid| self.boards(grid).flatten().count());
        grids.into_iter().at_most_one().map_err(|grids| {
            let starts = grids
                .take(MOST_NAMES_SHOWN)
                .map(|it| self.header.label(it.columns()[0]))
                .join(" or ");
            Error::failed(format!(
                "the {} cells of a board could start at {starts}",
                self.shape().cells()
            ))
            .suggest("say which with --column")
        })
    }

    fn grid_from(&self, start: usize) -> Option<Field> {
        let columns = start..start + self.shape().cells();
        let has_symbols = |row: &&&Row| {
            row.get(columns.clone()).is_some_and(|cells| cells.iter().all(|it| grid::is_symbol(it)))
        };
        let is_grid = 2 * self.rows.iter().filter(has_symbols).count() >= self.rows.len();
        is_grid.then(|| self.grid(columns.collect()))
    }

    fn grid(&self, columns: Vec<usize>) -> Field {
        let cells = self.rows.iter().flat_map(|row| columns.iter().filter_map(|&it| cell(row, it)));
        let order = Order::of(cells);
        Field::Grid(columns, order)
    }

    fn move_per_cell(&self, start: usize) -> Option<Field> {
        let rests = || self.rows.iter().map(|row| row.get(start..).unwrap_or_default());
        let fits = |rest: &[String]| {
            rest.len() == 1
                || rest.iter().all(|it| it.is_empty() || self.spelling.symbol(it).is_some())
        };
        let columns = (start..=start + self.shape().cells()).collect();
        (rests().any(|it| is_spaced(it, self.shape())) && rests().all(fits))
            .then_some(Field::MovePerCell(columns))
    }

    fn boards(&self, field: &Field) -> impl Iterator<Item = Option<Board<Shape>>> {
        self.rows.iter().map(|row| Some(*field.read(row, self.spelling).ok()?.state.board()))
    }

    /// Whether `column` has a position of more moves than a score has digits.
    fn has_long(&self, column: usize) -> bool {
        self.boards(&Field::Cell(column)).flatten().any(|board| board.plies() > 2)
    }

    fn is_board(&self, field: &Field) -> bool {
        matches!(field, Field::Grid(..)) || self.header.key(field.columns()[0]) == "board"
    }

    fn is_single_move(&self, field: &Field) -> bool {
        let &Field::Cell(column) = field else { return false };
        let is_move = |text: &str| {
            let text = text.trim_end_matches(".0").trim_start_matches('-');
            text.is_empty() || self.spelling.symbol(text).is_some()
        };
        (self.header.key(column) == SINGLE_MOVE_NAME || self.header.has_any(&PLY_NAMES))
            && self.rows.iter().all(|row| cell(row, column).is_none_or(is_move))
            && self.rows.iter().any(|row| cell(row, column) != Some("-"))
    }

    fn counts_rows(&self, field: &Field) -> bool {
        let numbers = || self.rows.iter().map(|row| cell(row, field.columns()[0])?.parse().ok());
        let counts_from = |first: usize| numbers().zip(first..).all(|(it, due)| it == Some(due));
        matches!(field, Field::Cell(_)) && self.rows.len() > 1 && (counts_from(0) || counts_from(1))
    }

    fn answers(&self, field: &Field) -> Result<Answers> {
        let next = field.columns().iter().max().map_or(0, |last| last + 1);
        Ok(match field {
            Field::Grid(_, order) => {
                let answers = Answers::named(self.header, self.rows[0], self.shape())?;
                answers.after_board(next, self.rows[0], *order == Order::Uci)
            }
            _ if self.header.len() > 1 => Answers::named(self.header, self.rows[0], self.shape())?,
            Field::MovePerCell(_) => Answers::default(),
            _ => Answers::unnamed(next),
        })
    }

    fn describe(&self, field: &Field, answers: &Answers, purpose: Purpose) -> Option<String> {
        let mut roles = answers.roles(self.rows, self.shape());
        let is_unchecked = roles.is_empty() && purpose != Purpose::Openings;
        let role = match field {
            Field::Grid(_, Order::Kaggle) => "the board, row by row from the top",
            Field::Grid(_, Order::Uci) => "the board, column by column from the bottom",
            Field::MovePerCell(_) => "the moves of one position",
            _ => "the position",
        };
        let width =
            self.rows.iter().filter_map(|row| row.iter().rposition(|it| !it.is_empty())).max()? + 1;
        let columns = field.columns().iter().copied().filter(|&it| it < width).collect();
        roles.insert(0, (columns, role));
        let unused =
            (0..width).filter(|it| !roles.iter().any(|role| role.0.contains(it))).collect_vec();

        let taken =
            roles.iter().map(|(columns, role)| format!("{} for {role}", self.label(columns)));
        let mut note = format!("taking {}", taken.format(", "));
        if !unused.is_empty() {
            note += &format!("; leaving out {}", self.labels(unused.iter().copied()));
            note += if is_unchecked { "; no score is checked" } else { "" };
        }
        (width > 1).then_some(note)
    }

    fn label(&self, columns: &[usize]) -> String {
        match *columns {
            [first, .., last] => {
                format!("{} to {}", self.header.label(first), self.header.label(last))
            }
            _ => self.labels(columns.iter().copied()),
        }
    }

    fn labels(&self, columns: impl ExactSizeIterator<Item = usize>) -> String {
        let more = match columns.len().saturating_sub(MOST_NAMES_SHOWN) {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        columns.take(MOST_NAMES_SHOWN).map(|it| self.header.label(it)).join(", ") + &more
    }
}

/// Keeps the `candidates` that `fit`, unless none does.
fn narrow(candidates: &mut Vec<Field>, fit: impl Fn(&Field) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&fit) {
        candidates.retain(fit);
    }
}
