//! All that the open play of a round has shown one seat.

use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::card::SLOTS;
use crate::games::racko::pile::Pile;
use crate::games::racko::players::sets::Cards;
use crate::games::racko::players::whereabouts::this_round;
use crate::games::racko::{Card, Event, Slot, View};

/// What is known of the card in another seat's slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Holding {
    #[default]
    Dealt,
    /// An unseen card from the stock, which its owner chose to put there.
    Drawn,
    Known(Card),
}

/// What a seat's turns have given away.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trail {
    pub(super) slots: [Holding; SLOTS],
    pub(super) turns: usize,
    pub(super) takes: usize,
    /// Its turns since it last filled a slot.
    pub(super) idle_turns: usize,
    /// How often it has filled a slot that it had filled before.
    pub(super) refills: usize,
    /// The discards that it left.
    pub(super) declined: Cards,
    /// The cards that it drew and threw away.
    pub(super) rejected: Cards,
}

/// The round as it stood when the seat's turn began.
#[derive(Clone, Debug)]
pub(super) struct Knowledge {
    /// The cards that may be in the stock.
    pub(super) stock: Cards,
    pub(super) stock_size: usize,
    /// The stock, once a flip has shown its order. Until then it is empty.
    pub(super) order: Pile<Card>,
    pub(super) discards: Pile<Card>,
    pub(super) trails: [Trail; MAX_SEATS],
}

impl Knowledge {
    /// With `recalls_order` false, a flipped pile counts as shuffled.
    pub(super) fn new(view: &View<'_>, recalls_order: bool) -> Knowledge {
        let game = view.game();
        let mut known = Knowledge {
            stock: Cards::deck(game.cards()),
            stock_size: game.cards() - SLOTS * game.seats(),
            order: Pile::new(Card::LOWEST),
            discards: Pile::new(Card::LOWEST),
            trails: Default::default(),
        };
        for event in this_round(view) {
            match *event {
                Event::Deal { top, .. } => known.turn_up(top),
                Event::Recycle { top } => {
                    let pile = known.discards.cards();
                    (known.stock, known.stock_size) = (pile.iter().collect(), pile.len());
                    if recalls_order {
                        known.order.refill(pile).reverse();
                    }
                    known.turn_up(top);
                }
                Event::Turn { seat, took, slot, discarded } => {
                    known.follow(seat, took, slot, discarded);
                }
                Event::RoundEnd { .. } | Event::Score { .. } => {}
            }
        }
        known.stock = known.stock - view.rack().cards().iter().collect::<Cards>();
        known
    }

    /// The top of the stock, if it is known.
    pub(super) fn next_card(&self) -> Option<Card> {
        self.order.cards().last().copied()
    }

    /// The cards whose turn to come is known if the pile is to be flipped, each with the number
    /// of draws that go before it.
    pub(super) fn arrivals(&self) -> impl Iterator<Item = (Card, usize)> {
        let stock = self.order.cards().iter().copied().rev().zip(0..);
        // The lowest discard is turned up just as the one above it comes to be drawn.
        let waits = std::iter::once(self.stock_size).chain(self.stock_size..);
        stock.chain(self.discards.cards().iter().copied().zip(waits))
    }

    fn draw(&mut self) -> Option<Card> {
        self.stock_size -= 1;
        let card = (!self.order.is_empty()).then(|| self.order.pop())?;
        self.stock = self.stock - card;
        Some(card)
    }

    fn discard(&mut self, card: Card) {
        self.discards.push(card);
        self.stock = self.stock - card;
    }

    fn turn_up(&mut self, top: Card) {
        self.draw();
        self.discards.clear();
        self.discard(top);
    }

    fn follow(&mut self, seat: Seat, took: Option<Card>, slot: Option<Slot>, discarded: Card) {
        let offered = self.discards.top();
        let card = if took.is_some() { Some(self.discards.pop()) } else { self.draw() };
        self.discard(discarded);
        let trail = &mut self.trails[seat.index()];
        trail.turns += 1;
        match took {
            Some(_) => trail.takes += 1,
            None => trail.declined |= offered,
        }
        if let Some(slot) = slot {
            let holding = &mut trail.slots[slot.index()];
            trail.refills += usize::from(*holding != Holding::Dealt);
            *holding = card.map_or(Holding::Drawn, Holding::Known);
            trail.idle_turns = 0;
        } else {
            trail.rejected |= discarded;
            trail.idle_turns += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::racko::players::testing::{game, self_play};
    use crate::players::Random;

    #[test]
    fn all_that_it_claims_to_know_is_so() {
        let (mut orders, mut holdings) = (0, 0);
        for options in ["max_turns=60", "rules=official,recycle=shuffle,max_turns=30,target=60"] {
            let game = game(options, 3);
            self_play(&game, 0, &mut Random, |state, seat, _| {
                let view = game.view(state, seat);
                if view.drawn().is_some() {
                    return;
                }
                let known = Knowledge::new(&view, !game.shuffles_discards());
                let stock: Cards = state.stock.cards().iter().collect();
                assert_eq!((known.stock & stock, known.stock_size), (stock, stock.len()));
                assert_eq!(known.discards, state.discards);
                if known.next_card().is_some() {
                    assert_eq!((&known.order, known.stock), (&state.stock, stock));
                    orders += 1;
                }
                for (trail, rack) in known.trails.iter().zip(&state.racks) {
                    for (holding, card) in trail.slots.iter().zip(rack.cards()) {
                        if let Holding::Known(claimed) = holding {
                            assert_eq!(claimed, card);
                            holdings += 1;
                        }
                    }
                }
            });
        }
        assert!(orders > 50 && holdings > 50);
    }
}
