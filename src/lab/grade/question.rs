//! One position put to a player, as a game of one move under the usual referee.

use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::game::{ForfeitReason, Outcome, Seat};
use crate::games::connect4::{Column, Connect4, State, View};
use crate::player::{Player, Start, Stop};
use crate::runner::Guarded;
use crate::runner::referee::{Halt, Referee, Table};

/// What a player did with a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    Move(Column),
    /// What would have lost it a game, and the details.
    Forfeit(ForfeitReason, String),
}

/// Puts `position` to `player` as game `number`. There is no reply if the run is stopping.
pub(super) fn ask(
    referee: &Referee<'_, Connect4>,
    player: &mut Guarded<Connect4>,
    number: u64,
    position: &State,
) -> Result<Option<Reply>> {
    let (mut state, seat) = (*position, position.board().to_move());
    let players = &mut [Chair::Taken(player, seat), Chair::Empty];
    let seated = std::array::from_fn(|index| usize::from(Seat::from_index(index) != seat));
    match referee.play(number, &mut state, Table { players, seated }, &mut ()) {
        Ok(ruling) => Ok(match ruling.outcome.forfeit() {
            Some((loser, reason)) if loser == seat => {
                Some(Reply::Forfeit(reason, ruling.fault.unwrap_or_default()))
            }
            _ => state.moves().last().copied().map(Reply::Move),
        }),
        Err(Halt::Cancelled) => Ok(None),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Aborted { detail, .. }) => Err(Error::failed(detail)),
    }
}

enum Chair<'a> {
    Taken(&'a mut Guarded<Connect4>, Seat),
    /// The chair opposite, whose turn ends the game.
    Empty,
}

impl Player<Connect4> for Chair<'_> {
    fn begin(&mut self, start: &Start<'_, Connect4>) -> Result<(), Stop> {
        match self {
            Chair::Taken(player, _) => player.begin(start),
            Chair::Empty => Ok(()),
        }
    }

    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        match self {
            Chair::Taken(player, _) => player.choose(view, dice),
            Chair::Empty => Err(Stop::forfeit(ForfeitReason::Timeout, "nobody sits here")),
        }
    }

    fn end(&mut self, view: &View<'_>, outcome: &Outcome) {
        if let Chair::Taken(player, seat) = self {
            // A player that learns must not think that it has beaten the empty chair.
            let is_cut_short = outcome.forfeit().is_some_and(|(loser, _)| loser != *seat);
            player.end(view, if is_cut_short { &Outcome::UNFINISHED } else { outcome });
        }
    }
}
