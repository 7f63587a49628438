//! The features of a rack: its cheapest plan, the gaps in that plan, and the ways round them.

use super::features::*;
use crate::game::Game;
use crate::games::racko::card::SLOTS;
use crate::games::racko::players::chain::{Chains, Cost, NEVER, Post};
use crate::games::racko::players::prices::{BONUS_RUNS, Prices, Supply, UNIT};
use crate::games::racko::players::runs::{Run, RunOffsets};
use crate::games::racko::sets::{Cards, SlotSet};
use crate::games::racko::{Card, Rack, Racko, Slot};

/// The most that a run may add to the cost of the gaps, and still be a feature.
const DEAREST_RUN: Cost = 40 * UNIT;
/// The most that keeping a spare card may add to it, and still be one.
const DEAREST_SPARE: Cost = 49 * UNIT;

/// Describes racks, given where the other cards are.
pub(super) struct RackAnalyser<'a> {
    game: &'a Racko,
    prices: &'a Prices,
    supply: Supply,
    /// By number, how many available cards are below it, and how many buried ones.
    ranks: [[u8; 2]; 64],
    /// The cards that are known to come soon, and by number the draws before each.
    coming: Cards,
    waits: [u8; 64],
}

/// What an analysis finds besides features.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RackAnalysis {
    /// The log-odds of going out that its cost suggests.
    pub(super) prior: f32,
    /// The slots whose cards it does not keep.
    pub(super) spare: SlotSet,
}

/// A rack under analysis.
struct PartialRack<'a> {
    rack: &'a Rack,
    /// The draws made since the waits were counted, to be subtracted from each wait.
    draws: usize,
    spare: SlotSet,
    gaps: usize,
}

impl<'a> RackAnalyser<'a> {
    /// `arrivals` has the cards that are known to come, in order, with the draws before each.
    pub(super) fn new(
        game: &'a Racko,
        prices: &'a Prices,
        supply: Supply,
        arrivals: impl Iterator<Item = (Card, usize)>,
    ) -> RackAnalyser<'a> {
        let mut ranks = [[0; 2]; 64];
        for number in 1..ranks.len() {
            let [available, buried] = ranks[number - 1];
            let count = |cards: Cards| u8::from(cards.has(number - 1));
            ranks[number] = [available + count(supply.available), buried + count(supply.buried)];
        }
        let (mut coming, mut waits) = (Cards::NONE, [0; 64]);
        for (card, wait) in arrivals.take_while(|&(_, wait)| wait < ARRIVALS) {
            coming |= card;
            waits[card.number()] = wait as u8;
        }
        RackAnalyser { game, prices, supply, ranks, coming, waits }
    }

    /// Adds the features of `rack`, as it stands after so many more `draws` from the stock.
    pub(super) fn analyse(
        &self,
        rack: &Rack,
        chains: &Chains<'_>,
        draws: usize,
        out: &mut Features,
    ) -> RackAnalysis {
        let mut site = PartialRack { rack, draws, spare: SlotSet::NONE, gaps: 0 };
        let has_runs = self.game.run() > 0 || self.game.has_bonus();
        let (run, gap_cost) =
            if has_runs { self.runs(rack, chains, out) } else { (None, chains.cost()) };

        let [mut high, mut low] = run.map_or([chains.end(); 2], |run| run.ends(chains));
        for post in chains.posts_before(high) {
            self.gap(&mut site, post, std::mem::replace(&mut high, post), out);
        }
        for post in chains.posts_after(low) {
            self.gap(&mut site, std::mem::replace(&mut low, post), post, out);
        }
        let cost = match run {
            Some(run) => gap_cost.saturating_add(self.planned_run(&mut site, &run, out)),
            None if self.game.run() > 0 => gap_cost.saturating_add(NEVER / 4),
            None => gap_cost,
        };

        for slot in site.spare.iter() {
            let extra = chains.cost_keeping(slot) - chains.cost();
            if extra < DEAREST_SPARE {
                out.blend(SPARE, [], units(extra).sqrt());
            }
        }
        out.add(WORK, [site.spare.len(), site.gaps]);
        if self.game.target().is_some() {
            out.add(
                ASCENT,
                [rack.ascent() - 1, site.spare.iter().next().map_or(SLOTS, Slot::index)],
            );
        }
        let root = units(cost).sqrt();
        out.blend(COST, [], root);
        RackAnalysis { prior: 2.0 - 0.4 * root, spare: site.spare }
    }

    /// The available and the buried cards between two numbers.
    fn fitting(&self, low: usize, high: usize) -> [usize; 2] {
        [0, 1].map(|kind| self.ranks[high][kind].saturating_sub(self.ranks[low + 1][kind]).into())
    }

    /// The square root of `cards` as a share of those available, for finer steps among small
    /// counts.
    fn share(&self, cards: usize) -> f32 {
        (cards as f32 / f32::from(self.ranks[63][0].max(1))).sqrt()
    }

    #[inline]
    fn gap(&self, site: &mut PartialRack<'_>, low: Post, high: Post, out: &mut Features) {
        let Some(wider) = (high.place() - low.place()).checked_sub(2) else { return };
        site.gaps += 1;
        site.spare = site.spare | SlotSet::at(low.place()..high.place() - 1);
        let [available, buried] = self.fitting(low.number(), high.number());
        let share = self.share(available);
        out.blend(GAP, [wider], 16.0 * share);
        out.add(GAP_CARDS, [wider, available, buried]);
        out.add(GAP_PLACE, [low.place(), wider]);

        let number_at = |place: usize| match place {
            0 => Some(0),
            1..=SLOTS => Some(site.rack.cards()[place - 1].number()),
            _ => (place == SLOTS + 1).then_some(self.game.cards() + 1),
        };
        let below =
            number_at(low.place().wrapping_sub(1)).map(|outer| self.fitting(outer, low.number()));
        let above = number_at(high.place() + 1).map(|outer| self.fitting(high.number(), outer));
        for [relief, _] in below.into_iter().chain(above) {
            out.blend(GAP_RELIEF, [wider, (7.0 * share) as usize], 10.0 * self.share(relief));
        }
        self.arrivals(site, Cards::between(low.number(), high.number()), wider.min(1), out);
    }

    fn arrivals(&self, site: &PartialRack<'_>, wanted: Cards, purpose: usize, out: &mut Features) {
        for card in (wanted & self.coming).iter() {
            if let Some(wait) = usize::from(self.waits[card.number()]).checked_sub(site.draws) {
                out.add(ARRIVAL, [self.game.seats() - 2, purpose, wait]);
            }
        }
    }

    /// Adds the runs that are within reach. Gives the cheapest of those that the rules require,
    /// and the cost of the gaps that remain.
    fn runs(&self, rack: &Rack, chains: &Chains<'_>, out: &mut Features) -> (Option<Run>, Cost) {
        let lifts = RunOffsets::new(rack, self.game.cards());
        let mut note = |run: &Run, purpose: usize, around: Cost| {
            let extra = around.saturating_sub(chains.cost());
            if extra < DEAREST_RUN {
                let counts =
                    [purpose, run.missing.len(), (run.missing - self.supply.available).len()];
                out.blend(RUN, counts, 3.0 + units(extra) / 8.0);
            }
        };
        let (mut best, mut best_cost) = ((None, chains.cost()), NEVER);
        if self.game.run() > 0 {
            lifts.each_run(self.game.run(), 1, |run| {
                let around = run.cost_around(chains);
                note(&run, 0, around);
                let cost = around.saturating_add(self.prices.wait_for(run.missing, self.supply));
                if cost < best_cost {
                    (best, best_cost) = ((Some(run), around), cost);
                }
            });
        }
        for (purpose, length) in (1..).zip(BONUS_RUNS) {
            if self.game.has_bonus() && length > self.game.run() {
                let held = (length - 2).max(2);
                lifts.each_run(length, held, |run| note(&run, purpose, run.cost_around(chains)));
            }
        }
        best
    }

    /// Adds the cards that the plan's run lacks, and gives the cost of waiting for them.
    fn planned_run(&self, site: &mut PartialRack<'_>, run: &Run, out: &mut Features) -> Cost {
        for card in run.missing.iter() {
            let at = run.index_of(card);
            site.spare = site.spare | SlotSet::at(at..at + 1);
            let whereabouts = match card.number() {
                number if self.supply.available.has(number) => 0,
                number if self.supply.buried.has(number) => 1,
                _ if site.rack.cards().contains(&card) => 2,
                _ => 3,
            };
            out.add(LACK, [run.missing.len() - 1, whereabouts]);
        }
        self.arrivals(site, run.missing, 2, out);
        self.prices.wait_for(run.missing, self.supply)
    }
}

pub(super) fn units(cost: Cost) -> f32 {
    f32::from(cost) / f32::from(UNIT)
}
