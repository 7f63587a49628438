//! All that a run has played, and all that it needs to go on. Its size does not grow with a deal.

use serde::{Deserialize, Serialize};

use super::record::{GameRecord, Thinking};
use super::schedule::Schedule;
use super::streaks::Streaks;
use super::tally::{DealScores, Tally};
use crate::game::Seat;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Progress {
    /// The whole deals.
    pub(crate) tally: Tally,
    pub(crate) open_deal: Option<OpenDeal>,
    pub(crate) forfeits_in_a_row: Streaks,
    /// Each player's time over the sampled deals.
    pub(crate) thinking: Vec<Thinking>,
}

/// The games so far of a deal that has been begun. They count only once the deal is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenDeal {
    tally: Tally,
    scores: DealScores,
}

impl OpenDeal {
    pub(crate) fn games(&self) -> u64 {
        self.tally.games()
    }

    pub(crate) fn fits(&self, schedule: &Schedule, has_pairs: bool) -> bool {
        self.tally.fits_open_deal(&self.scores, schedule, has_pairs)
    }
}

impl Progress {
    pub(crate) fn new(tally: Tally) -> Progress {
        let thinking = vec![Thinking::default(); tally.players.len()];
        let forfeits_in_a_row = Streaks::new(tally.players.len());
        Progress { tally, open_deal: None, forfeits_in_a_row, thinking }
    }

    /// The games played, with those of the open deal.
    pub(crate) fn games_played(&self, schedule: &Schedule) -> u64 {
        let open = self.open_deal.as_ref().map_or(0, OpenDeal::games);
        self.tally.deals * schedule.games_per_deal() as u64 + open
    }

    /// Adds the games that come next. It leaves the streaks of forfeits as they are.
    pub(crate) fn add(&mut self, schedule: &Schedule, mut records: &[GameRecord]) {
        let per_deal = schedule.games_per_deal();
        while !records.is_empty() {
            let skipped = self.games_played(schedule);
            let due = per_deal - (skipped % per_deal as u64) as usize;
            let count = match records.len() {
                all if due == per_deal && all >= per_deal => {
                    let whole = all - all % per_deal;
                    self.add_deals(schedule, skipped, &records[..whole]);
                    whole
                }
                all => {
                    self.add_to_open_deal(schedule, skipped, &records[..all.min(due)]);
                    all.min(due)
                }
            };
            records = &records[count..];
        }
    }

    /// Adds the whole deals that follow the shard's first `skipped` games.
    pub(super) fn add_deals(&mut self, schedule: &Schedule, skipped: u64, records: &[GameRecord]) {
        self.tally.add(schedule, skipped, records, &mut DealScores::new(schedule));
        self.add_thinking(schedule, skipped, records);
    }

    /// Adds whole deals that were counted apart, and in which nobody forfeited.
    pub(super) fn merge(&mut self, deals: &Progress) {
        self.tally.merge(&deals.tally);
        self.thinking.iter_mut().zip(&deals.thinking).for_each(|(sum, more)| sum.add(more));
        // Every player has a game in every deal.
        self.forfeits_in_a_row.0.fill(0);
    }

    fn add_to_open_deal(&mut self, schedule: &Schedule, skipped: u64, records: &[GameRecord]) {
        let OpenDeal { tally, scores } = self.open_deal.get_or_insert_with(|| OpenDeal {
            tally: self.tally.blank(schedule),
            scores: DealScores::new(schedule),
        });
        tally.add(schedule, skipped, records, scores);
        if let Some(whole) = self.open_deal.take_if(|deal| deal.tally.deals == 1) {
            self.tally.merge(&whole.tally);
        }
        self.add_thinking(schedule, skipped, records);
    }

    fn add_thinking(&mut self, schedule: &Schedule, skipped: u64, records: &[GameRecord]) {
        let games = records.iter().zip(schedule.fixtures(skipped));
        for (record, fixture) in games.take_while(|(_, it)| schedule.is_sampled(it.deal)) {
            let times = record.details.iter().flat_map(|details| &details.thinking);
            for (seat, time) in Seat::all(schedule.seats).zip(times) {
                self.thinking[fixture.lineup.player(seat)].add(time);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::dice::Dice;
    use crate::game::{ForfeitReason, Outcome};
    use crate::runner::schedule::{Seats, Shard};

    proptest! {
        #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn games_add_up_alike_however_they_are_split(sides in 2..=4usize, seed: u64) {
            let tables = (0..5).combinations(sides).collect_vec();
            let schedule = Schedule::new(&tables, sides, Seats::Rotate, Shard { index: 2, count: 3 });
            let mut dice = Dice::new(seed);
            let mut record = |_| {
                let seat = Seat::from_index(dice.below(sides));
                let forfeit = Outcome::forfeited(seat, ForfeitReason::Crash, sides);
                let outcome = dice.pick(&[Outcome::win(seat), Outcome::DRAW, Outcome::UNFINISHED, forfeit]);
                GameRecord { outcome, turns: dice.below(9) as u32, details: None }
            };
            let records = (0..4 * schedule.games_per_deal() + 7).map(&mut record).collect_vec();

            let mut at_once = Progress::new(Tally::new(&schedule).with_pairs());
            let (mut in_parts, mut rest) = (at_once.clone(), &records[..]);
            at_once.add(&schedule, &records);
            while !rest.is_empty() {
                let (part, later) = rest.split_at(rest.len().min(1 + dice.below(30)));
                in_parts.add(&schedule, part);
                prop_assert!(in_parts.tally.fits(&schedule, true));
                prop_assert!(in_parts.open_deal.iter().all(|deal| deal.fits(&schedule, true)));
                rest = later;
            }
            prop_assert_eq!((at_once.tally.deals, at_once.games_played(&schedule)), (4, records.len() as u64));
            prop_assert_eq!(in_parts, at_once);
        }
    }
}
