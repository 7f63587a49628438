//! Possible worlds: states that agree with all that one seat has seen.

use std::ops::Range;

use super::card::{Card, MAX_CARDS, SLOTS, Slot};
use super::event::Event;
use super::rules::Racko;
use super::sets::Cards;
use super::state::State;
use super::view::View;
use crate::dice::{Dealer, Dice};
use crate::game::{Game, MAX_SEATS, Sample, Seat};

/// Every way to place the hidden cards is equally likely. What the other seats chose to do is
/// taken as no evidence, except that a seat which played on had no rack that must go out.
impl Sample for Racko {
    fn sample(&self, view: &View<'_>, dice: &mut Dice) -> Option<State> {
        World::new(view, usize::MAX, dice).map(|world| world.state)
    }
}

/// A possible state, with the places whose cards are made up.
pub(super) struct World<'a> {
    game: &'a Racko,
    pub(super) state: State,
    /// In the order of their shuffles.
    hidden: Vec<Hidden>,
}

#[derive(Clone, Copy)]
struct Hidden {
    /// The recycles before its card was last shuffled. Only cards that were shuffled together can
    /// change places.
    shuffle: u32,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Rack(Seat, Slot),
    Stock(usize),
}

impl<'a> World<'a> {
    /// Deals the hidden cards until they agree with the view, as those of a real game can. There is
    /// no world if its seat is not to move, or after so many `tries`.
    pub(super) fn new(view: &View<'a>, tries: usize, dice: &mut Dice) -> Option<World<'a>> {
        let (game, state) = (view.game(), view.without_secrets(Dealer::new(dice.bits(), 0))?);
        let (hidden, mut cards) = hidden_from(view);
        let mut world = World { game, state, hidden };
        for _ in 0..tries {
            cards.chunk_by_mut(|a, b| a.0 == b.0).for_each(|together| dice.shuffle(together));
            cards.iter().enumerate().for_each(|(index, &(_, card))| world.put(index, card));
            if Seat::all(game.seats).all(|seat| world.explains_playing_on(seat)) {
                return Some(world);
            }
        }
        None
    }

    /// The hidden places that are in racks, by their indices.
    pub(super) fn hidden_slots(&self) -> Vec<usize> {
        (0..self.hidden.len()).filter(|&index| self.holder(index).is_some()).collect()
    }

    /// The seat whose rack has the hidden place at `index`, unless it is in the stock.
    pub(super) fn holder(&self, index: usize) -> Option<Seat> {
        match self.hidden[index].place {
            Place::Rack(seat, _) => Some(seat),
            Place::Stock(_) => None,
        }
    }

    /// The hidden places whose cards could be at `index`.
    pub(super) fn shuffled_with(&self, index: usize) -> Range<usize> {
        let end_of = |shuffle| self.hidden.partition_point(|it| it.shuffle < shuffle);
        end_of(self.hidden[index].shuffle)..end_of(self.hidden[index].shuffle + 1)
    }

    pub(super) fn swap(&mut self, first: usize, second: usize) {
        let cards = [first, second].map(|index| match self.hidden[index].place {
            Place::Rack(seat, slot) => self.state.racks[seat.index()][slot],
            Place::Stock(at) => self.state.stock.cards()[at],
        });
        self.put(first, cards[1]);
        self.put(second, cards[0]);
    }

    fn put(&mut self, index: usize, card: Card) {
        match self.hidden[index].place {
            Place::Rack(seat, slot) => drop(self.state.racks[seat.index()].replace(slot, card)),
            Place::Stock(at) => self.state.stock.cards_mut()[at] = card,
        }
    }

    /// Whether none of the turns of `seat` in this round left it a rack that must go out.
    pub(super) fn explains_playing_on(&self, seat: Seat) -> bool {
        let mut rack = self.state.racks[seat.index()];
        let events = self.game.view(&self.state, seat).this_round();
        self.game.has_bonus()
            || events.iter().rev().all(|event| match *event {
                Event::Turn { seat: mover, slot, discarded, .. } if mover == seat => {
                    let was_allowed = !self.game.can_go_out(&rack);
                    slot.map(|slot| rack.replace(slot, discarded));
                    was_allowed
                }
                _ => true,
            })
    }
}

/// The places that `view` cannot see and the cards that fill them, both in the order of their shuffles.
fn hidden_from(view: &View<'_>) -> (Vec<Hidden>, Vec<(u32, Card)>) {
    let (mut of_card, mut of_slot) = ([0; MAX_CARDS + 1], [[0; SLOTS]; MAX_SEATS]);
    let mut recycles = 0;
    for event in view.this_round() {
        recycles += u32::from(matches!(event, Event::Recycle { .. }));
        if let Event::Turn { seat, slot: Some(slot), .. } = *event {
            of_slot[seat.index()][slot.index()] = recycles;
        }
        // A card that has been face up is hidden only if the next recycle shuffled it.
        if let Event::Deal { top, .. }
        | Event::Recycle { top }
        | Event::Turn { discarded: top, .. } = *event
        {
            of_card[top.number()] = recycles + 1;
        }
    }

    let mut hidden = Vec::new();
    for seat in Seat::all(view.game().seats) {
        let known = view.known_rack(seat);
        hidden.extend(Slot::all().filter(|slot| known[slot.index()] == 0).map(|slot| Hidden {
            shuffle: of_slot[seat.index()][slot.index()],
            place: Place::Rack(seat, slot),
        }));
    }
    let stock = view.known_stock().len()..view.stock_size();
    hidden.extend(stock.map(|at| Hidden { shuffle: recycles, place: Place::Stock(at) }));
    hidden.sort_by_key(|it| it.shuffle);

    let cards = Cards::deck(view.game().cards) - view.traced() - view.own_cards();
    let mut cards = Vec::from_iter(cards.iter().map(|card| (of_card[card.number()], card)));
    cards.sort();
    (hidden, cards)
}
