//! Rack-O as text.

use itertools::Itertools;

use super::action::Action;
use super::card::{Card, SLOTS, Slot};
use super::event::Event;
use super::rack::Rack;
use super::rules::Racko;
use super::scoring::bonus;
use super::view::View;
use crate::game::Seat;

/// The slot numbers, aligned with [`rack_row`].
pub(crate) fn slot_row() -> String {
    Slot::all().map(|slot| format!("{slot:>4}")).collect()
}

pub(crate) fn rack_row(rack: &Rack) -> String {
    rack.cards().iter().map(|card| format!("{card:>4}")).collect()
}

/// A rack under its slot numbers, and how near it is to going out. The cards that ascend from
/// slot 1 pass through `in_order`.
pub(crate) fn own_rack(game: &Racko, rack: &Rack, in_order: impl Fn(&str) -> String) -> String {
    let (row, ascent) = (rack_row(rack), rack.ascent());
    let (ascending, rest) = row.split_at(row.len() / SLOTS * ascent);
    let run = match (game.run, rack.longest_run()) {
        (0, _) if !game.has_bonus() => String::new(),
        (0, longest) => format!(" Its longest run is {longest}."),
        (needed, longest) => format!(" Its longest run is {longest}, and it needs {needed}."),
    };
    format!(
        "Slot{}\nCard{}{rest}\nYour rack ascends as far as slot {ascent}.{run}",
        slot_row(),
        in_order(ascending)
    )
}

/// All that the seat of `view` has seen of the piles and of the other racks, in this round.
pub(crate) fn seen(view: &View<'_>, name: impl Fn(Seat) -> String) -> String {
    let from_top = |pile: &[Card]| match pile {
        [] => "none".to_owned(),
        cards => cards.iter().rev().join(" "),
    };
    let mut lines = vec![format!("The discards, from the top: {}", from_top(view.discards()))];
    if !view.known_stock().is_empty() {
        lines.push(format!("The stock, from the top: {}", from_top(view.known_stock())));
    }
    for owner in Seat::all(view.game().seats).filter(|&seat| seat != view.seat()) {
        let was_filled = |place| {
            let fills = |it: &Event| matches!(*it, Event::Turn { seat, slot, .. } if seat == owner && slot == Some(place));
            view.this_round().iter().any(fills)
        };
        let cell = |(slot, number)| match number {
            0 => format!("{:>4}", if was_filled(slot) { 'x' } else { '.' }),
            number => format!("{number:>4}"),
        };
        let cards: String = Slot::all().zip(view.known_rack(owner)).map(cell).collect();
        lines.push(format!("The rack of {}:\nSlot{}\nCard{cards}", name(owner), slot_row()));
    }
    lines.push(
        "A number is a card that was taken from the discards, an x is one that was drawn from the \
         stock, and a dot has not changed since the deal."
            .to_owned(),
    );
    lines.join("\n")
}

/// What `rack` earned its `points` for under the official rules, such as `for 3 in order`.
pub(crate) fn reckoning(game: &Racko, rack: &Rack, points: u16) -> String {
    let went_out = points == game.points(rack, true);
    match rack.longest_run() {
        _ if !went_out => format!("for {} in order", rack.ascent()),
        run if game.has_bonus() && bonus(run) > 0 => format!("for going out with a run of {run}"),
        _ => "for going out".to_owned(),
    }
}

/// What `action` does in the position of `view`, as an order: `take the 17`.
pub(crate) fn advice(view: &View<'_>, action: Action) -> String {
    let card = view.drawn().or(view.top_discard()).map(|card| card.to_string()).unwrap_or_default();
    match action {
        Action::DrawStock => "draw from the stock".to_owned(),
        Action::TakeDiscard => format!("take the {card}"),
        Action::Place(slot) => {
            format!("replace the {} in slot {slot} with the {card}", view.rack()[slot])
        }
        Action::Discard => format!("discard the {card}"),
        Action::GoOut => "go out".to_owned(),
        Action::PlayOn => "play on".to_owned(),
    }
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
