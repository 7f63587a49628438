//! The answers that a list gives for a position, held against the solver's.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Board, Column, Score};
use crate::text::either;

/// The score of each column, with none for a full one.
pub(super) type ColumnScores = Vec<Option<Score>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expected {
    pub(super) score: Option<Score>,
    pub(super) columns: Option<ColumnScores>,
    /// How the side to move fares: `Greater` is a win.
    pub(super) outcome: Option<Ordering>,
    /// Some or all of the best moves.
    pub(super) best: Vec<Column>,
    /// Whether the scores stand under a name such as `value`, which need not mean an exact score.
    pub(super) is_value: bool,
}

/// What the solver found for a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution {
    pub(crate) score: Score,
    /// These are found only if they are asked for.
    pub(crate) columns: Option<ColumnScores>,
    /// These are found only if they are asked for, or there are some to check.
    pub(crate) best: Option<Vec<Column>>,
}

/// How a list's answer differs from the solver's, in words that follow the position.
pub(super) enum Difference {
    /// The list has 1 for a quicker win or -1 for a quicker loss, and may mean only the outcome.
    InSize(String),
    Wrong(String),
}

impl Solution {
    /// Solves as much as it takes to check what is `expected`, and each column if `all_moves`.
    pub(crate) fn find(
        mut query: Query<'_>,
        board: &Board<Shape>,
        expected: &Expected,
        all_moves: bool,
    ) -> Result<Solution, Cancelled> {
        let moves = if all_moves { query.solve_moves(board)? } else { Vec::new() };
        let (score, best) = match moves.iter().map(|&(_, score)| score).max() {
            Some(top) => {
                (top, Some(moves.iter().filter(|it| it.1 == top).map(|it| it.0).collect()))
            }
            None if expected.best.is_empty() => (query.solve(board)?, None),
            None => query.best_moves(board).map(|(score, best)| (score, Some(best)))?,
        };
        let score_of = |index| moves.iter().find(|it| it.0.index() == index).map(|it| it.1);
        let columns = all_moves.then(|| (0..board.shape().columns()).map(score_of).collect());
        Ok(Solution { score, columns, best })
    }
}

impl Expected {
    pub(super) fn is_empty(&self) -> bool {
        self.scores().next().is_none() && self.outcome.is_none() && self.best.is_empty()
    }

    pub(super) fn scores(&self) -> impl Iterator<Item = Score> {
        self.score.into_iter().chain(self.columns.iter().flatten().flatten().copied())
    }

    /// The first answer that is wrong, or failing that, the first that is off only in size.
    pub(super) fn difference(&self, solution: &Solution) -> Option<Difference> {
        let best_column = self.columns.iter().flatten().flatten().copied().max();
        let overall = [self.score, best_column].into_iter().flatten();
        let overall =
            overall.filter_map(|expected| compare(Some(solution.score), Some(expected), None));
        let columns = solution.columns.iter().flatten().zip(self.columns.iter().flatten());
        let columns = columns.enumerate().filter_map(|(index, (&actual, &expected))| {
            compare(actual, expected, Some(Column::from_index(index)))
        });
        let others = [self.wrong_outcome(solution), self.wrong_move(solution)];
        let differences =
            overall.chain(columns).chain(others.into_iter().flatten().map(Difference::Wrong));
        differences.find_or_first(|it| matches!(it, Difference::Wrong(_)))
    }

    fn wrong_outcome(&self, solution: &Solution) -> Option<String> {
        let actual = solution.score.value().cmp(&0);
        let expected = self.outcome.filter(|&expected| expected != actual)?;
        let [actual, expected] = [actual, expected].map(|outcome| match outcome {
            Ordering::Greater => "win",
            Ordering::Equal => "draw",
            Ordering::Less => "loss",
        });
        Some(format!("is a {actual} for the side to move, but a {expected} was expected"))
    }

    fn wrong_move(&self, solution: &Solution) -> Option<String> {
        let best = solution.best.as_ref().filter(|best| !best.is_empty())?;
        let expected = self.best.iter().find(|column| !best.contains(column))?.number();
        let best = either(best.iter().map(|column| column.number()));
        Some(format!("is best played in column {best}, but column {expected} was expected"))
    }
}

fn compare(
    actual: Option<Score>,
    expected: Option<Score>,
    column: Option<Column>,
) -> Option<Difference> {
    if actual == expected {
        return None;
    }
    let is_sign = actual.map(|it| it.value().signum()) == expected.map(Score::value);
    let [actual, expected] =
        [actual, expected].map(|it| it.map_or("-".to_owned(), |score| score.to_string()));
    let column = column.map(|it| format!(" in column {}", it.number())).unwrap_or_default();
    let words = format!("scores {actual}{column}, but {expected} was expected");
    Some(if is_sign { Difference::InSize(words) } else { Difference::Wrong(words) })
}
