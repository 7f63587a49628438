//! Rack-O as text.

use super::card::{Card, Slot};
use super::event::Event;
use super::rack::Rack;
use super::rules::Racko;
use super::state::State;
use crate::game::Seat;

/// The slot numbers, aligned with [`rack_row`].
pub(crate) fn slot_row() -> String {
    Slot::all().map(|slot| format!("{slot:>4}")).collect()
}

pub(crate) fn rack_row(rack: &Rack) -> String {
    rack.cards().iter().map(|card| format!("{card:>4}")).collect()
}

/// An event as a line of text, with each seat called by its `name`.
pub(crate) fn narrate(game: &Racko, event: &Event, name: impl Fn(Seat) -> String) -> String {
    match *event {
        Event::Deal { round, first, top } if game.official.is_some() => {
            format!("Round {round} is dealt, with {top} turned up. {} starts.", name(first))
        }
        Event::Deal { first, top, .. } => {
            format!("The cards are dealt, with {top} turned up. {} starts.", name(first))
        }
        Event::Turn { seat, took, slot, discarded } => {
            let deed = match (took, slot) {
                (Some(card), Some(slot)) => format!("took the {card} for slot {slot}"),
                (None, Some(slot)) => format!("drew a card for slot {slot}"),
                (_, None) => {
                    return format!("{} drew the {discarded} and discarded it.", name(seat));
                }
            };
            format!("{} {deed} and discarded the {discarded}.", name(seat))
        }
        Event::Recycle { top } => {
            let how = if game.shuffles_discards { "shuffled" } else { "turned over" };
            format!("The stock ran out: the discards were {how}, with {top} turned up.")
        }
        Event::RoundEnd { out: Some(seat) } => format!("Rack-O! {} went out.", name(seat)),
        Event::RoundEnd { out: None } => "The turns ran out before anyone went out.".to_owned(),
        Event::Score { seat, rack, points } if game.official.is_some() => {
            format!("{}   {} scores {points}", rack_row(&rack), name(seat))
        }
        Event::Score { seat, rack, .. } => format!("{}   {}", rack_row(&rack), name(seat)),
    }
}

/// The latest turn and what came of it, then the table with every card face up.
pub(super) fn open_table(game: &Racko, state: &State) -> String {
    let is_turn = |event: &Event| matches!(event, Event::Turn { .. });
    let latest = &state.events[state.events.iter().rposition(is_turn).unwrap_or(0)..];
    let name = |seat| format!("Seat {seat}");
    let mut lines: Vec<String> = latest.iter().map(|event| narrate(game, event, name)).collect();
    lines.push(format!("slot    {}", slot_row()));
    for seat in Seat::all(game.seats) {
        let total = game.official.map(|_| format!("   total {}", state.totals[seat.index()]));
        let rack = rack_row(&state.racks[seat.index()]);
        lines.push(format!("seat {seat}  {rack}{}", total.unwrap_or_default()));
    }
    let from_top =
        |pile: &[Card]| pile.iter().rev().map(|card| format!(" {card}")).collect::<String>();
    lines.push(format!("discards, from the top:{}", from_top(state.discards.cards())));
    lines.push(format!("stock, from the top:{}", from_top(state.stock.cards())));
    lines.join("\n") + "\n"
}
