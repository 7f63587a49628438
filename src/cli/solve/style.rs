//! The ways to write the scores of one position.

use std::cmp::Ordering;

use serde_json::json;

use crate::games::connect4::positions::{self, Entry, Solution};
use crate::games::connect4::{Geometry, notation, render};
use crate::games::connectx::{Board, Score, Shape};
use crate::text::{counted, either};

#[derive(Clone, Copy)]
pub(super) enum Style {
    Plain,
    /// With what the score means, for a terminal.
    Worded,
    Csv,
    Json,
}

pub(super) fn csv_header(shape: Shape, all_moves: bool) -> String {
    let columns = shape.all_columns().filter(|_| all_moves);
    let columns: String = columns.map(|it| format!(",column_{}", it.number())).collect();
    format!("moves,score{columns}\n")
}

impl Style {
    /// The answer for `entry`, without a line break.
    pub(super) fn line(self, entry: &Entry, solution: &Solution) -> String {
        let Solution { score, columns, .. } = solution;
        let each_column = |gap: &str, full: &str| -> String {
            let shown = |it: &Option<Score>| it.map_or(full.to_owned(), |score| score.to_string());
            columns.iter().flatten().map(|it| format!("{gap}{}", shown(it))).collect()
        };
        match self {
            Style::Plain if columns.is_some() => entry.moves.clone() + &each_column(" ", "-"),
            Style::Plain => format!("{} {score}", entry.moves),
            Style::Worded => {
                format!(
                    "{}  # {}",
                    Style::Plain.line(entry, solution),
                    words(solution, entry.state.board())
                )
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
}

fn words(solution: &Solution, board: &Board) -> String {
    if board.is_over() {
        let has_won = |seat| format!("{} has won", render::colour(seat));
        return board.winner().map_or("the game is drawn".to_owned(), has_won);
    }
    let own_moves = |plies: usize| counted(plies.div_ceil(2) as u64, "move");
    let plies = solution.score.plies_left_on(board);
    let result = match solution.score.value().cmp(&0) {
        Ordering::Greater => format!("wins in {}", own_moves(plies)),
        Ordering::Equal => "draws".to_owned(),
        Ordering::Less => format!("loses in {}", own_moves(plies)),
    };
    let columns = board.shape().all_columns().zip(solution.columns.iter().flatten());
    let best = columns.filter(|(_, it)| **it == Some(solution.score)).map(|it| it.0.number());
    let advice = solution.columns.as_ref().map(|_| format!(": column {}", either(best)));
    let mover = render::colour(board.to_move());
    format!("{mover} is to move, and {result} with best play{}", advice.unwrap_or_default())
}
