//! What a strategy, a person or an outside program must do to take a seat.

use std::any::Any;
use std::fmt::Display;

use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::error::Error;
use crate::game::{ForfeitReason, Game, Outcome, Seat};

/// Whatever makes the decisions for one seat.
///
/// A player sees views and never the state, so it cannot peek. One instance plays many games in
/// turn. For a run to repeat, take all randomness from `dice`, and forget each game at the next
/// [`begin`](Player::begin).
///
/// ```
/// use parlour::connect4::{Column, Connect4, View};
/// use parlour::{Dice, GameView, Player, Stop};
///
/// struct Leftmost;
///
/// impl Player<Connect4> for Leftmost {
///     fn choose(&mut self, view: &View<'_>, _dice: &mut Dice) -> Result<Column, Stop> {
///         Ok(view.legal_actions()[0])
///     }
/// }
/// ```
pub trait Player<G: Game> {
    /// A game is about to start.
    ///
    /// # Errors
    /// To forfeit the game, or to end the run.
    #[inline]
    fn begin(&mut self, _start: &Start<'_, G>) -> Result<(), Stop> {
        Ok(())
    }

    /// Picks one of the view's legal actions. Any other forfeits the game.
    ///
    /// # Errors
    /// To forfeit the game, or to end the run.
    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop>;

    /// The game is over, and `view` is its last position.
    #[inline]
    fn end(&mut self, _view: &G::View<'_>, _outcome: &Outcome) {}
}

/// A player that chooses for many games at once, as a network does best.
///
/// It is told of no game's start or end, and so decides from the view alone. For a run to repeat
/// under any batch size, each choice must depend on its own turn and on no other.
/// [`PlayerKind::batched`](crate::PlayerKind::batched) registers one.
pub trait BatchPlayer<G: Game>: Send {
    /// Gives a choice for each of `turns`, in order, as [`Player::choose`] does for one.
    fn choose(&mut self, turns: &mut [Turn<'_, '_, G>]) -> Vec<Result<G::Action, Stop>>;
}

/// One of the decisions that a [`BatchPlayer`] is asked for.
#[non_exhaustive]
pub struct Turn<'a, 'view, G: Game> {
    /// The seat that is to move.
    pub seat: Seat,
    /// What it may know.
    pub view: &'a G::View<'view>,
    /// Its dice in this game.
    pub dice: &'a mut Dice,
    pub(crate) cancel: &'a Cancel,
}

/// What a player is told when a game starts.
#[derive(Debug)]
pub struct Start<'a, G> {
    pub(crate) game: &'a G,
    pub(crate) seat: Seat,
    pub(crate) dice: &'a Dice,
    pub(crate) cancel: &'a Cancel,
    pub(crate) id: Option<&'a GameId<'a>>,
}

/// Which game of a run this is, for a bot's log. No player is told.
#[derive(Debug)]
pub(crate) struct GameId<'a> {
    pub(crate) number: u64,
    /// The player in each seat.
    pub(crate) labels: Vec<&'a str>,
}

impl<G> Start<'_, G> {
    /// The rules.
    pub fn game(&self) -> &G {
        self.game
    }

    /// The player's seat.
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// A seed for a generator of the player's own, which is the same whenever this game is
    /// played. It has 32 bits, so that any library accepts it.
    pub fn seed(&self) -> u32 {
        (Dice::new(self.dice.clone().bits()).bits() >> 32) as u32
    }

    /// Set when the run is stopping. A player that thinks for long should keep a clone, look at
    /// it now and then, and give [`Stop::cancelled`].
    pub fn cancel(&self) -> &Cancel {
        self.cancel
    }
}

/// A player's reason for not going on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop(Box<StopKind>); // Boxed, so that an action comes back in registers.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StopKind {
    Forfeit(ForfeitReason, String),
    Abort(String),
    Cancelled,
    Failed(Error),
}

impl Stop {
    /// The player loses this game, and the run goes on.
    pub fn forfeit(reason: ForfeitReason, detail: impl Display) -> Stop {
        Stop(Box::new(StopKind::Forfeit(reason, detail.to_string())))
    }

    /// The player cannot play at all. This ends the run, or its part in a tournament.
    pub fn abort(detail: impl Display) -> Stop {
        Stop(Box::new(StopKind::Abort(detail.to_string())))
    }

    /// The player saw that the run is stopping. The game is left unplayed.
    pub fn cancelled() -> Stop {
        Stop(Box::new(StopKind::Cancelled))
    }

    /// The run cannot go on, through no fault of the player: the machine has run out of
    /// processes, say. The game is left unplayed, and the run ends with `error`.
    pub fn failed(error: Error) -> Stop {
        Stop(Box::new(StopKind::Failed(error)))
    }

    /// The forfeit for choosing `action`, which is not among the `legal` ones.
    #[cold]
    pub(crate) fn illegal<A: serde::Serialize>(action: A, legal: &[A]) -> Stop {
        let (action, legal) = (serde_json::json!(action), serde_json::json!(legal));
        let fault = format!("chose {action}, but the legal actions were {legal}");
        Stop::forfeit(ForfeitReason::Illegal, fault)
    }

    /// The forfeit for a `panic` that was caught.
    #[cold]
    pub(crate) fn panicked(panic: &(dyn Any + Send)) -> Stop {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
        Stop::forfeit(
            ForfeitReason::Crash,
            format!("panicked: {}", message.unwrap_or("no message")),
        )
    }

    /// The reason and the detail, if this loses the game. Any other stop leaves it unplayed.
    pub(crate) fn into_forfeit(self, cancel: &Cancel) -> Result<(ForfeitReason, String), Stop> {
        match *self.0 {
            // Ctrl-C reaches outside programs too, and that is no fault of theirs.
            _ if cancel.is_cancelled() => Err(Stop::cancelled()),
            StopKind::Forfeit(reason, detail) => Ok((reason, detail)),
            _ => Err(self),
        }
    }

    pub(crate) fn is_forfeit(&self) -> bool {
        matches!(*self.0, StopKind::Forfeit(..))
    }

    pub(crate) fn into_kind(self) -> StopKind {
        *self.0
    }

    /// The error that ends the work, for a stop of the player called `name`.
    pub(crate) fn into_error(self, name: impl Display) -> Error {
        match *self.0 {
            StopKind::Forfeit(_, detail) | StopKind::Abort(detail) => {
                Error::failed(format!("{name} cannot play: {detail}"))
            }
            StopKind::Cancelled => Error::interrupted("interrupted"),
            StopKind::Failed(error) => error,
        }
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &*self.0 {
            StopKind::Forfeit(_, detail) | StopKind::Abort(detail) => detail.fmt(f),
            StopKind::Cancelled => "interrupted".fmt(f),
            StopKind::Failed(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Stop {}
