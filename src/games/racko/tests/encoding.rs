//! Holds the encoding to one worked out from the bot protocol alone, which tells nothing hidden.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::games::conformance::{racko_rules, seeded};
use crate::games::racko::Racko;
use crate::{Dice, Encode, Game, GameView, Match, Registry, Seat, Status};

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

fn numbers(value: &Value) -> Vec<usize> {
    value.as_array().unwrap().iter().map(number).collect()
}

/// What somebody who watches the table knows. A card that is not known is 0.
#[derive(Default)]
struct Onlooker {
    racks: [[usize; 10]; 4],
    discards: Vec<usize>,
    stock: Vec<usize>,
    unplaced: BTreeSet<usize>,
    turns: usize,
    first: usize,
}

impl Onlooker {
    fn see(&mut self, rules: &Value, event: &Value) {
        let top = number(&event["top"]);
        match event["event"].as_str().unwrap() {
            "deal" => {
                let unplaced = (1..=number(&rules["cards"])).collect();
                *self = Onlooker { unplaced, first: number(&event["first"]), ..Default::default() };
                self.discards.push(top);
            }
            "recycle" => {
                let pile = std::mem::replace(&mut self.discards, vec![top]);
                match rules["recycle"] == "flip" {
                    true => (self.stock, self.unplaced) = (pile[1..].to_vec(), BTreeSet::new()),
                    false => self.unplaced = pile.into_iter().collect(),
                }
            }
            "turn" => {
                let drawn = match number(&event["took"]) {
                    0 if self.stock.is_empty() => 0,
                    0 => self.stock.remove(0),
                    _ => self.discards.pop().unwrap(),
                };
                if let slot @ 1.. = number(&event["slot"]) {
                    self.racks[number(&event["seat"]) - 1][slot - 1] = drawn;
                }
                self.discards.push(number(&event["discarded"]));
                self.turns += 1;
            }
            _ => {}
        }
        self.unplaced.remove(self.discards.last().unwrap());
    }

    fn observation(&self, rules: &Value, seats: usize, seat: usize, view: &Value) -> Vec<f32> {
        let share = |part: usize, whole: usize| part as f32 / whole as f32;
        let cards = |list: Vec<usize>, length| {
            let scaled = list.into_iter().map(|card| share(card, number(&rules["cards"])));
            scaled.chain(std::iter::repeat(0.0)).take(length).collect::<Vec<_>>()
        };
        let (rack, drawn) = (numbers(&view["rack"]), number(&view["drawn"]));
        let (size, round) = (number(&view["stock_size"]), number(&view["round"]));
        let stock = self.stock[self.stock.len().saturating_sub(size)..].to_vec();
        let others = (1..seats).flat_map(|ahead| self.racks[(seat + ahead) % seats]);
        let may_be_in_stock = |card| {
            let is_held = rack.contains(&card) || card == drawn;
            stock.contains(&card) || self.unplaced.contains(&card) && !is_held
        };
        let total = |ahead| match (number(&rules["target"]), ahead < seats) {
            (target @ 1.., true) => {
                let total = numbers(&view["totals"])[(seat + ahead) % seats];
                share(total, total + target)
            }
            _ => 0.0,
        };
        let turns = number(&rules["max_turns"]) * seats;
        [
            cards(rack.iter().copied().chain(others).collect(), 40),
            cards(vec![drawn], 1),
            ["draw", "place", "declare"].map(|it| f32::from(view["decision"] == it)).to_vec(),
            cards(numbers(&view["discards"]).into_iter().rev().collect(), 40),
            cards(stock.clone(), 40),
            (1..=60).map(|card| f32::from(may_be_in_stock(card))).collect(),
            (0..4).map(total).collect(),
            cards(vec![size], 1),
            vec![
                share(turns - self.turns, turns),
                share(round, number(&rules["max_rounds"]).max(1)),
                share((self.first - 1 + seats - seat) % seats, seats),
            ],
        ]
        .concat()
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_observation_follows_from_what_a_bot_is_told((spec, players) in racko_rules(), seed: u64) {
        let registry = Registry::builtin();
        let racko: Racko = registry.game(&spec, players).unwrap();
        let (rules, seats) = (json!(racko), racko.seats());
        let (mut game, mut dice) = (Match::new(racko.clone(), seed), Dice::new(seed));
        let mut player = registry.player(&racko, dice.pick(&["random", "slots"])).unwrap();
        let (mut onlooker, mut seen) = (Onlooker::default(), 0);
        loop {
            for event in game.view(Seat::FIRST).public_events().skip(seen) {
                onlooker.see(&rules, &json!(event));
                seen += 1;
            }
            for seat in Seat::all(seats) {
                let (view, mut found) = (game.view(seat), [-1.0; 192]);
                racko.encode(&view, seat, &mut found);
                let expected = onlooker.observation(&rules, seats, seat.index(), &json!(view));
                prop_assert_eq!(&found[..], &expected[..]);
                prop_assert!(found.iter().all(|number| (0.0..=1.0).contains(number)));
            }
            let Status::ToMove(_) = game.status() else { break };
            game.ask(&mut player).unwrap();
        }
    }
}
