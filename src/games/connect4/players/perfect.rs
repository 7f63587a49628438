use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Board, Column, Connect4, Solver, Variant, View};
use crate::player::{Player, Start, Stop};
use crate::spec::{Param, Settings};

/// Plays the quickest win or the slowest loss, except when it errs on purpose.
/// The anchors of Connect 4's scale are this player, so its moves must never change.
#[derive(Clone, Debug)]
pub(crate) struct Perfect {
    mistakes: f64,
    cancel: Cancel,
}

impl Perfect {
    pub(crate) fn params() -> [Param; 1] {
        let about = "Chance of playing a worse move, where there is one";
        [Param::number("mistakes", 0.0..=1.0, about).default(0)]
    }

    pub(crate) fn new(settings: &Settings) -> Perfect {
        Perfect { mistakes: settings.number("mistakes"), cancel: Cancel::default() }
    }
}

impl<G: Variant> Player<Connect4<G>> for Perfect {
    fn begin(&mut self, start: &Start<'_, Connect4<G>>) -> Result<(), Stop> {
        self.cancel = start.cancel().clone();
        Ok(())
    }

    fn choose(&mut self, view: &View<'_, G>, dice: &mut Dice) -> Result<Column, Stop> {
        let legal = view.board().legal_moves();
        let moves = &mut [legal[0]; Column::MOST][..legal.len()];
        moves.copy_from_slice(legal);
        // After a shuffle, the first suitable move is a uniform pick, and the rest need no solving.
        dice.shuffle(moves);
        let wants_best = dice.fraction() >= self.mistakes;
        Solver::lend(view.board().geometry().shape(), |solver| {
            first_best_or_mistake(solver.until(self.cancel.flag()), view.board(), moves, wants_best)
        })
        .map_err(|Cancelled| Stop::cancelled())
    }
}

/// The first optimal move if `wants_best`, or else the first mistake. Falls back on `moves[0]`.
fn first_best_or_mistake(
    mut query: Query<'_>,
    board: &Board<impl Variant>,
    moves: &[Column],
    wants_best: bool,
) -> Result<Column, Cancelled> {
    let score = query.solve(board)?.value();
    for &column in moves {
        let mut next = *board;
        next.play(column).expect("the move is legal");
        let is_best = !query.reaches(&next, 1 - score)?;
        if is_best == wants_best {
            return Ok(column);
        }
    }
    Ok(moves[0])
}
