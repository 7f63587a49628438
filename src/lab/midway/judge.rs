//! Ways to say which of two moves is better, in any game of two players that hides nothing.

use crate::dice::Dice;
use crate::game::{GameView, MAX_SEATS, PerfectInformation, Seat, Status};

const PLAYOUTS: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Judge {
    /// Any move is better than a forfeit, and no more can be said.
    Legality,
    /// Sees the wins and losses that are forced within so many moves.
    Tactics(i32),
    /// Goes by random games from the position that follows.
    Playouts,
}

impl Judge {
    /// What `action` is worth to the seat that is to move. A forfeit is `None`, and worth least.
    pub(super) fn value<G: PerfectInformation>(
        self,
        game: &G,
        state: &G::State,
        action: Option<G::Action>,
    ) -> Option<i64> {
        let Status::ToMove(seat) = game.status(state) else { return None };
        let mut next = state.clone();
        game.apply(&mut next, action?).ok()?;
        Some(match self {
            Judge::Legality => 0,
            Judge::Tactics(moves) => minimax(game, &next, seat, moves - 1, (-moves, moves)).into(),
            Judge::Playouts => {
                let mut points = [0; MAX_SEATS];
                game.rollouts(&next, PLAYOUTS, &mut Dice::new(0), &mut points);
                points[seat.index()].into()
            }
        })
    }
}

/// Whether most of the replies to `action` lose at once.
pub(super) fn is_threat<G: PerfectInformation>(
    game: &G,
    state: &G::State,
    action: G::Action,
) -> bool {
    let mut next = state.clone();
    let (Ok(()), Status::ToMove(seat)) = (game.apply(&mut next, action), game.status(&next)) else {
        return false;
    };
    let view = game.view(&next, seat);
    let loses = |&&reply: &&G::Action| Judge::Tactics(2).value(game, &next, Some(reply)) < Some(0);
    2 * view.legal_actions().iter().filter(loses).count() > view.legal_actions().len()
}

/// Above 0 for a forced win of `seat` and below for a loss, the more so the sooner it comes.
fn minimax<G: PerfectInformation>(
    game: &G,
    state: &G::State,
    seat: Seat,
    depth: i32,
    (mut alpha, mut beta): (i32, i32),
) -> i32 {
    let mover = match game.status(state) {
        Status::Over(outcome) => {
            return (outcome.result(seat).half_points() as i32 - 1) * (depth + 1);
        }
        Status::ToMove(_) if depth == 0 => return 0,
        Status::ToMove(mover) => mover,
    };
    for &action in game.view(state, mover).legal_actions() {
        let mut next = state.clone();
        game.apply(&mut next, action).expect("a game accepts its own legal actions");
        let value = minimax(game, &next, seat, depth - 1, (alpha, beta));
        if mover == seat {
            alpha = alpha.max(value)
        } else {
            beta = beta.min(value)
        }
        if alpha >= beta {
            return if mover == seat { beta } else { alpha };
        }
    }
    if mover == seat { alpha } else { beta }
}
