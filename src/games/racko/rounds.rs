//! What each seat had and did in each round of a game.

use super::event::Event;
use super::rack::Rack;
use super::rules::Racko;
use super::state::State;
use crate::game::Seat;

#[derive(Clone, Copy)]
pub(crate) struct SeatRound {
    pub(crate) round: u64,
    pub(crate) seat: Seat,
    pub(crate) went_first: bool,
    pub(crate) went_out: bool,
    /// Its turns, by the pile that it drew from.
    pub(crate) from_stock: u64,
    pub(crate) from_discards: u64,
    pub(crate) points: u16,
    pub(crate) dealt: Rack,
    pub(crate) last: Rack,
}

impl Racko {
    /// Each seat's part in each round up to `state`. A round that is still open has scored nothing.
    pub(crate) fn rounds(&self, state: &State) -> Vec<SeatRound> {
        let rounds = state.events.chunk_by(|_, next| !matches!(next, Event::Deal { .. }));
        let parts = rounds.zip(1..).flat_map(|(events, round)| {
            Seat::all(self.seats).map(move |seat| part_of(seat, round, events, state))
        });
        parts.collect()
    }
}

/// Goes back through the round, and undoes each swap to find the rack that was dealt.
fn part_of(own: Seat, round: u64, events: &[Event], state: &State) -> SeatRound {
    let rack = state.racks[own.index()];
    let mut part = SeatRound {
        round,
        seat: own,
        went_first: false,
        went_out: false,
        from_stock: 0,
        from_discards: 0,
        points: 0,
        dealt: rack,
        last: rack,
    };
    for event in events.iter().rev() {
        match *event {
            Event::Score { seat, rack, points } if seat == own => {
                (part.dealt, part.last, part.points) = (rack, rack, points);
            }
            Event::RoundEnd { out } => part.went_out = out == Some(own),
            Event::Turn { seat, took, slot, discarded } if seat == own => {
                *if took.is_some() { &mut part.from_discards } else { &mut part.from_stock } += 1;
                slot.map(|slot| part.dealt.replace(slot, discarded));
            }
            Event::Deal { first, .. } => part.went_first = first == own,
            _ => {}
        }
    }
    part
}
