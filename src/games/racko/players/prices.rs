//! What each kind of work on a rack costs.

use super::chain::{Cost, GapCosts};
use crate::games::racko::Racko;
use crate::games::racko::card::SLOTS;
use crate::games::racko::sets::Cards;

/// The cost of filling one slot when cards are plentiful. Every price is a multiple of it.
pub(super) const UNIT: Cost = 16;
/// The most units that one slot may cost, so that no rack's cost saturates.
const DEAREST_SLOT: f64 = 128.0;
/// The shortest run that earns a bonus, and the longest that adds to it.
pub(super) const BONUS_RUNS: std::ops::RangeInclusive<usize> = 3..=6;

/// The heuristic's parameters. [`Heuristic::params`](super::Heuristic::params) describes each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub(super) scarcity: f64,
    pub(super) steepness: f64,
    pub(super) crowding: f64,
    pub(super) slack: f64,
    pub(super) drought: f64,
    pub(super) horizon: f64,
    pub(super) reluctance: f64,
    pub(super) wait: f64,
    pub(super) buried: f64,
    pub(super) held: f64,
    pub(super) patience: f64,
    pub(super) greed: f64,
}

/// The cards that a rack could be finished with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Supply {
    pub(super) available: Cards,
    /// Discards that will not come round again soon.
    pub(super) buried: Cards,
    /// Cards that another seat has kept for so long that no run may count on them.
    pub(super) lost: Cards,
}

/// A style's prices under one set of rules.
#[derive(Clone, Debug)]
pub(super) struct Prices {
    pub(super) cards: usize,
    pub(super) gaps: GapCosts,
    /// The cost of going out with no run, if the rules allow it.
    pub(super) no_run: Option<Cost>,
    /// Each length of run worth having, and the cost of settling for it.
    pub(super) runs: Vec<(usize, Cost)>,
    /// The cost of waiting for one particular card: available, buried, and in a rack.
    wait: [Cost; 3],
}

impl Prices {
    pub(super) fn new(game: &Racko, style: &Style) -> Prices {
        let cost = |units: f64| (units * f64::from(UNIT)).round() as Cost;
        let cards_per_slot = (game.cards() - SLOTS) as f64 / SLOTS as f64;
        let gap = |slots: usize, fitting: usize| {
            let (slots, spare) = (slots as f64, fitting as f64 - slots as f64);
            let tightness = cards_per_slot / (spare.max(0.0) + style.slack);
            let squeeze = libm::pow(slots, style.crowding) * libm::pow(tightness, style.steepness);
            let units = slots + style.scarcity * squeeze + style.drought * (-spare).max(0.0);
            cost(units.min(slots * DEAREST_SLOT))
        };
        // Each extra card in a run doubles the bonus but risks the round, so all are priced alike.
        let is_greedy = game.has_bonus() && style.greed > 0.0;
        let steps_above = |run: usize| BONUS_RUNS.filter(move |&longer| is_greedy && longer > run);
        let forgone = |run| cost(style.greed * steps_above(run).count() as f64);
        let required = (game.run() > 0).then_some(game.run());
        let lengths = required.into_iter().chain(steps_above(game.run()));
        let wait = |multiple: f64| cost((style.wait * multiple).min(DEAREST_SLOT));
        Prices {
            cards: game.cards(),
            gaps: GapCosts::new(gap),
            no_run: required.is_none().then(|| forgone(0)),
            runs: lengths.map(|run| (run, forgone(run))).collect(),
            wait: [1.0, style.buried, style.held].map(wait),
        }
    }

    /// The cost of waiting for each of `cards`, which are at most a rack's worth.
    pub(super) fn wait_for(&self, cards: Cards, supply: Supply) -> Cost {
        let [available, buried, held] = self.wait;
        let wait = |number| match number {
            _ if supply.available.has(number) => available,
            _ if supply.buried.has(number) => buried,
            _ => held,
        };
        cards.iter().map(|card| wait(card.number())).sum()
    }
}
