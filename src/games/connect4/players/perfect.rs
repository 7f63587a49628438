use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::games::connect4::bits::WIDTH;
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Board, CELLS, Column, Connect4, Score, Solver, View};
use crate::player::{Player, Start, Stop};
use crate::spec::{Param, Settings};

/// Plays the quickest win or the longest resistance that it sees, except when it errs on purpose.
/// The anchors of Connect 4's scale are this player, so its moves must never change.
#[derive(Clone, Debug)]
pub(crate) struct Perfect {
    /// How far it looks, if not to the end. A game that goes on beyond that counts as drawn.
    plies: Option<usize>,
    mistakes: f64,
    cancel: Cancel,
}

impl Perfect {
    pub(crate) fn params() -> [Param; 1] {
        let about = "Chance of playing a worse move, where there is one";
        [Param::number("mistakes", 0.0..=1.0, about).default(0)]
    }

    pub(crate) fn new(settings: &Settings) -> Perfect {
        Perfect { plies: None, mistakes: settings.number("mistakes"), cancel: Cancel::default() }
    }

    pub(crate) fn lookahead_params() -> [Param; 2] {
        let ([mistakes], about) = (Perfect::params(), "Plies to look ahead, counting its own move");
        [Param::integer("plies", 1..=CELLS as i64, about).default(8), mistakes]
    }

    pub(crate) fn lookahead(settings: &Settings) -> Perfect {
        Perfect { plies: Some(settings.integer("plies")), ..Perfect::new(settings) }
    }

    /// The least score of a move that is among the best that it can see.
    fn least_best_score(&self, query: &mut Query<'_>, board: &Board) -> Result<i32, Cancelled> {
        if let Some(plies) = self.plies
            && !query.reaches(board, Score::of_win_within(board, plies))?
        {
            let safe = Score::of_loss_within(board, plies).map_or(-Score::MAX, |loss| loss + 1);
            if query.reaches(board, safe)? {
                return Ok(safe);
            }
        }
        query.solve(board).map(Score::value)
    }
}

impl Player<Connect4> for Perfect {
    fn begin(&mut self, start: &Start<'_, Connect4>) -> Result<(), Stop> {
        self.cancel = start.cancel().clone();
        Ok(())
    }

    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        let legal = view.board().legal_moves();
        let moves = &mut [legal[0]; WIDTH][..legal.len()];
        moves.copy_from_slice(legal);
        // The first of a kind in a random order is a fair pick, and spares solving the rest.
        dice.shuffle(moves);
        let wants_best = dice.fraction() >= self.mistakes;
        Solver::lend(|solver| {
            let mut query = solver.until(self.cancel.flag());
            let score = self.least_best_score(&mut query, view.board())?;
            first_of_kind(query, (view.board(), score), moves, wants_best)
        })
        .map_err(|Cancelled| Stop::cancelled())
    }
}

/// The first of `moves` that reaches `score`, or that does not. Failing that, the first of all.
fn first_of_kind(
    mut query: Query<'_>,
    (board, score): (&Board, i32),
    moves: &[Column],
    wants_best: bool,
) -> Result<Column, Cancelled> {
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
