//! One game, stepped from outside.

use std::fmt::Display;

use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds};
use crate::game::{ForfeitReason, Game, GameView, IllegalAction, MAX_SEATS, Outcome, Seat, Status};
use crate::player::{Player, Start, Stop};

/// One game that its owner moves on, an action at a time.
///
/// Actions come from [`step`](Match::step), or from a [`Player`] through [`ask`](Match::ask), under
/// the checks of every other game. To take moves back, keep a clone.
///
/// ```
/// use parlour::connect4::Connect4;
/// use parlour::{GameView, Match, Registry, Seat, Status};
///
/// let game = Connect4::default();
/// let mut opponent = Registry::builtin().player(&game, "heuristic")?;
/// let mut game = Match::new(game, 1);
/// game.begin(Seat::FIRST, &mut opponent)?;
/// while let Status::ToMove(seat) = game.status() {
///     if seat == Seat::FIRST {
///         game.ask(&mut opponent)?;
///     } else {
///         let leftmost = game.view(seat).legal_actions()[0];
///         game.step(leftmost)?;
///     }
/// }
/// game.end(Seat::FIRST, &mut opponent);
/// assert_eq!(game.outcome().and_then(|outcome| outcome.winner()), Some(Seat::FIRST));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[repr(C)] // What every step reads comes first, so that a thousand games stay in the cache.
pub struct Match<G: Game> {
    /// The outcome that a forfeit gave, and what the player did wrong.
    forfeit: Option<Box<(Outcome, String)>>,
    state: G::State,
    game: G,
    dice: [Dice; MAX_SEATS],
    cancel: Cancel,
}

impl<G: Game> Match<G> {
    /// The first game of a run with this seed.
    pub fn new(game: G, seed: u64) -> Match<G> {
        Match::deal(game, seed, 0, 0)
    }

    /// Game `number` of a simulation with this seed, which plays it on `deal`. Both count from 0,
    /// as in `games.csv`.
    pub fn deal(game: G, seed: u64, deal: u64, number: u64) -> Match<G> {
        let state = game.deal(Seeds::new(seed).dealer(deal));
        Match::from_state(game, state, seed, number)
    }

    /// A game that goes on from `state`, with the dice of game `number`.
    pub fn from_state(game: G, state: G::State, seed: u64, number: u64) -> Match<G> {
        let dice = Seeds::new(seed).all_dice(number);
        Match { game, state, dice, cancel: Cancel::default(), forfeit: None }
    }

    /// Makes this game number `deal`, on that deal.
    pub(crate) fn redeal(&mut self, seed: u64, deal: u64) {
        let seeds = Seeds::new(seed);
        (self.state, self.forfeit) = (self.game.deal(seeds.dealer(deal)), None);
        for seat in Seat::all(self.game.seats()) {
            self.dice[seat.index()] = seeds.seat_dice(deal, seat);
        }
    }

    /// Gives the players a flag that stops their thinking.
    #[must_use]
    pub fn with_cancel(mut self, cancel: &Cancel) -> Match<G> {
        self.set_cancel(cancel);
        self
    }

    pub(crate) fn set_cancel(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The position, hidden parts included. It is for the owner, and never for a player.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    /// What `seat` may know.
    pub fn view(&self, seat: Seat) -> G::View<'_> {
        self.game.view(&self.state, seat)
    }

    /// Whose decision is next, or how the game has ended.
    #[inline]
    pub fn status(&self) -> Status {
        match self.forfeit.as_deref() {
            Some(&(outcome, _)) => Status::Over(outcome),
            None => self.game.status(&self.state),
        }
    }

    /// The seat whose decision is next, unless the game has ended.
    #[inline]
    pub fn to_move(&self) -> Option<Seat> {
        match self.status() {
            Status::ToMove(seat) => Some(seat),
            Status::Over(_) => None,
        }
    }

    /// How the game has ended, if it has.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        match self.status() {
            Status::Over(outcome) => Some(outcome),
            Status::ToMove(_) => None,
        }
    }

    /// After a forfeit, what the player did wrong.
    pub fn fault(&self) -> Option<&str> {
        self.forfeit.as_deref().map(|(_, fault)| fault.as_str())
    }

    /// Plays `action` for the seat that is to move.
    ///
    /// # Errors
    /// If the action is not legal, or the game is over. Nothing changes then.
    #[inline]
    pub fn step(&mut self, action: G::Action) -> Result<(), IllegalAction> {
        match self.status() {
            Status::ToMove(_) => self.game.apply(&mut self.state, action),
            Status::Over(_) => Err(IllegalAction),
        }
    }

    /// Ends the game as a loss for the side of `seat`, unless it is over already.
    ///
    /// # Panics
    /// If the table has no such seat.
    pub fn forfeit(&mut self, seat: Seat, reason: ForfeitReason, fault: impl Display) {
        assert!(seat.index() < self.game.seats(), "there is no seat {seat}");
        if self.outcome().is_none() {
            let outcome = Outcome::forfeited(seat, reason, self.game.sides());
            self.forfeit = Some(Box::new((outcome, fault.to_string())));
        }
    }

    /// Tells `player` that it is about to play in `seat`. It may forfeit at once.
    ///
    /// # Errors
    /// If the player cannot play at all, or the work is cancelled.
    pub fn begin<P: Player<G> + ?Sized>(&mut self, seat: Seat, player: &mut P) -> Result<(), Stop> {
        let Match { game, dice, cancel, .. } = &*self;
        let begun =
            player.begin(&Start { game, seat, dice: &dice[seat.index()], cancel, id: None });
        begun.or_else(|stop| self.rule_on(seat, stop))
    }

    /// Has `player` choose for the seat that is to move, and plays its action. There is none if
    /// the player forfeits, as it does by an illegal action, or if the game was over.
    ///
    /// # Errors
    /// If the player cannot play at all, or the work is cancelled.
    pub fn ask<P: Player<G> + ?Sized>(
        &mut self,
        player: &mut P,
    ) -> Result<Option<G::Action>, Stop> {
        let choice = self.decision().map(|(_, view, dice, _)| player.choose(&view, dice));
        choice.map_or(Ok(None), |choice| self.answer(choice))
    }

    /// The seat that is to move, its view, its dice, and the flag that stops its thinking.
    #[inline]
    pub(crate) fn decision(&mut self) -> Option<(Seat, G::View<'_>, &mut Dice, &Cancel)> {
        let seat = self.to_move()?;
        Some((seat, self.game.view(&self.state, seat), &mut self.dice[seat.index()], &self.cancel))
    }

    /// The second half of [`ask`](Match::ask), for a choice that has been made.
    pub(crate) fn answer(
        &mut self,
        choice: Result<G::Action, Stop>,
    ) -> Result<Option<G::Action>, Stop> {
        let Some(seat) = self.to_move() else { return Ok(None) };
        let played = choice.and_then(|action| match self.step(action) {
            Ok(()) => Ok(Some(action)),
            Err(IllegalAction) => Err(Stop::illegal(action, self.view(seat).legal_actions())),
        });
        played.or_else(|stop| self.rule_on(seat, stop).map(|()| None))
    }

    /// Tells the `player` in `seat` how the game has ended: as unfinished, if it has not.
    pub fn end<P: Player<G> + ?Sized>(&self, seat: Seat, player: &mut P) {
        player.end(&self.view(seat), &self.outcome().unwrap_or(Outcome::UNFINISHED));
    }

    fn rule_on(&mut self, seat: Seat, stop: Stop) -> Result<(), Stop> {
        stop.into_forfeit(&self.cancel).map(|(reason, fault)| self.forfeit(seat, reason, fault))
    }
}
