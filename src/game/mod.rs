//! The vocabulary that every game shares.

mod diagram;
mod distinct;
mod encode;
mod outcome;

use std::fmt::{Debug, Display, Write};
use std::str::FromStr;

use serde::Serialize;

pub(crate) use diagram::{Diagram, Draw, Piece};
pub(crate) use distinct::Distinct;
pub use encode::Encode;
pub(crate) use outcome::{Ending, StoredOutcome};
pub use outcome::{ForfeitReason, Outcome, SeatResult};

use crate::cancel::Cancel;
use crate::dice::{Dealer, Dice};
pub(crate) use crate::seat::MAX_SEATS;
pub use crate::seat::Seat;

/// The rules of a game. A value holds the rule options, and serialises as them.
///
/// A game must end after finitely many actions, and must draw all its randomness from the
/// [`Dealer`]. `examples/nim/game.rs` is a whole game in a page.
pub trait Game: Serialize + Clone + Send + Sync + 'static {
    /// One position, hidden parts included. No player is ever given it.
    type State: Clone + Send;

    /// All that one seat may know of a position.
    type View<'a>: GameView<Action = Self::Action>;

    /// One decision. Its text form must read back, and must hold no space.
    type Action: Copy + PartialEq + Debug + Display + FromStr + Serialize + Send + Sync;

    /// Whether every action is one character, so that a game is written without spaces.
    const SINGLE_CHARACTER_ACTIONS: bool = false;

    /// The number of seats, from 2 to 4.
    fn seats(&self) -> usize;

    /// The number of sides. Where it is half the seats, those who sit opposite are partners.
    #[inline]
    fn sides(&self) -> usize {
        self.seats()
    }

    /// The position in which the players take over.
    fn deal(&self, dealer: Dealer) -> Self::State;

    /// Whose decision is next, or how the game has ended.
    fn status(&self, state: &Self::State) -> Status;

    /// What `seat` may know of `state`.
    fn view<'a>(&'a self, state: &'a Self::State, seat: Seat) -> Self::View<'a>;

    /// Plays `action` for the seat that is to move.
    ///
    /// # Errors
    /// If the action is not one of that seat's legal actions. The state must then be unchanged.
    fn apply(&self, state: &mut Self::State, action: Self::Action) -> Result<(), IllegalAction>;

    /// The number of turns completed. A turn is one seat's go, and may take several actions.
    fn turns(&self, state: &Self::State) -> u32;

    /// The score so far. Under one set of options it is either always or never `None`.
    #[inline]
    fn scoreboard(&self, _state: &Self::State) -> Option<Scoreboard> {
        None
    }

    /// The actions that the deal made for the players. A game's record begins with them.
    fn opening<'a>(&self, _state: &'a Self::State) -> &'a [Self::Action] {
        &[]
    }

    /// Every action so far, the opening included, if every state keeps them. A game is then
    /// recorded at its end, which is quicker than move by move.
    #[inline]
    fn history<'a>(&self, _state: &'a Self::State) -> Option<&'a [Self::Action]> {
        None
    }

    /// Appends the text form of `action`. A game may override this with something faster.
    #[inline]
    fn write_action(action: Self::Action, text: &mut String) {
        write!(text, "{action}").expect("an action has a text form");
    }

    /// The action that [`write_action`](Game::write_action) writes as `text`. This is for games
    /// whose options decide which actions there are.
    fn read_action(&self, text: &str) -> Option<Self::Action> {
        text.parse().ok()
    }

    /// The position as text for a replay, with everything hidden laid open.
    fn show(&self, state: &Self::State) -> String {
        let line = |seat| {
            let view = serde_json::to_string(&self.view(state, seat)).unwrap_or_default();
            format!("seat {seat} sees {view}\n")
        };
        Seat::all(self.seats()).map(line).collect()
    }
}

/// What one seat may know. It serialises as the `view` that outside programs are sent.
pub trait GameView: Serialize {
    /// The game's [`Game::Action`].
    type Action;

    /// What this seat may do now. It is not empty on the seat's turn.
    fn legal_actions(&self) -> &[Self::Action];

    /// What has happened in the open since the game began, oldest first, for outside programs.
    fn public_events(&self) -> impl Iterator<Item = impl Serialize> {
        std::iter::empty::<()>()
    }
}

/// A game that hides nothing and leaves nothing to chance after the deal, so that a player can
/// search ahead from its view.
pub trait PerfectInformation: Game {
    /// The position that `view` shows.
    fn state_from(&self, view: &Self::View<'_>) -> Self::State;

    /// Plays `games` games on from `state` at random, and adds to each seat's `points`: 2 for a
    /// win, 0 for a loss, and otherwise 1. A game may override this with something faster.
    fn rollouts(&self, state: &Self::State, games: u32, dice: &mut Dice, points: &mut [u32]) {
        for _ in 0..games {
            let mut state = state.clone();
            let outcome = loop {
                let action = match self.status(&state) {
                    Status::ToMove(seat) => dice.pick(self.view(&state, seat).legal_actions()),
                    Status::Over(outcome) => break outcome,
                };
                self.apply(&mut state, action).expect("a game accepts its own legal actions");
            };
            for seat in Seat::all(self.seats()) {
                points[seat.index()] += outcome.result(seat).half_points();
            }
        }
    }
}

/// A game whose hidden parts can be imagined, so that a player can search ahead in possible worlds.
/// Every game with [`PerfectInformation`] is one.
///
/// ```
/// use parlour::racko::Racko;
/// use parlour::{Dice, Game, Match, Registry, Sample, Seat};
///
/// let game: Racko = Registry::builtin().game("racko", 2)?;
/// let played = Match::new(game.clone(), 1);
/// let view = played.view(Seat::FIRST);
/// let world = game.sample(&view, &mut Dice::new(1)).expect("seat 1 is to move");
/// assert_eq!(game.view(&world, Seat::FIRST).rack(), view.rack());
/// assert_ne!(&world, played.state());
/// # Ok::<(), parlour::Error>(())
/// ```
pub trait Sample: Game {
    /// One of the states that would give the seat to move this `view`, each as likely as another.
    /// It follows from the view and the `dice` alone, and so does all chance that is still to come.
    /// There is none if the view has no legal action.
    fn sample(&self, view: &Self::View<'_>, dice: &mut Dice) -> Option<Self::State>;
}

impl<G: PerfectInformation> Sample for G {
    fn sample(&self, view: &G::View<'_>, _dice: &mut Dice) -> Option<G::State> {
        (!view.legal_actions().is_empty()).then(|| self.state_from(view))
    }
}

/// Measures what chance did in a game that has been played.
pub(crate) trait LuckMeter<G: Game> {
    /// What chance added to each side's score, in the game that `actions` make of `state`. Its mean
    /// must be 0 whoever plays. There is none if the work is cancelled.
    fn luck(
        &mut self,
        state: G::State,
        actions: &[G::Action],
        cancel: &Cancel,
    ) -> Option<[f64; MAX_SEATS]>;
}

pub(crate) type MakeLuckMeter<G> = fn(&G) -> Box<dyn LuckMeter<G>>;

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// This seat has a decision to make.
    ToMove(Seat),
    /// The game has ended.
    Over(Outcome),
}

/// The rules do not allow an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules do not allow that action now")]
pub struct IllegalAction;

/// The score in a game that keeps one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scoreboard {
    pub(crate) rounds: u32,
    pub(crate) points: [i32; MAX_SEATS],
}

impl Scoreboard {
    /// The `points` of each seat in order, after `rounds` rounds.
    pub fn new(rounds: u32, points: impl IntoIterator<Item = i32>) -> Scoreboard {
        let mut points = points.into_iter();
        Scoreboard { rounds, points: std::array::from_fn(|_| points.next().unwrap_or(0)) }
    }
}
