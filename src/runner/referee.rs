//! One game, from a position to its outcome. Every kind of player is run by this code.

use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds};
use crate::game::{ForfeitReason, Game, GameView, MAX_SEATS, Outcome, Seat, Status};
use crate::player::{Player, Start, Stop, StopKind};

/// Runs games under one set of rules, and checks every action.
pub(crate) struct Referee<'a, G> {
    pub(crate) game: &'a G,
    pub(crate) seeds: Seeds,
    pub(crate) cancel: &'a Cancel,
}

/// The players of one game.
pub(crate) struct Table<'a, P> {
    pub(crate) players: &'a mut [P],
    /// For each seat, its index in `players`.
    pub(crate) seated: [usize; MAX_SEATS],
}

impl<P> Table<'_, P> {
    #[inline(always)]
    fn at(&mut self, seat: Seat) -> &mut P {
        &mut self.players[self.seated[seat.index()]]
    }
}

/// Watches a game go by. `()` watches nothing, and costs nothing.
pub(crate) trait Witness<G: Game> {
    /// A player is about to be asked for an action.
    #[inline]
    fn asking(&mut self) {}

    /// The action of `seat` was legal, and led to `state`.
    #[inline]
    fn played(&mut self, _seat: Seat, _action: G::Action, _state: &G::State) {}
}

impl<G: Game> Witness<G> for () {}

/// How a game ended.
pub(crate) struct Ruling {
    pub(crate) outcome: Outcome,
    /// For a forfeit, what the player did wrong.
    pub(crate) fault: Option<String>,
}

/// Why a game has no outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Cancelled,
    Aborted { seat: Seat, detail: String },
}

impl<G: Game> Referee<'_, G> {
    /// Plays `state` to its end as game `number` of the run.
    #[inline(always)]
    pub(crate) fn play<P: Player<G>>(
        &self,
        number: u64,
        state: &mut G::State,
        mut table: Table<'_, P>,
        witness: &mut impl Witness<G>,
    ) -> Result<Ruling, Halt> {
        let ruling = match self.take_turns(number, state, &mut table, witness) {
            Ok(outcome) => Ruling { outcome, fault: None },
            Err((seat, stop)) => self.rule_on(seat, stop)?,
        };
        for seat in Seat::all(self.game.seats()) {
            table.at(seat).end(&self.game.view(state, seat), &ruling.outcome);
        }
        Ok(ruling)
    }

    #[inline(always)]
    fn take_turns<P: Player<G>>(
        &self,
        number: u64,
        state: &mut G::State,
        table: &mut Table<'_, P>,
        witness: &mut impl Witness<G>,
    ) -> Result<Outcome, (Seat, Stop)> {
        let game = self.game;
        let mut dice: [Dice; MAX_SEATS] = std::array::from_fn(|index| {
            // Empty seats repeat the last, which the compiler then hashes only once.
            self.seeds.seat_dice(number, Seat::from_index(index.min(game.seats() - 1)))
        });
        for seat in Seat::all(game.seats()) {
            let start = Start { game, seat, dice: &dice[seat.index()], cancel: self.cancel };
            table.at(seat).begin(&start).map_err(|stop| (seat, stop))?;
        }
        loop {
            let seat = match game.status(state) {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => return Ok(outcome),
            };
            witness.asking();
            let choice = table.at(seat).choose(&game.view(state, seat), &mut dice[seat.index()]);
            let action = choice.map_err(|stop| (seat, stop))?;
            if game.apply(state, action).is_err() {
                return Err((seat, illegal(action, game.view(state, seat).legal_actions())));
            }
            witness.played(seat, action, state);
        }
    }

    #[cold]
    fn rule_on(&self, seat: Seat, stop: Stop) -> Result<Ruling, Halt> {
        match stop.into_kind() {
            // Ctrl-C reaches outside programs too, and that is no fault of theirs.
            _ if self.cancel.is_cancelled() => Err(Halt::Cancelled),
            StopKind::Forfeit(reason, detail) => Ok(Ruling {
                outcome: Outcome::forfeited(seat, reason, self.game.sides()),
                fault: Some(detail),
            }),
            StopKind::Abort(detail) => Err(Halt::Aborted { seat, detail }),
            StopKind::Cancelled => Err(Halt::Cancelled),
        }
    }
}

#[cold]
fn illegal<A: serde::Serialize>(action: A, legal: &[A]) -> Stop {
    let (action, legal) = (serde_json::json!(action), serde_json::json!(legal));
    Stop::forfeit(
        ForfeitReason::Illegal,
        format!("chose {action}, but the legal actions were {legal}"),
    )
}
