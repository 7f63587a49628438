//! The table with every card face up, as a replay shows it.

use super::card::{Card, SLOTS, Slot};
use super::event::Event;
use super::render::{narrate, rack_row, slot_row};
use super::rules::Racko;
use super::state::{Phase, State};
use crate::game::{Diagram, Piece, Seat};

/// The latest turn and what came of it, then the racks and the piles.
pub(super) fn text(game: &Racko, state: &State) -> String {
    let mut lines = news(game, state);
    lines.push(format!("slot    {}", slot_row()));
    for seat in Seat::all(game.seats) {
        let total = game.official.map(|_| format!("   total {}", state.totals[seat.index()]));
        let rack = rack_row(&state.racks[seat.index()]);
        lines.push(format!("seat {seat}  {rack}{}", total.unwrap_or_default()));
    }
    lines.extend(piles(state));
    lines.join("\n") + "\n"
}

impl Racko {
    pub(crate) fn diagram(&self, state: &State) -> Diagram {
        let filled = match latest_events(state) {
            [.., Event::Deal { .. }] => None,
            [Event::Turn { seat, slot, .. }, ..] => slot.map(|slot| (*seat, slot)),
            _ => None,
        };
        let row = |seat: Seat| {
            let total = self.official.map(|_| format!(", total {}", state.totals[seat.index()]));
            let card = |(slot, card): (Slot, &Card)| Piece::Card {
                number: card.number() as u8,
                is_marked: filled == Some((seat, slot)),
            };
            let cards = Slot::all().zip(state.racks[seat.index()].cards()).map(card);
            (format!("Seat {seat}{}", total.unwrap_or_default()), cards.collect())
        };
        let mut lines = news(self, state);
        if let Phase::PlaceStockCard(card) | Phase::PlaceDiscard(card) = state.phase {
            lines.push(format!("Seat {} has the {card} to place.", state.mover));
        }
        lines.extend(piles(state));
        Diagram {
            columns: SLOTS,
            rows: Seat::all(self.seats).map(row).collect(),
            text: lines.join("\n"),
        }
    }
}

fn latest_events(state: &State) -> &[Event] {
    let is_turn = |event: &Event| matches!(event, Event::Turn { .. });
    &state.events[state.events.iter().rposition(is_turn).unwrap_or(0)..]
}

fn news(game: &Racko, state: &State) -> Vec<String> {
    let name = |seat| format!("Seat {seat}");
    latest_events(state).iter().map(|event| narrate(game, event, name)).collect()
}

fn piles(state: &State) -> [String; 2] {
    [("discards", &state.discards), ("stock", &state.stock)].map(|(name, pile)| {
        let cards: String = pile.cards().iter().rev().map(|card| format!(" {card}")).collect();
        format!("{name}, from the top:{cards}")
    })
}
