//! Which cells of a row hold answers to check, and how they are written.

use std::cmp::Ordering;

use itertools::Itertools;

use super::cells::{Row, cell};
use super::entry::{Fault, words};
use super::expected::{ColumnScores, Expected};
use super::header::{Header, SCORE_NAMES};
use super::spelling::Spelling;
use crate::error::{Error, Result};
use crate::game::Seat;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Board, Column, Score};

/// If a header has one of these, its `result` is a played game's, and not that of perfect play.
const GAME_LOG_NAMES: [&str; 5] = ["game", "game_id", "winner", "player", "seat"];
const OUTCOME_NAMES: [&str; 4] = ["result", "outcome", "class", "label"];
const BEST_MOVE_NAMES: [&str; 5] =
    ["best_move", "best_moves", "bestmove", "optimal_move", "optimal_moves"];

/// Solvers mark a full column with -1000, -99 or 100, which no score comes near.
const LEAST_FULL_COLUMN_MARK: f64 = 99.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Answers {
    score: Option<usize>,
    /// A cell for each column, or one that holds a list.
    columns: Vec<usize>,
    outcome: Option<usize>,
    best: Option<usize>,
    /// Whether the cells have no names, so that each row's length tells what they are.
    is_unnamed: bool,
    is_value: bool,
    /// The UCI data set gives the outcome for the first player, whoever is to move.
    is_for_first_player: bool,
}

impl Answers {
    /// A score at `start`, or one for each column from there on, or both.
    pub(super) fn unnamed(start: usize) -> Answers {
        Answers { score: Some(start), is_unnamed: true, ..Answers::default() }
    }

    /// The answers that `header` names, as the `first` row bears out.
    pub(super) fn named(header: &Header, first: &Row, shape: Shape) -> Result<Answers> {
        let is_list = |&column: &usize| cell(first, column).is_some_and(|it| it.starts_with('['));
        let is_score = |key: &str| SCORE_NAMES.iter().any(|name| key.contains(name));
        let series = header.series().into_iter().filter(|it| it.columns.len() > 1).collect_vec();

        let listed = header.columns(|key| is_score(key) || key == "columns").filter(is_list);
        let spread = series.iter().filter(|it| it.columns.len() == shape.columns());
        let spread = spread.filter(|it| is_score(&it.stem) || it.stem == "column");
        let lists = listed.map(|column| vec![column]).chain(spread.map(|it| it.columns.clone()));
        let columns = lists.at_most_one().map_err(|lists| rivals(header, lists.map(|it| it[0])))?;

        // Columns such as `move_score` and `score_rate` do not hold the position's score.
        let is_of_position =
            |key: &str| (key.contains("best") || !key.contains("move")) && !key.ends_with("_rate");
        let scores = header.columns(|key| is_score(key) && is_of_position(key));
        let scores =
            scores.filter(|it| !is_list(it) && !series.iter().any(|all| all.columns.contains(it)));
        let rank = |key: &str| (key != "score", !key.contains("expected"));
        let scores = scores.min_set_by_key(|&column| rank(header.key(column)));
        let score = scores.into_iter().at_most_one().map_err(|all| rivals(header, all))?;

        let outcomes = header.columns(|key| OUTCOME_NAMES.contains(&key));
        let named = score.or(columns.as_ref().map(|columns| columns[0]));
        Ok(Answers {
            score,
            columns: columns.unwrap_or_default(),
            outcome: outcomes
                .filter(|_| !header.has_any(&GAME_LOG_NAMES))
                .find(|&it| has_outcome(first, it)),
            best: header.columns(|key| BEST_MOVE_NAMES.contains(&key)).next(),
            is_value: named.is_some_and(|column| header.key(column).contains("value")),
            ..Answers::default()
        })
    }

    /// These answers, for a board whose cells end before `next`.
    pub(super) fn after_board(self, next: usize, first: &Row, is_uci: bool) -> Answers {
        let following = Some(next).filter(|&it| is_uci && has_outcome(first, it));
        Answers { outcome: self.outcome.or(following), is_for_first_player: is_uci, ..self }
    }

    /// The columns that hold answers, each with what it is taken for.
    pub(super) fn roles(&self, rows: &[&Row], shape: Shape) -> Vec<(Vec<usize>, &'static str)> {
        let longest = rows.iter().max_by_key(|row| row.len());
        let named = longest.map_or_else(|| self.clone(), |row| self.in_row(row, shape));
        let is_used = |column: &usize| {
            !self.is_unnamed || rows.iter().any(|row| cell(row, *column).is_some())
        };
        let outcome = match self.is_for_first_player {
            true => "the first player's outcome",
            false => "the outcome for the side to move",
        };
        let is_words = named.score.is_some_and(|it| has_outcome(rows[0], it));
        let roles = [
            (
                Vec::from_iter(named.score.filter(is_used)),
                if is_words { outcome } else { "the score" },
            ),
            (named.columns, "the score of each move"),
            (Vec::from_iter(self.outcome), outcome),
            (Vec::from_iter(self.best), "best moves"),
        ];
        roles.into_iter().filter(|(columns, _)| !columns.is_empty()).collect()
    }

    pub(super) fn read(
        &self,
        row: &Row,
        board: &Board<Shape>,
        spelling: Spelling,
    ) -> Result<Expected, Fault> {
        let shape = spelling.shape;
        let Answers { score, columns, outcome, best, is_value, .. } = self.in_row(row, shape);
        let filled = |column: Option<usize>| cell(row, column?).filter(|&it| it != "-");
        let mut expected = Expected { is_value, ..Expected::default() };
        if let Some(text) = filled(score) {
            match parse_outcome(text) {
                Some(outcome) => expected.outcome = Some(outcome),
                None => expected.score = Some(read_score(text, shape)?),
            }
        }
        if let Some(text) = filled(outcome) {
            expected.outcome =
                Some(parse_outcome(text).ok_or_else(|| Fault::Outcome(text.to_owned()))?);
        }
        if self.is_for_first_player && board.to_move() != Seat::FIRST {
            expected.outcome = expected.outcome.map(Ordering::reverse);
        }
        let scores = match columns[..] {
            [] => None,
            [list] => filled(Some(list)).map(|text| read_list(text, shape)).transpose()?,
            _ => Some(read_columns(
                columns.iter().map(|&it| cell(row, it).unwrap_or_default()),
                shape,
            )?),
        };
        expected.columns = scores.filter(|scores| scores.iter().any(Option::is_some));
        expected.best = filled(best).map_or(Ok(Vec::new()), |text| read_moves(text, spelling))?;
        Ok(expected)
    }

    /// The answer columns of `row`. Unnamed ones depend on the row's length, and named ones do not.
    fn in_row(&self, row: &Row, shape: Shape) -> Answers {
        let Some(start) = self.score.filter(|_| self.is_unnamed) else { return self.clone() };
        let from = |first: usize| read_columns(row[first..].iter().map(String::as_str), shape).ok();
        let width = shape.columns();
        let best = |scores: ColumnScores| scores.into_iter().flatten().max();
        let (score, first) = match row.len().saturating_sub(start) {
            cells if cells == width && !row.contains(&String::new()) && from(start).is_some() => {
                (None, start)
            }
            cells
                if cells == width + 1
                    && from(start + 1)
                        .is_some_and(|it| best(it) == parse_score(&row[start], shape)) =>
            {
                (self.score, start + 1)
            }
            _ => return self.clone(),
        };
        Answers { score, columns: (first..first + width).collect(), ..self.clone() }
    }
}

fn rivals(header: &Header, columns: impl Iterator<Item = usize>) -> Error {
    let names = columns.map(|column| header.label(column)).join(" and ");
    Error::failed(format!(
        "{names} could each hold the scores to check; keep one, or name it 'score'"
    ))
}

fn has_outcome(row: &Row, column: usize) -> bool {
    cell(row, column).and_then(parse_outcome).is_some()
}

fn parse_outcome(text: &str) -> Option<Ordering> {
    let is_any = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let words = [
        (["win", "wins", "won"], Ordering::Greater),
        (["draw", "drawn", "tie"], Ordering::Equal),
        (["loss", "lose", "lost"], Ordering::Less),
    ];
    words.into_iter().find_map(|(words, outcome)| is_any(words).then_some(outcome))
}

fn read_score(text: &str, shape: Shape) -> Result<Score, Fault> {
    let fault = || Fault::Score { text: text.to_owned(), highest: Score::highest(shape) };
    parse_score(text, shape).ok_or_else(fault)
}

pub(super) fn parse_score(text: &str, shape: Shape) -> Option<Score> {
    Score::checked(shape, parse_number(text).filter(|value| value.fract() == 0.0)? as i32)
}

/// Takes `+2`, `2.0`, `2,0` and a typeset minus too.
fn parse_number(text: &str) -> Option<f64> {
    text.replace(['−', '–'], "-").replace(',', ".").parse().ok()
}

fn read_list(text: &str, shape: Shape) -> Result<ColumnScores, Fault> {
    match words(text) {
        scores if scores.len() == shape.columns() => read_columns(scores.into_iter(), shape),
        _ => Err(Fault::Scores { text: text.to_owned(), columns: shape.columns() }),
    }
}

fn read_columns<'a>(
    cells: impl Iterator<Item = &'a str>,
    shape: Shape,
) -> Result<ColumnScores, Fault> {
    let is_full = |text: &str| {
        ["", "-", "null", "None"].contains(&text)
            || parse_number(text)
                .is_some_and(|it| it.is_nan() || it.abs() >= LEAST_FULL_COLUMN_MARK)
    };
    cells.map(|text| (!is_full(text)).then(|| read_score(text, shape)).transpose()).collect()
}

fn read_moves(text: &str, spelling: Spelling) -> Result<Vec<Column>, Fault> {
    let (words, columns) = (words(text.trim_end_matches(".0")), spelling.shape.columns());
    let fault = || Fault::BestMoves { text: text.to_owned(), columns };
    let moves =
        spelling.symbols(&words).or_else(|| spelling.joined(&words).ok()).ok_or_else(fault)?;
    let moves = moves.chars().map(|it| Column::from_char(spelling.counted_from_one(it), columns));
    moves.collect::<Option<_>>().ok_or_else(fault)
}
