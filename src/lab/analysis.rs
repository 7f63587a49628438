//! The moves of a Connect 4 game that changed its outcome under perfect play.

use itertools::Itertools;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::games::connect4::{Board, Column, Solver, notation};

/// A remark on each of the last `played` of `moves`, where it threw a win or a draw away.
pub(crate) fn turning_points(
    moves: &str,
    played: usize,
    cancel: &Cancel,
) -> Result<Vec<Option<String>>> {
    let game = notation::parse(moves).map_err(Error::failed)?;
    let mut solver = Solver::with_megabytes(Solver::DEFAULT_MEGABYTES).map_err(Error::failed)?;
    let mut query = solver.until(cancel.flag());
    // 2 for a win, 1 for a draw and 0 for a loss, for whoever has just played `column`.
    let mut worth = |mut board: Board, column: Column| {
        board.play(column).map_err(Error::failed)?;
        let mut opponent_reaches =
            |score| query.reaches(&board, score).map_err(|_| Error::interrupted("interrupted"));
        Ok::<usize, Error>(if opponent_reaches(1)? {
            0
        } else {
            2 - usize::from(opponent_reaches(0)?)
        })
    };
    let (mut board, mut remarks) = (Board::new(), Vec::new());
    for &column in game.moves() {
        if board.plies() + played >= game.moves().len() {
            let legal = board.legal_moves().iter();
            let worths: Vec<(Column, usize)> =
                legal.map(|&it| worth(board, it).map(|worth| (it, worth))).try_collect()?;
            remarks.push(remark(column, &worths));
        }
        board.play(column).map_err(Error::failed)?;
    }
    Ok(remarks)
}

fn remark(played: Column, worths: &[(Column, usize)]) -> Option<String> {
    const NAMES: [&str; 3] = ["loss", "draw", "win"];
    let best = worths.iter().max_set_by_key(|(_, worth)| worth);
    let before = best.first()?.1;
    let &(_, after) = worths.iter().find(|&&(column, worth)| column == played && worth < before)?;
    Some(format!(
        "Column {} turned a {} into a {}; column {} kept it.",
        played.number(),
        NAMES[before],
        NAMES[after],
        best.iter().map(|(column, _)| column.number()).format(" or ")
    ))
}
