//! Intervals for ratings, made from the interval for a share.
//!
//! To first order, a weighted sum of the terms depends on the games only through a weighted score.
//! Each deal gives that score a bounded part, so it has an interval like any rate. Each end is
//! turned into Elo by moving the terms until the model expects that score.

use itertools::Itertools;

use super::model::{Meeting, Model, logistic};
use super::standing::Standing;
use crate::stats::Z;
use crate::stats::elo::Elo;
use crate::stats::matrix::{Factored, dot};
use crate::stats::pairs::{Pairs, Results};
use crate::stats::rate::{Sample, student_factor};

const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// A fitted model, with what its intervals need.
pub(super) struct Fit {
    model: Model,
    curvature: Factored,
    played: Vec<Meeting>,
    with_virtual_draws: Vec<Meeting>,
    /// The gradient that each group of deals gives.
    slopes: Vec<Vec<f64>>,
    deals: f64,
}

impl Fit {
    pub(super) fn new(pairs: &Pairs, deals: u64, standing: &Standing, seats_change: bool) -> Fit {
        let seatings = || (0..pairs.players()).cartesian_product(0..pairs.players());
        let totals = seatings().map(|(a, b)| Meeting::new((a, b), pairs.seated(a, b)));
        let played = totals.filter(|meeting| meeting.games > 0.0).collect_vec();
        let mut with_virtual_draws = played.clone();
        standing.add_virtual_draws(&mut with_virtual_draws);
        let model = Model::fit(&with_virtual_draws, pairs.players(), seats_change);
        let slope = |group: &[Results]| {
            model.slope(seatings().zip(group).map(|(at, &it)| Meeting::new(at, it)))
        };
        Fit {
            slopes: pairs.groups().map(slope).collect(),
            curvature: model.curvature(&with_virtual_draws),
            model,
            played,
            with_virtual_draws,
            deals: deals as f64,
        }
    }

    /// The sum of the terms by `weights`. If it `is_bound`, only the virtual draws keep it finite,
    /// and its interval does without them.
    pub(super) fn estimate(&self, weights: &[f64], is_bound: bool) -> Elo {
        let value = ELO_PER_LOG_ODDS * dot(weights, &self.model.terms);
        let direction = self.curvature.solve(weights);
        let expected_variance = dot(weights, &direction);
        if expected_variance <= 0.0 {
            // The anchor is where it is by definition.
            return Elo { value: Some(value), low: Some(value), high: Some(value) };
        }
        let meetings = if is_bound { &self.played } else { &self.with_virtual_draws };
        let score = WeightedScore::new(&self.model, meetings, &direction);

        // The groups cannot show the upsets that were due and did not come.
        let seen = |it: &Meeting| self.model.effect(it, &direction).powi(2) * it.seen_variance();
        let unseen = (expected_variance - self.played.iter().map(seen).sum::<f64>()).max(0.0);
        let between = self.variance_between_groups(&direction);
        let is_seen = !is_bound && between > 1e-4 * score.heaviest_game.powi(2);
        let variance = if is_seen { between + unseen } else { 0.0 };
        let per_deal = variance / score.most.powi(2) * self.deals;
        let sample = Sample::from_moments(self.deals, score.share, per_deal);
        let rate = sample.with_table_share(score.heaviest_pairing / score.most).rate();
        let reach = |share| Some(expected_variance * score.step_to(share)?);

        // Where a meeting has no upset, the terms can stray further than one direction shows.
        let least = Z * if is_seen { variance } else { expected_variance }.sqrt();
        Elo {
            value: Some(value),
            low: reach(rate.low).map(|reach| value + ELO_PER_LOG_ODDS * reach.min(-least)),
            high: reach(rate.high).map(|reach| value + ELO_PER_LOG_ODDS * reach.max(least)),
        }
    }

    /// The variance of the weighted score. Where groups hold several deals, they are few enough to
    /// need Student's t.
    fn variance_between_groups(&self, direction: &[f64]) -> f64 {
        let parts = self.slopes.iter().map(|slope| dot(slope, direction)).collect_vec();
        let groups = parts.len() as f64;
        let mean = parts.iter().sum::<f64>() / groups;
        let squares: f64 = parts.iter().map(|part| (part - mean).powi(2)).sum();
        squares * if groups < self.deals { student_factor(groups) } else { 1.0 }
    }
}

/// The points of each meeting, weighted by how much its log odds change along one direction, and
/// counted for the player that the direction favours.
struct WeightedScore {
    /// For each meeting: the weight of a game, the games, and the log odds of that player.
    parts: Vec<(f64, f64, f64)>,
    /// The score if it had won every game.
    most: f64,
    /// The share of that which it took.
    share: f64,
    heaviest_game: f64,
    /// The most that the games of two players weigh.
    heaviest_pairing: f64,
}

impl WeightedScore {
    fn new(model: &Model, meetings: &[Meeting], direction: &[f64]) -> WeightedScore {
        let mut parts = Vec::with_capacity(meetings.len());
        let (mut most, mut taken, mut heaviest_game) = (0.0, 0.0, 0.0_f64);
        let mut by_pairing = vec![0.0; direction.len().pow(2)];
        for meeting @ &Meeting { earlier, later, points, games } in meetings {
            let effect = model.effect(meeting, direction);
            let weight = effect.abs();
            parts.push((weight, games, effect.signum() * model.log_odds(meeting)));
            most += weight * games;
            taken += weight * if effect > 0.0 { points } else { games - points };
            heaviest_game = heaviest_game.max(weight);
            by_pairing[earlier.min(later) * direction.len() + earlier.max(later)] += weight * games;
        }
        let heaviest_pairing = by_pairing.into_iter().fold(0.0, f64::max);
        WeightedScore { parts, most, share: taken / most, heaviest_game, heaviest_pairing }
    }

    /// How far along the direction the model expects `share`, if that is finite. It is found by
    /// Newton's method, with steps cut short while they are long enough to overshoot.
    fn step_to(&self, share: f64) -> Option<f64> {
        if !(share > 0.0 && share < 1.0) {
            return None;
        }
        let (mut distance, longest) = (0.0, 1.0 / self.heaviest_game);
        for _ in 0..200 {
            let (mut shortfall, mut slope) = (share * self.most, 0.0);
            for &(weight, games, log_odds) in &self.parts {
                let chance = logistic(log_odds + distance * weight);
                shortfall -= weight * games * chance;
                slope += weight * weight * games * chance * (1.0 - chance);
            }
            let step = (shortfall / slope).clamp(-longest, longest);
            distance += step;
            if step.abs() < 1e-4 * longest {
                return Some(distance);
            }
        }
        None
    }
}
