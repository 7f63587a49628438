//! The rulebook written out again in plain vectors, to play beside the real thing.

use proptest::prelude::*;

use crate::games::conformance::{Conforms, racko_rules, seeded};
use crate::games::racko::{Action, Card, Racko, State};
use crate::{Dealer, Dice, Game, GameView, Outcome, Registry, Seat, Status};

#[derive(Debug, PartialEq)]
struct Cards {
    racks: Vec<Vec<usize>>,
    /// Both piles have their top card first.
    stock: Vec<usize>,
    discards: Vec<usize>,
}

impl Cards {
    fn of(game: &Racko, state: &State) -> Cards {
        let numbers = |cards: &[Card]| cards.iter().map(|card| card.number()).collect::<Vec<_>>();
        let top_first = |cards| numbers(cards).into_iter().rev().collect();
        Cards {
            racks: state.racks[..game.seats].iter().map(|rack| numbers(rack.cards())).collect(),
            stock: top_first(state.stock.cards()),
            discards: top_first(state.discards.cards()),
        }
    }

    fn dealt(game: &Racko, dealer: Dealer, round: u32) -> Cards {
        let mut stock: Vec<usize> = (1..=game.cards).collect();
        dealer.dice(round, 0).shuffle(&mut stock);
        stock.reverse();
        let mut racks = vec![Vec::new(); game.seats];
        for (count, card) in stock.drain(..10 * game.seats).enumerate() {
            let rack = &mut racks[(round as usize + count) % game.seats];
            rack.insert(if game.official.is_some() { 0 } else { rack.len() }, card);
        }
        Cards { racks, discards: vec![stock.remove(0)], stock }
    }
}

fn has_run(rack: &[usize], length: usize) -> bool {
    rack.windows(length).any(|run| run.iter().copied().eq(run[0]..run[0] + length))
}

/// The real game, which makes the choices that the model then follows.
struct Real<'a> {
    game: &'a Racko,
    state: State,
    dice: Dice,
}

impl Real<'_> {
    fn decide(&mut self, seat: usize) -> Action {
        let seat = Seat::from_index(seat);
        assert_eq!(self.game.status(&self.state), Status::ToMove(seat));
        let action = match self.game.view(&self.state, seat) {
            view if self.dice.below(10) == 0 => self.dice.pick(view.legal_actions()),
            view => self.game.purposeful_action(&view, &mut self.dice),
        };
        self.game.apply(&mut self.state, action).unwrap();
        action
    }
}

/// Gives the final racks, and the seat that went out.
fn play_round(real: &mut Real<'_>, dealer: Dealer, round: u32) -> (Vec<Vec<usize>>, Option<usize>) {
    let game = real.game;
    let (mut cards, mut recycles) = (Cards::dealt(game, dealer, round), 0);
    for turn in 0..game.max_turns as usize * game.seats {
        assert_eq!(Cards::of(game, &real.state), cards);
        let seat = (round as usize + turn) % game.seats;
        let from_stock = real.decide(seat) == Action::DrawStock;
        let mut card = if from_stock { &mut cards.stock } else { &mut cards.discards }.remove(0);
        let rack = &mut cards.racks[seat];
        if let Action::Place(slot) = real.decide(seat) {
            std::mem::swap(&mut card, &mut rack[slot.number() - 1]);
        }
        cards.discards.insert(0, card);
        let is_ready = rack.is_sorted() && has_run(rack, game.run.max(1));
        if is_ready && (!game.has_bonus() || real.decide(seat) == Action::GoOut) {
            return (cards.racks, Some(seat));
        }
        if cards.stock.is_empty() {
            recycles += 1;
            cards.stock = cards.discards.drain(..).rev().collect();
            if game.shuffles_discards {
                dealer.dice(round, recycles).shuffle(&mut cards.stock);
                cards.stock.reverse();
            }
            cards.discards.push(cards.stock.remove(0));
        }
    }
    (cards.racks, None)
}

fn play_game(real: &mut Real<'_>, dealer: Dealer) -> Outcome {
    let Some(rules) = real.game.official else {
        let out = play_round(real, dealer, 0).1;
        return out.map_or(Outcome::UNFINISHED, |seat| Outcome::win(Seat::from_index(seat)));
    };
    let mut totals = vec![0; real.game.seats];
    for round in 0..rules.max_rounds {
        let (racks, out) = play_round(real, dealer, round);
        for (seat, rack) in racks.iter().enumerate() {
            let earned = [(6, 400), (5, 200), (4, 100), (3, 50)].into_iter();
            let mut earned = earned.filter(|&(run, _)| rules.bonus && has_run(rack, run));
            totals[seat] += match out == Some(seat) {
                true => 75 + earned.next().map_or(0, |(_, bonus)| bonus),
                false => 5 * (1..=10).filter(|&count| rack[..count].is_sorted()).count() as u32,
            };
        }
        assert_eq!(real.state.totals[..totals.len()], totals);
        let sides = match rules.partners {
            true => vec![totals[0] + totals[2], totals[1] + totals[3]],
            false => totals.clone(),
        };
        let beats_all =
            |side: usize| (0..sides.len()).all(|it| it == side || sides[it] < sides[side]);
        if let Some(side) = (0..sides.len()).find(|&it| sides[it] >= rules.target && beats_all(it))
        {
            let win = if rules.partners { Outcome::partners_win } else { Outcome::win };
            return win(Seat::from_index(side));
        }
    }
    Outcome::UNFINISHED
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_game_follows_the_rulebook((spec, players) in racko_rules(), seed: u64) {
        let (game, dealer) = (Registry::builtin().game::<Racko>(&spec, players).unwrap(), Dealer::new(seed, 3));
        let mut real = Real { game: &game, state: game.deal(dealer), dice: Dice::new(seed) };
        let outcome = play_game(&mut real, dealer);
        assert_eq!(game.status(&real.state), Status::Over(outcome));
    }
}
