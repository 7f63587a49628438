//! The scores of one position, and the ways to write them.

use std::cmp::Ordering;

use itertools::Itertools;
use serde_json::json;

use crate::games::connect4::positions::{self, Entry};
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Board, Column, Score, notation, render};
use crate::text::counted;

pub(super) struct Answer {
    score: Score,
    /// If they were asked for, the score of each column that can be played.
    columns: Option<Vec<Option<Score>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain,
    /// With what the score means, for a terminal.
    Worded,
    Csv,
    Json,
}

impl Answer {
    pub(super) fn find(
        mut query: Query<'_>,
        board: &Board,
        all_moves: bool,
    ) -> Result<Answer, Cancelled> {
        let moves = if all_moves { query.solve_moves(board)? } else { Vec::new() };
        let score = match moves.iter().map(|&(_, score)| score).max() {
            Some(best) => best,
            None => query.solve(board)?,
        };
        let score_of = |column| moves.iter().find(|it| it.0 == column).map(|&(_, score)| score);
        Ok(Answer { score, columns: all_moves.then(|| Column::all().map(score_of).collect()) })
    }

    /// What is wrong with the scores that `entry` expects.
    pub(super) fn contradiction(&self, entry: &Entry) -> Option<String> {
        let of_columns = || entry.contradiction_of_columns(self.columns.as_ref()?);
        entry.contradiction(self.score).or_else(of_columns)
    }

    pub(super) fn csv_header(all_moves: bool) -> String {
        let columns = Column::all().filter(|_| all_moves);
        let columns: String = columns.map(|it| format!(",column_{}", it.number())).collect();
        format!("moves,score{columns}\n")
    }

    /// The answer for `entry`, without a line break.
    pub(super) fn line(&self, entry: &Entry, style: Style) -> String {
        let Answer { score, columns } = self;
        let each_column = |gap: &str, full: &str| -> String {
            let shown = |it: &Option<Score>| it.map_or(full.to_owned(), |score| score.to_string());
            columns.iter().flatten().map(|it| format!("{gap}{}", shown(it))).collect()
        };
        match style {
            Style::Plain if columns.is_some() => entry.moves.clone() + &each_column(" ", "-"),
            Style::Plain => format!("{} {score}", entry.moves),
            Style::Worded => {
                format!("{}  # {}", self.line(entry, Style::Plain), self.words(entry.state.board()))
            }
            Style::Csv => {
                let moves = positions::spelt(notation::letters(entry.state.moves()));
                format!("{moves},{score}{}", each_column(",", ""))
            }
            Style::Json => {
                let mut object = json!({ "moves": entry.moves, "score": score.value() });
                if let Some(columns) = columns {
                    object["columns"] = columns.iter().map(|it| it.map(Score::value)).collect();
                }
                object.to_string()
            }
        }
    }

    fn words(&self, board: &Board) -> String {
        if board.is_over() {
            let has_won = |seat| format!("{} has won", render::colour(seat));
            return board.winner().map_or("the game is drawn".to_owned(), has_won);
        }
        let own_moves = |plies: usize| counted(plies.div_ceil(2) as u64, "move");
        let plies = self.score.plies_left(board);
        let result = match self.score.value().cmp(&0) {
            Ordering::Greater => format!("wins in {}", own_moves(plies)),
            Ordering::Equal => "draws".to_owned(),
            Ordering::Less => format!("loses in {}", own_moves(plies)),
        };
        let columns = Column::all().zip(self.columns.iter().flatten());
        let mut best = columns.filter(|(_, it)| **it == Some(self.score)).map(|it| it.0.number());
        let advice = self.columns.as_ref().map(|_| format!(": column {}", best.join(" or ")));
        let mover = render::colour(board.to_move());
        format!("{mover} is to move, and {result} with best play{}", advice.unwrap_or_default())
    }
}
