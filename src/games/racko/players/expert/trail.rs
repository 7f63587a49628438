//! What each seat's turns in a round have given away.

use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::card::SLOTS;
use crate::games::racko::knowledge::Holding;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Card, Event, Slot, View};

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

impl Trail {
    /// The trail of each seat. With `recalls_order` false, a flipped pile counts as shuffled.
    pub(super) fn all(view: &View<'_>, recalls_order: bool) -> [Trail; MAX_SEATS] {
        let (mut trails, mut offered) = ([Trail::default(); MAX_SEATS], Card::LOWEST);
        for event in view.this_round() {
            match *event {
                Event::Deal { top, .. } | Event::Recycle { top } => offered = top,
                Event::Turn { seat, took, slot, discarded } => {
                    trails[seat.index()].follow(offered, took, slot, discarded);
                    offered = discarded;
                }
                Event::RoundEnd { .. } | Event::Score { .. } => {}
            }
        }
        if recalls_order && view.is_stock_known() {
            for (seat, trail) in Seat::all(view.game().seats()).zip(&mut trails) {
                for (holding, number) in trail.slots.iter_mut().zip(view.known_rack(seat)) {
                    let card = Card::new(number.into()).filter(|it| view.traced().has(it.number()));
                    *holding = card.map_or(*holding, Holding::Known);
                }
            }
        }
        trails
    }

    fn follow(&mut self, offered: Card, took: Option<Card>, slot: Option<Slot>, discarded: Card) {
        self.turns += 1;
        match took {
            Some(_) => self.takes += 1,
            None => self.declined |= offered,
        }
        if let Some(slot) = slot {
            let holding = &mut self.slots[slot.index()];
            self.refills += usize::from(*holding != Holding::Dealt);
            *holding = took.map_or(Holding::Drawn, Holding::Known);
            self.idle_turns = 0;
        } else {
            self.rejected |= discarded;
            self.idle_turns += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::racko::knowledge::Knowledge;
    use crate::games::racko::players::testing::{game, self_play};
    use crate::players::Random;

    #[test]
    fn all_that_a_seat_claims_to_know_is_so() {
        let (mut orders, mut holdings) = (0, 0);
        for options in ["max_turns=60", "rules=official,recycle=shuffle,max_turns=30,target=60"] {
            let (game, mut began) = (game(options, 3), None);
            self_play(&game, 0, &mut Random, |state, seat, _| {
                let (view, recalls_order) = (game.view(state, seat), !game.shuffles_discards());
                let began = match view.drawn() {
                    None => began.insert(state.clone()),
                    Some(_) => began.as_mut().unwrap(),
                };
                let known = Knowledge::new(&view, recalls_order);
                let stock: Cards = began.stock.cards().iter().collect();
                let racks: Cards = began.racks[..3].iter().flat_map(|it| it.cards()).collect();
                assert_eq!((known.stock - racks, known.stock_size), (stock, stock.len()));
                assert_eq!(known.held_by_others(&view) - racks, Cards::NONE);
                assert_eq!(known.discards, began.discards);
                if known.next_card().is_some() {
                    assert_eq!((&known.order, known.stock), (&began.stock, stock));
                    orders += 1;
                }
                for (trail, rack) in Trail::all(&view, recalls_order).iter().zip(&state.racks) {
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
