//! Samples, held to a history that is taken back card by card.

use std::collections::HashSet;

use proptest::prelude::*;

use crate::games::conformance::{Conforms, racko_rules, seeded};
use crate::games::racko::state::Phase;
use crate::games::racko::{Card, Event, Racko, State};
use crate::{Dealer, Dice, Game, Registry, Sample, Seat, Status};

/// Panics unless some deal and some shuffles lead to `state` by the events of its round.
fn assert_reachable(game: &Racko, state: &State) {
    let events = game.view(state, state.mover).this_round();
    let mut piles: Vec<Vec<Card>> = Vec::new();
    for event in events {
        match *event {
            Event::Deal { top, .. } | Event::Recycle { top } => piles.push(vec![top]),
            Event::Turn { took, discarded, .. } => {
                let pile = piles.last_mut().unwrap();
                assert_eq!(took, pile.pop_if(|_| took.is_some()));
                pile.push(discarded);
            }
            _ => unreachable!(),
        }
    }

    let (mut racks, mut stock) = (state.racks, state.stock.cards().to_vec());
    if let Phase::PlaceStockCard(card) = state.phase {
        stock.push(card);
    }
    for event in events.iter().rev() {
        match *event {
            Event::Turn { seat, took, slot, discarded } => {
                let rack = &mut racks[seat.index()];
                assert!(game.has_bonus() || !game.can_go_out(rack));
                let card = slot.map_or(discarded, |slot| rack.replace(slot, discarded));
                assert_eq!(took.unwrap_or(card), card);
                stock.extend(took.is_none().then_some(card));
            }
            Event::Recycle { top } => {
                piles.pop();
                stock.push(top);
                let (mut turned, mut pile) =
                    (Vec::from_iter(stock.drain(..).rev()), piles.last().unwrap().clone());
                if game.shuffles_discards() {
                    turned.sort();
                    pile.sort();
                }
                assert_eq!(turned, pile);
            }
            Event::Deal { top, .. } => stock.push(top),
            _ => unreachable!(),
        }
    }
    stock.extend(racks[..game.seats()].iter().flat_map(|rack| rack.cards()));
    stock.sort();
    assert_eq!(stock, Card::DECK[..game.cards()]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_sample_could_have_come_from_the_open_play((spec, players) in racko_rules(), seed: u64) {
        let game: Racko = Registry::builtin().game(&spec, players).unwrap();
        let (mut state, mut dice) = (game.deal(Dealer::new(seed, 0)), Dice::new(seed));
        while let (Status::ToMove(seat), ..150) = (game.status(&state), state.turns) {
            let view = game.view(&state, seat);
            assert_reachable(&game, &game.sample(&view, &mut dice).unwrap());
            prop_assert!(game.sample(&game.view(&state, seat.next(game.seats())), &mut dice).is_none());
            let action = game.purposeful_action(&view, &mut dice);
            game.apply(&mut state, action).unwrap();
        }
    }
}

#[test]
fn hidden_cards_are_spread_evenly_and_later_shuffles_differ() {
    let game: Racko = Registry::builtin().game("racko:cards=30", 2).unwrap();
    let (state, mut dice) = (game.deal(Dealer::new(1, 0)), Dice::new(1));
    let (mut counts, mut shuffles) = ([0.0_f64; 31], HashSet::new());
    for _ in 0..1900 {
        let world = game.sample(&game.view(&state, Seat::FIRST), &mut dice).unwrap();
        counts[world.racks[1].cards()[3].number()] += 1.0;
        shuffles.insert(world.dealer.dice(1, 0).bits());
    }
    let seen = Vec::from_iter(counts.into_iter().filter(|&count| count > 0.0));
    let chi_squared: f64 = seen.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    // That is the 99.9th percentile with 18 degrees of freedom.
    assert!(seen.len() == 19 && chi_squared < 42.3, "{counts:?}");
    assert!(shuffles.len() == 1900 && !shuffles.contains(&state.dealer.dice(1, 0).bits()));
}
