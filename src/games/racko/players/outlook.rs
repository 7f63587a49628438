//! What a rack costs under the rules in force, now and with any one card more.

use super::cards::Cards;
use super::chain::{self, ByRank, Chains, Cost, GapCosts, NEVER, Post};
use crate::games::racko::card::SLOTS;
use crate::games::racko::{Card, Rack, Slot};

/// How many of the cheapest runs have the rest of the rack planned around them.
const RUNS_PLANNED: usize = 3;

/// The price of each kind of work.
#[derive(Clone, Debug)]
pub(super) struct Prices {
    pub(super) cards: usize,
    pub(super) gaps: GapCosts,
    /// The cost of going out with no run, if the rules allow it.
    pub(super) no_run: Option<Cost>,
    /// Each length of run worth having, and the cost of settling for it.
    pub(super) runs: Vec<(usize, Cost)>,
    /// The cost of waiting for one particular card: available, buried, and in a rack.
    pub(super) wait: [Cost; 3],
}

/// The cards that a rack could be finished with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Supply {
    pub(super) available: Cards,
    /// Discards that will not come round again soon.
    pub(super) buried: Cards,
}

/// Consecutive numbers planned for adjacent slots.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// The cost of the whole rack, if it is to hold this run.
    cost: Cost,
    ends: [Post; 2],
}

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

    /// Takes in a plan: a chain through these `chains`, and `extra` for all else.
    fn follow(&mut self, chains: &Chains<'_>, extra: Cost) {
        self.cost = self.cost.min(chains.cost().saturating_add(extra));
        for place in chains.places() {
            chain::lower(&mut self.placed[place - 1], &chains.costs_with_card_at(place), extra);
        }
    }

    fn plan_runs(&mut self, prices: &Prices, rack: &Rack, supply: Supply, chains: &Chains<'_>) {
        let mut cheapest = [Run { cost: NEVER, ends: Default::default() }; RUNS_PLANNED];
        for &(length, forgone) in &prices.runs {
            for (start, lowest) in begun_runs(rack, length, prices.cards) {
                let wanted = (start..start + length).zip(lowest..);
                let missing = wanted.filter(|&(at, number)| rack.cards()[at].number() != number);
                let ends = [0, length - 1]
                    .map(|step| Post::new(start + step + 1, lowest + step, supply.available));
                let cost = (missing.clone().map(|(_, number)| prices.wait_for(number, supply)))
                    .chain([forgone, chains.cost_before(ends[0]), chains.cost_after(ends[1])])
                    .fold(0, Cost::saturating_add);
                if cost == NEVER {
                    continue;
                }
                for (at, number) in missing.filter(|&(_, number)| supply.available.has(number)) {
                    let placed = &mut self.placed[at][supply.available.rank(number)];
                    *placed = (*placed).min(cost - prices.wait_for(number, supply));
                }
                if let Some(at) = cheapest.iter().position(|run| cost < run.cost) {
                    cheapest[at..].rotate_right(1);
                    cheapest[at] = Run { cost, ends };
                }
            }
        }
        for run in cheapest.iter().filter(|run| run.cost < NEVER) {
            for side in chains.split(run.ends[0], run.ends[1]) {
                self.follow(&side, run.cost - side.cost());
            }
        }
        if self.cost == NEVER {
            // No card is where a run could use it, and a sorted rack is the way to one that is.
            self.follow(chains, NEVER / 4);
        }
    }

    /// The best slot for an available `card` that is to be kept, and the cost with it there.
    pub(super) fn best_slot(&self, card: Card) -> (Slot, Cost) {
        let rank = self.supply.available.rank(card.number());
        let offers = Slot::all().map(|slot| (slot, self.placed[slot.index()][rank]));
        offers.min_by_key(|&(_, cost)| cost).expect("a rack has slots")
    }

    /// The mean cost after drawing one of `cards`, and keeping it if it helps.
    pub(super) fn mean_after_drawing(&self, cards: Cards) -> f64 {
        let mut best = [self.cost; _];
        self.placed.iter().for_each(|placed| chain::lower(&mut best, placed, 0));
        let drawn =
            self.supply.available.iter().zip(best).filter(|(card, _)| cards.has(card.number()));
        f64::from(drawn.map(|(_, cost)| i32::from(cost)).sum::<i32>()) / cards.len() as f64
    }
}

impl Prices {
    fn wait_for(&self, number: usize, supply: Supply) -> Cost {
        let [available, buried, held] = self.wait;
        match number {
            _ if supply.available.has(number) => available,
            _ if supply.buried.has(number) => buried,
            _ => held,
        }
    }
}

/// The first slot's index and the lowest number of each run of `length` that `rack` has a card
/// of in place, and that leaves numbers for the slots on either side.
fn begun_runs(rack: &Rack, length: usize, cards: usize) -> impl Iterator<Item = (usize, usize)> {
    // The cards of a run all stand equally far above their slots' numbers.
    let lift = |slot: Slot| rack[slot].number().checked_sub(slot.number());
    let lifts: [Option<usize>; SLOTS] = std::array::from_fn(|at| lift(Slot::from_index(at)));
    (0..=SLOTS - length).flat_map(move |start| {
        (start..start + length)
            .filter(move |&at| !lifts[start..at].contains(&lifts[at]))
            .filter_map(move |at| lifts[at].filter(|lift| lift + SLOTS <= cards))
            .map(move |lift| (start, start + 1 + lift))
    })
}
