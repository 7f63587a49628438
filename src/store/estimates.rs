//! Which interval each rate of a run gets.

use super::manifest::Manifest;
use crate::game::Seat;
use crate::runner::Schedule;
use crate::stats::{Histogram, Mean, Rate, Sample};

pub(super) struct Estimates<'a> {
    manifest: &'a Manifest,
    schedule: &'a Schedule,
}

impl<'a> Estimates<'a> {
    pub(super) fn new(manifest: &'a Manifest, schedule: &'a Schedule) -> Estimates<'a> {
        Estimates { manifest, schedule }
    }

    pub(super) fn seat_win_rate(&self, seat: Seat) -> Rate {
        let wins = &self.manifest.tally.seat_wins[seat.index()];
        self.rate(self.sample(wins, self.schedule.games_per_deal() as u64, 1))
    }

    pub(super) fn win_rate(&self, player: usize) -> Rate {
        let wins = &self.manifest.tally.players[player].wins;
        self.rate(self.sample(wins, self.schedule.games_per_deal_of(player), 1))
    }

    pub(super) fn score(&self, player: usize) -> Rate {
        let Some((test, decision)) = self.manifest.plan.test().zip(self.manifest.decision()) else {
            return self.rate(self.scores(player));
        };
        let Some(scores) = self.scores(0) else { return Rate::UNKNOWN };
        let of_new = test.score(&scores, decision);
        if player == 0 { of_new } else { of_new.complement() }
    }

    /// The same with the luck taken out, in a run that measures it.
    pub(super) fn adjusted_score(&self, player: usize) -> Option<Rate> {
        let Some((test, decision)) = self.manifest.plan.test().zip(self.manifest.decision()) else {
            return Some(self.adjusted_scores(player)?.rate().clipped());
        };
        let of_new = test.normal_score(&self.adjusted_scores(0)?, decision).clipped();
        Some(if player == 0 { of_new } else { of_new.complement() })
    }

    /// The chance that the first player is the stronger of two.
    pub(super) fn superiority(&self) -> Option<f64> {
        let adjusted = self.adjusted_scores(0).map(|scores| scores.superiority());
        adjusted.or_else(|| self.scores(0)?.superiority())
    }

    fn adjusted_scores(&self, player: usize) -> Option<Mean> {
        let Manifest { plan, tally, .. } = self.manifest;
        plan.adjusted(tally, player, self.schedule.games_per_deal_of(player))
    }

    fn scores(&self, player: usize) -> Option<Sample> {
        let half_points = &self.manifest.tally.players[player].half_points;
        self.sample(half_points, self.schedule.games_per_deal_of(player), 2)
    }

    /// The sample of the `points` that each deal gave from its `games`.
    fn sample(&self, points: &Histogram, games: u64, points_per_win: u64) -> Option<Sample> {
        let games_per_table = self.manifest.plan.games_per_table();
        let sample = Sample::new(points, games * points_per_win)?;
        Some(sample.with_table_share(games_per_table as f64 / games as f64))
    }

    fn rate(&self, sample: Option<Sample>) -> Rate {
        match sample {
            None => Rate::UNKNOWN,
            Some(sample) if self.manifest.plan.test().is_some() => sample.sequential_rate(),
            Some(sample) => sample.rate(),
        }
    }
}
