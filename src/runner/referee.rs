//! One game, from a position to its outcome: the fast path for what a `Match` does step by step.

use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds};
use crate::error::Error;
use crate::game::{Game, GameView, MAX_SEATS, Outcome, Seat, Status};
use crate::player::{GameId, Player, Start, Stop, StopKind};

/// Runs games under one set of rules, and checks every action.
pub(crate) struct Referee<'a, G> {
    pub(crate) game: &'a G,
    pub(crate) seeds: Seeds,
    pub(crate) cancel: &'a Cancel,
}

/// The players of one game.
pub(crate) struct Seating<'a, P> {
    pub(crate) players: &'a mut [P],
    /// For each seat, its index in `players`.
    pub(crate) seated: [usize; MAX_SEATS],
    pub(crate) id: Option<&'a GameId<'a>>,
}

/// Watches a game go by. `()` watches nothing, and costs nothing.
pub(crate) trait MoveListener<G: Game> {
    /// A player is about to be asked for an action.
    #[inline]
    fn asking(&mut self) {}

    /// The action of `seat` was legal, and led to `state`.
    #[inline]
    fn played(&mut self, _seat: Seat, _action: G::Action, _state: &G::State) {}

    /// `seat` was asked, and gave no legal action.
    #[inline]
    fn failed(&mut self, _seat: Seat) {}
}

impl<G: Game> MoveListener<G> for () {}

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
    Failed(Error),
}

impl Halt {
    /// What comes of a `stop` from `seat` that is no forfeit.
    pub(super) fn of(seat: Seat, stop: Stop) -> Halt {
        match stop.into_kind() {
            StopKind::Forfeit(_, detail) | StopKind::Abort(detail) => {
                Halt::Aborted { seat, detail }
            }
            StopKind::Cancelled => Halt::Cancelled,
            StopKind::Failed(error) => Halt::Failed(error),
        }
    }
}

impl<G: Game> Referee<'_, G> {
    /// Plays `state` to its end with the dice of game `number`.
    #[inline(always)]
    pub(crate) fn play<P: Player<G>>(
        &self,
        number: u64,
        state: &mut G::State,
        seating: Seating<'_, P>,
        listener: &mut impl MoveListener<G>,
    ) -> Result<Ruling, Halt> {
        match self.game.seats() {
            2 => self.play_at::<P, 2>(number, state, seating, listener),
            3 => self.play_at::<P, 3>(number, state, seating, listener),
            _ => self.play_at::<P, 4>(number, state, seating, listener),
        }
    }

    /// The same for a table of known size, which lets the compiler keep each seat in registers.
    #[inline(always)]
    fn play_at<P: Player<G>, const SEATS: usize>(
        &self,
        number: u64,
        state: &mut G::State,
        seating: Seating<'_, P>,
        listener: &mut impl MoveListener<G>,
    ) -> Result<Ruling, Halt> {
        let seated: [usize; SEATS] = std::array::from_fn(|index| seating.seated[index]);
        let mut players = seating.players.get_disjoint_mut(seated).expect("no player sits twice");
        let ruling = match self.go_round((number, seating.id), state, &mut players, listener) {
            Ok(outcome) => Ruling { outcome, fault: None },
            Err((seat, stop)) => self.rule_on(seat, stop)?,
        };
        for seat in Seat::all(SEATS) {
            players[seat.index()].end(&self.game.view(state, seat), &ruling.outcome);
        }
        Ok(ruling)
    }

    #[inline(always)]
    fn go_round<P: Player<G>, const SEATS: usize>(
        &self,
        (number, id): (u64, Option<&GameId<'_>>),
        state: &mut G::State,
        players: &mut [&mut P; SEATS],
        listener: &mut impl MoveListener<G>,
    ) -> Result<Outcome, (Seat, Stop)> {
        let Referee { game, seeds, cancel } = self;
        let mut dice: [Dice; SEATS] = std::array::from_fn(
            #[inline(always)]
            |index| seeds.seat_dice(number, Seat::from_index(index)),
        );
        for seat in Seat::all(SEATS) {
            let start = Start { game: *game, seat, dice: &dice[seat.index()].clone(), cancel, id };
            players[seat.index()].begin(&start).map_err(|stop| (seat, stop))?;
        }
        loop {
            // Each seat gets code of its own, in which its player and dice are at fixed places.
            self.let_move::<P, SEATS, 0>(state, players, &mut dice, listener)?;
            self.let_move::<P, SEATS, 1>(state, players, &mut dice, listener)?;
            self.let_move::<P, SEATS, 2>(state, players, &mut dice, listener)?;
            self.let_move::<P, SEATS, 3>(state, players, &mut dice, listener)?;
            match game.status(state) {
                Status::ToMove(seat) => assert!(seat.index() < SEATS, "there is no seat {seat}"),
                Status::Over(outcome) => return Ok(outcome),
            }
        }
    }

    /// Plays the actions of the seat at `INDEX`, for as long as it is to move.
    #[inline(always)]
    fn let_move<P: Player<G>, const SEATS: usize, const INDEX: usize>(
        &self,
        state: &mut G::State,
        players: &mut [&mut P; SEATS],
        dice: &mut [Dice; SEATS],
        listener: &mut impl MoveListener<G>,
    ) -> Result<(), (Seat, Stop)> {
        let (game, seat) = (self.game, Seat::from_index(INDEX));
        while INDEX < SEATS && game.status(state) == Status::ToMove(seat) {
            listener.asking();
            let choice =
                players[seat.index()].choose(&game.view(state, seat), &mut dice[seat.index()]);
            let action =
                choice.map_err(|stop| (seat, stop)).inspect_err(|_| listener.failed(seat))?;
            if game.apply(state, action).is_err() {
                listener.failed(seat);
                return Err((seat, Stop::illegal(action, game.view(state, seat).legal_actions())));
            }
            listener.played(seat, action, state);
        }
        Ok(())
    }

    #[cold]
    fn rule_on(&self, seat: Seat, stop: Stop) -> Result<Ruling, Halt> {
        match stop.into_forfeit(self.cancel) {
            Ok((reason, fault)) => Ok(Ruling {
                outcome: Outcome::forfeited(seat, reason, self.game.sides()),
                fault: Some(fault),
            }),
            Err(stop) => Err(Halt::of(seat, stop)),
        }
    }
}
