//! Possible worlds, each about as often as the other seats' play makes it likely.
//!
//! Undoing a seat's turns from a guessed rack gives its earlier racks, and so the cost of each choice
//! that it made. The Metropolis algorithm swaps hidden cards, and favours the racks
//! under which those choices were good ones.

use crate::dice::{Dealer, Dice};
use crate::game::{Game, MAX_SEATS, Seat};
use crate::games::racko::players::chain::Cost;
use crate::games::racko::players::expert::rack_features::units;
use crate::games::racko::players::outlook::Outlook;
use crate::games::racko::players::prices::{Prices, Supply};
use crate::games::racko::sample::World;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Card, Event, Rack, Racko, Slot, State, View};

/// A choice with this much regret, in the square root of a rack's cost, is e times less likely.
const TEMPERATURE: f32 = 0.1;
/// Caps a choice's negative log-likelihood, in nats, since a seat may follow another strategy.
const MOST_SURPRISE: f32 = 10.0;
/// Only the latest turns of each seat are read.
const MOST_TURNS: usize = 12;
/// Swaps tried for each hidden slot: as burn-in, and then (`SWAPS`) between one world and the next.
const FIRST_SWAPS: usize = 24;
const SWAPS: usize = 3;

pub(super) struct Worlds<'a> {
    game: &'a Racko,
    world: World<'a>,
    /// The hidden places that are in racks.
    slots: Vec<usize>,
    /// The turns of each other seat, from the latest.
    turns: [Vec<PastTurn>; MAX_SEATS],
    /// How unlikely each seat's turns are in this world, in nats.
    surprises: [f32; MAX_SEATS],
}

struct PastTurn {
    /// The discards before it, and the top one.
    discards: Cards,
    offered: Card,
    took: bool,
    slot: Option<Slot>,
    discarded: Card,
}

impl<'a> Worlds<'a> {
    /// The seat of `view` must be the one to move.
    pub(super) fn new(view: &View<'a>, prices: &Prices, dice: &mut Dice) -> Worlds<'a> {
        let world = World::new(view, usize::MAX, dice).expect("the seat is to move");
        let (slots, turns) = (world.hidden_slots(), past_turns(view));
        let mut worlds = Worlds { game: view.game(), world, slots, turns, surprises: [0.0; _] };
        for seat in Seat::all(view.game().seats()) {
            worlds.surprises[seat.index()] = worlds.surprise(seat, f32::INFINITY, prices);
        }
        worlds.try_swaps(FIRST_SWAPS, prices, dice);
        worlds
    }

    /// Moves on to other hidden racks.
    pub(super) fn advance(&mut self, prices: &Prices, dice: &mut Dice) {
        self.try_swaps(SWAPS, prices, dice);
    }

    /// The world with its stock, and all later chance, shuffled anew.
    pub(super) fn reshuffled(&mut self, dice: &mut Dice) -> &mut State {
        let state = &mut self.world.state;
        if !self.game.view(state, state.mover).is_stock_known() {
            dice.shuffle(state.stock.cards_mut());
        }
        state.dealer = Dealer::new(dice.bits(), 0);
        state
    }

    fn try_swaps(&mut self, for_each_slot: usize, prices: &Prices, dice: &mut Dice) {
        for _ in 0..for_each_slot * self.slots.len() {
            let first = dice.pick(&self.slots);
            let others = self.world.shuffled_with(first);
            let second = others.start + dice.below(others.len());
            let [holder, other] = [first, second].map(|index| self.world.holder(index));
            let seats = holder.into_iter().chain(other.filter(|_| other != holder));

            // Draw the acceptance threshold first, so that a hopeless swap is rejected early.
            let before: f32 = seats.clone().map(|seat| self.surprises[seat.index()]).sum();
            let mut allowance = before - libm::logf(1.0 - dice.fraction() as f32).max(-20.0);
            let mut surprises = self.surprises;
            self.world.swap(first, second);
            for seat in seats {
                surprises[seat.index()] = self.surprise(seat, allowance, prices);
                allowance -= surprises[seat.index()];
            }
            match allowance >= 0.0 {
                true => self.surprises = surprises,
                false => self.world.swap(first, second),
            }
        }
    }

    /// How unlikely the turns of `seat` are, or some figure above `limit` if they pass that.
    fn surprise(&self, seat: Seat, limit: f32, prices: &Prices) -> f32 {
        if !self.world.explains_playing_on(seat) {
            return f32::INFINITY;
        }
        let (mut rack, mut sum) = (self.world.state.racks[seat.index()], 0.0);
        for turn in &self.turns[seat.index()] {
            if sum > limit {
                break;
            }
            let card = turn.slot.map_or(turn.discarded, |slot| rack.replace(slot, turn.discarded));
            let regrets = turn.regrets(&rack, card, prices);
            sum +=
                regrets.iter().map(|it| (it / TEMPERATURE).clamp(0.0, MOST_SURPRISE)).sum::<f32>();
        }
        sum
    }
}

impl PastTurn {
    /// The regrets of the choices of pile and of slot, if the seat held `rack` and drew `card`.
    fn regrets(&self, rack: &Rack, card: Card, prices: &Prices) -> [f32; 2] {
        let stock =
            Cards::deck(prices.cards) - self.discards - rack.cards().iter().collect::<Cards>();
        let available = stock | self.offered | card;
        let supply = Supply { available, buried: self.discards - available, lost: Cards::NONE };
        let (outlook, root) = (Outlook::new(prices, rack, supply), |cost: Cost| units(cost).sqrt());

        let taking = root(outlook.best_slot(self.offered).1.min(outlook.cost));
        let drawing = root(outlook.mean_after_drawing(stock) as Cost);
        let best = outlook.best_slot(card).1.min(outlook.cost);
        let achieved =
            self.slot.map_or(outlook.cost, |slot| outlook.costs_with(card)[slot.index()]);
        [if self.took { taking - drawing } else { drawing - taking }, root(achieved) - root(best)]
    }
}

fn past_turns(view: &View<'_>) -> [Vec<PastTurn>; MAX_SEATS] {
    let mut turns: [Vec<PastTurn>; MAX_SEATS] = Default::default();
    let (mut discards, mut top) = (Cards::NONE, Card::LOWEST);
    for event in view.this_round() {
        match *event {
            Event::Deal { top: card, .. } | Event::Recycle { top: card } => {
                (discards, top) = (card.into(), card);
            }
            Event::Turn { seat, took, slot, discarded } => {
                let offered = took.unwrap_or(top);
                let turn = PastTurn { discards, offered, took: took.is_some(), slot, discarded };
                turns[seat.index()].push(turn);
                (discards, top) =
                    (took.map_or(discards, |it| discards - it) | discarded, discarded);
            }
            Event::RoundEnd { .. } | Event::Score { .. } => {}
        }
    }
    turns[view.seat().index()].clear();
    for turns in &mut turns {
        turns.reverse();
        turns.truncate(MOST_TURNS);
    }
    turns
}
