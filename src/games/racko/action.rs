use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::card::{SLOTS, Slot};

/// One decision. A turn is a draw and a placement; under `bonus` a third decision may follow.
///
/// In text and JSON a placement is its slot's number, and the rest are the words given here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// `stock`: draw the top card of the stock.
    DrawStock,
    /// `take`: take the top discard, which must then go into the rack.
    TakeDiscard,
    /// Put the drawn card into this slot, and discard the card that was there.
    Place(Slot),
    /// `discard`: put a card from the stock straight onto the discard pile.
    Discard,
    /// `out`: end the round.
    GoOut,
    /// `on`: keep a rack that could go out, in the hope of a longer run.
    PlayOn,
}

/// A text is not a Rack-O action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("an action is stock, take, a slot from 1 to 10, discard, out or on")]
#[non_exhaustive]
pub struct UnknownAction;

const WORDS: [(Action, &str); 5] = [
    (Action::DrawStock, "stock"),
    (Action::TakeDiscard, "take"),
    (Action::Discard, "discard"),
    (Action::GoOut, "out"),
    (Action::PlayOn, "on"),
];

/// Each slot in order, and then the discard pile.
pub(super) static PLACEMENTS: [Action; SLOTS + 1] = {
    let mut actions = [Action::Discard; SLOTS + 1];
    let mut index = 0;
    while index < SLOTS {
        actions[index] = Action::Place(Slot::from_index(index));
        index += 1;
    }
    actions
};

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Place(slot) => slot.fmt(f),
            _ => WORDS.iter().find(|(action, _)| action == self).ok_or(fmt::Error)?.1.fmt(f),
        }
    }
}

impl FromStr for Action {
    type Err = UnknownAction;

    fn from_str(text: &str) -> Result<Action, UnknownAction> {
        let word = WORDS.iter().find(|(_, word)| word.eq_ignore_ascii_case(text));
        let slot = || text.parse().ok().and_then(Slot::new).map(Action::Place);
        word.map(|&(action, _)| action).or_else(slot).ok_or(UnknownAction)
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Action::Place(slot) => slot.serialize(serializer),
            word => serializer.collect_str(word),
        }
    }
}
