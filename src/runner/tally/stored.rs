//! Checking, comparing and joining tallies that were read back from run folders.

use std::collections::BTreeMap;

use super::{DealCount, DealScores, PlayerTally, Tally};
use crate::runner::schedule::Schedule;

impl Tally {
    /// Adds the tally of other deals under the same schedule.
    pub(crate) fn merge(&mut self, other: &Tally) {
        self.deals += other.deals;
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        self.players.iter_mut().zip(&other.players).for_each(|(sum, more)| sum.merge(more));
        self.seat_wins.iter_mut().zip(&other.seat_wins).for_each(|(sum, more)| sum.merge(more));
        self.lengths.merge(&other.lengths);
        self.fingerprints.merge(&other.fingerprints);
        self.pairs.iter_mut().zip(&other.pairs).for_each(|(sum, more)| sum.merge(more));
        self.adjusted.iter_mut().zip(&other.adjusted).for_each(|(sum, more)| sum.merge(more));
        for (&opening, more) in &other.openings {
            self.openings.entry(opening).or_default().merge(more);
        }
    }

    /// Copies each first fault before game `end` from `longer`, a later tally of the same run. Rows
    /// do not hold that text, so a recount loses it.
    pub(crate) fn keep_faults_of(&mut self, longer: &Tally, end: u64) {
        for (player, longer) in self.players.iter_mut().zip(&longer.players) {
            player.first_fault = longer.first_fault.clone().filter(|(game, _)| *game < end);
        }
    }

    /// Copies the sample of repeated games, which cannot be recounted from rows without moves.
    pub(crate) fn keep_sample_of(&mut self, other: &Tally) {
        self.fingerprints.clone_from(&other.fingerprints);
    }

    /// Whether the two agree, apart from what rows do not hold.
    pub(crate) fn has_same_results(&self, other: &Tally) -> bool {
        let results = |tally: &Tally| {
            let mut tally = Tally { fingerprints: Default::default(), ..tally.clone() };
            tally.players.iter_mut().for_each(|player| player.first_fault = None);
            tally
        };
        results(self) == results(other)
    }

    /// Whether these could be the first games of `longer`.
    pub(crate) fn could_begin(&self, longer: &Tally) -> bool {
        let counts = |player: &PlayerTally| {
            let others = [player.draws, player.unfinished, player.turns, player.forfeit_count()];
            player.wins_by_seat.into_iter().chain(others)
        };
        let (ours, theirs) = (self.players.iter(), longer.players.iter());
        ours.flat_map(counts).zip(theirs.flat_map(counts)).all(|(part, whole)| part <= whole)
    }

    /// Whether this could be a tally of whole deals under `schedule`.
    pub(crate) fn fits(&self, schedule: &Schedule, has_pairs: bool) -> bool {
        let games = self.deals * schedule.games_per_deal() as u64;
        let adds_up = |(index, player): (usize, &PlayerTally)| {
            player.wins.sum().saturating_add(player.draws).saturating_add(player.unfinished)
                <= self.deals * schedule.games_per_deal_of(index)
        };
        self.holds(games, schedule, has_pairs) && self.players.iter().enumerate().all(adds_up)
    }

    /// Whether this and `scores` could be the count of a deal's first games.
    pub(in crate::runner) fn fits_open_deal(
        &self,
        scores: &DealScores,
        schedule: &Schedule,
        has_pairs: bool,
    ) -> bool {
        let games = self.games();
        let adds_up = |(index, (player, count)): (usize, (&PlayerTally, &DealCount))| {
            count.level == player.draws + player.unfinished
                && count.wins.saturating_add(count.level) <= schedule.games_per_deal_of(index)
        };
        self.deals == 0
            && games < schedule.games_per_deal() as u64
            && self.holds(games, schedule, has_pairs)
            && scores.players.len() == schedule.players
            && scores.side_wins.iter().all(|&wins| wins <= games)
            && self.players.iter().zip(&scores.players).enumerate().all(adds_up)
    }

    /// Whether it has the shape that `schedule` gives, and no count beyond what `games` allow.
    fn holds(&self, games: u64, schedule: &Schedule, has_pairs: bool) -> bool {
        let per_deal = schedule.games_per_deal() as u64;
        let player_holds = |(index, player): (usize, &PlayerTally)| {
            player.holds(self.deals, schedule.games_per_deal_of(index), games)
        };
        let pairs_fit = match &self.pairs {
            Some(pairs) => has_pairs && pairs.fits(schedule.players, games),
            None => !has_pairs,
        };

        (self.players.len(), self.seat_wins.len()) == (schedule.players, schedule.seats)
            && self.players.iter().enumerate().all(player_holds)
            && self.seat_wins.iter().all(|wins| wins.fits(self.deals, per_deal))
            && self.lengths.fits(games, u32::MAX.into())
            && self.draws.max(self.unfinished) <= games
            && self.fingerprints.fit(games)
            && self.adjusted.iter().all(|scores| scores.count == self.deals)
            && self
                .openings
                .iter()
                .all(|(&at, it)| at < schedule.openings().len() && it.fits(games))
            && pairs_fit
    }
}

impl PlayerTally {
    fn merge(&mut self, other: &PlayerTally) {
        self.wins.merge(&other.wins);
        self.half_points.merge(&other.half_points);
        self.wins_by_seat.iter_mut().zip(other.wins_by_seat).for_each(|(sum, more)| *sum += more);
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        add_counts(&mut self.unfinished_with, &other.unfinished_with);
        self.turns += other.turns;
        add_counts(&mut self.forfeits, &other.forfeits);
        self.first_fault = self.first_fault.iter().chain(&other.first_fault).min().cloned();
    }

    fn holds(&self, deals: u64, per_deal: u64, games: u64) -> bool {
        let by_kind = self.forfeits.values().chain(self.unfinished_with.values());
        let mut counts =
            self.wins_by_seat.iter().chain([&self.draws, &self.unfinished]).chain(by_kind);
        self.wins.fits(deals, per_deal)
            && self.half_points.fits(deals, 2 * per_deal)
            && counts.all(|&count| count <= games)
            && self.turns <= games.saturating_mul(u32::MAX.into()).min(u64::MAX / 2)
    }
}

fn add_counts<K: Ord + Copy>(sums: &mut BTreeMap<K, u64>, more: &BTreeMap<K, u64>) {
    more.iter().for_each(|(&key, count)| *sums.entry(key).or_default() += count);
}
