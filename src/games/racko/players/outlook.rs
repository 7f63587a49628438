//! What a rack costs under the rules in force, now and with any one card more.

use super::chain::{self, ByRank, Chains, Cost, NEVER};
use super::prices::{Prices, Supply};
use super::runs::{Run, RunOffsets};
use crate::cpu;
use crate::games::racko::card::SLOTS;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Card, Rack, Slot};

/// How many of the cheapest runs have the rest of the rack planned around them.
const RUNS_PLANNED: usize = 3;

/// The cost of a rack, and of each rack that one available card would make of it.
#[derive(Clone, Debug)]
pub(super) struct Outlook {
    pub(super) cost: Cost,
    rack: Rack,
    supply: Supply,
    /// By slot: the cost with each card put there and kept.
    placed: [ByRank; SLOTS],
}

impl Outlook {
    pub(super) fn new(prices: &Prices, rack: &Rack, supply: Supply) -> Outlook {
        let chains = Chains::new(&prices.gaps, rack, supply.available, prices.cards);
        let placed = [[NEVER; _]; SLOTS];
        let mut outlook = Outlook { cost: NEVER, rack: *rack, supply, placed };
        if let Some(extra) = prices.no_run {
            outlook.follow(&chains, extra);
        }
        if !prices.runs.is_empty() {
            outlook.plan_runs(prices, rack, supply, &chains);
        }
        outlook
    }

    pub(super) fn is_of(&self, rack: &Rack, supply: Supply) -> bool {
        self.rack == *rack && self.supply == supply
    }

    /// Lowers the costs to those of another plan: the cheapest of `chains`, plus a fixed `extra`.
    fn follow(&mut self, chains: &Chains<'_>, extra: Cost) {
        self.cost = self.cost.min(chains.cost().saturating_add(extra));
        cpu::with_best_instructions(
            #[inline(always)]
            || {
                for place in chains.places() {
                    let costs = chains.costs_with_card_at(place);
                    chain::lower(&mut self.placed[place - 1], &costs, extra);
                }
            },
        );
    }

    fn plan_runs(&mut self, prices: &Prices, rack: &Rack, supply: Supply, chains: &Chains<'_>) {
        let lifts = RunOffsets::new(rack, prices.cards);
        let mut cheapest = [(NEVER, Run::default()); RUNS_PLANNED];
        for &(length, forgone) in &prices.runs {
            lifts.each_run(length, 1, |run| {
                let waits = prices.wait_for(run.missing, supply);
                let cost = run.cost_around(chains).saturating_add(waits).saturating_add(forgone);
                if cost == NEVER || run.missing & supply.lost != Cards::NONE {
                    return;
                }
                for card in (run.missing & supply.available).iter() {
                    let slot = &mut self.placed[run.index_of(card)];
                    let placed = &mut slot[supply.available.rank(card.number())];
                    *placed = (*placed).min(cost - prices.wait_for(card.into(), supply));
                }
                if let Some(at) = cheapest.iter().position(|&(other, _)| cost < other) {
                    cheapest[at..].rotate_right(1);
                    cheapest[at] = (cost, run);
                }
            });
        }
        for (cost, run) in cheapest.into_iter().filter(|&(cost, _)| cost < NEVER) {
            for side in chains.split(run.ends(chains)) {
                self.follow(&side, cost - side.cost());
            }
        }
        if self.cost == NEVER {
            // No run is within reach, so fall back on sorting the rack, at a large penalty.
            self.follow(chains, NEVER / 4);
        }
    }

    /// The cost with an available `card` put in each slot, and kept.
    pub(super) fn costs_with(&self, card: Card) -> [Cost; SLOTS] {
        let rank = self.supply.available.rank(card.number());
        std::array::from_fn(|at| self.placed[at][rank])
    }

    /// The best slot for an available `card` that is to be kept, and the cost with it there.
    pub(super) fn best_slot(&self, card: Card) -> (Slot, Cost) {
        let offers = Slot::all().zip(self.costs_with(card));
        offers.min_by_key(|&(_, cost)| cost).expect("a rack has slots")
    }

    /// The mean cost after drawing one of `cards`, and keeping it if it helps.
    pub(super) fn mean_after_drawing(&self, cards: Cards) -> f64 {
        let mut best: ByRank = [self.cost; _];
        self.placed.iter().for_each(|placed| chain::lower(&mut best, placed, 0));
        let drawn =
            self.supply.available.iter().zip(best).filter(|(card, _)| cards.has(card.number()));
        f64::from(drawn.map(|(_, cost)| i32::from(cost)).sum::<i32>()) / cards.len() as f64
    }
}
