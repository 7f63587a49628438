use serde::Serialize;

use super::card::{Card, Slot};
use super::rack::Rack;
use crate::game::Seat;

/// Something that happened in the open.
///
/// A choice to play on is not among them, since it would give away a sorted rack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// A round was dealt.
    #[non_exhaustive]
    Deal {
        /// The round, counting from 1.
        round: u16,
        /// The seat with the first turn.
        first: Seat,
        /// The card turned up as the discard pile.
        top: Card,
    },
    /// A seat drew a card and discarded one.
    #[non_exhaustive]
    Turn {
        /// Whose turn it was.
        seat: Seat,
        /// The discard that it took, or `None` if it drew from the stock.
        took: Option<Card>,
        /// The slot that it filled, or `None` if it discarded what it drew.
        slot: Option<Slot>,
        /// The card that went onto the discard pile.
        discarded: Card,
    },
    /// The stock ran out, and the discard pile became the stock.
    #[non_exhaustive]
    Recycle {
        /// The card turned up as the new discard pile.
        top: Card,
    },
    /// The round ended. A [`Score`](Event::Score) follows for each seat.
    #[non_exhaustive]
    RoundEnd {
        /// The seat that went out, or `None` if the turns ran out.
        out: Option<Seat>,
    },
    /// A rack was laid open at the end of a round.
    #[non_exhaustive]
    Score {
        /// Whose rack it is.
        seat: Seat,
        /// The rack as it stood. Outside programs are told only its points.
        #[serde(skip)]
        rack: Rack,
        /// What it scored: always 0 under the simple rules.
        points: u16,
    },
}
