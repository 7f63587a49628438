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
    /// The meetings that needed no virtual draw.
    linked: Vec<Meeting>,
    /// The others, with their virtual draws.
    unlinked: Vec<Meeting>,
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
        let (slopes, curvature) =
            (pairs.groups().map(slope).collect(), model.curvature(&with_virtual_draws));
        let (linked, unlinked) = with_virtual_draws
            .into_iter()
            .partition(|it| standing.are_linked(it.earlier, it.later));
        Fit { model, curvature, played, linked, unlinked, slopes, deals: deals as f64 }
    }

    /// The weighted sum of the terms, in Elo. `is_bound` says that only virtual draws keep it
    /// finite.
    pub(super) fn estimate(&self, weights: &[f64], is_bound: bool) -> Elo {
        let direction = self.curvature.solve(weights);
        let meetings = if is_bound { &self.played } else { &self.linked };
        let score = WeightedScore::new(&self.model, meetings, &direction);
        let unlinked = if is_bound { &[][..] } else { &self.unlinked };
        // Split the model's variance into the part that rests on virtual draws, and the rest.
        let assumed = WeightedScore::new(&self.model, unlinked, &direction).expected_at(0.0).1;
        let of_score = (dot(weights, &direction) - assumed).max(0.0);
        let assumed_reach = Z * (assumed * student_factor(self.deals)).sqrt();

        // Add the variance of upsets that the model expects, but that did not occur in the sample.
        let seen = |it: &Meeting| self.model.effect(it, &direction).powi(2) * it.seen_variance();
        let unseen = (of_score - meetings.iter().map(seen).sum::<f64>()).max(0.0);
        let between = self.variance_between_groups(&direction);
        let is_varied = !is_bound && between > 1e-4 * score.heaviest_game.powi(2);
        let variance = is_varied.then_some(between + unseen);

        // A one-sided meeting can make the interval too narrow, so the Wald margin is its minimum.
        let least = Z * variance.unwrap_or(of_score).sqrt();
        let [down, up] = score.steps_to_ends(self.deals, variance.unwrap_or(0.0));
        let reach = |step: f64| libm::hypot(least.max(of_score * step), assumed_reach);
        let elo = |offset: f64| ELO_PER_LOG_ODDS * (dot(weights, &self.model.terms) + offset);
        Elo {
            value: Some(elo(0.0)),
            low: down.map(|step| elo(-reach(-step))),
            high: up.map(|step| elo(reach(step))),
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

    /// The score that the model expects at `distance` along the direction, and its variance, which
    /// is also its slope.
    fn expected_at(&self, distance: f64) -> (f64, f64) {
        self.parts.iter().fold((0.0, 0.0), |(score, variance), &(weight, games, log_odds)| {
            let chance = logistic(log_odds + distance * weight);
            let points = weight * games * chance;
            (score + points, variance + points * weight * (1.0 - chance))
        })
    }

    /// How far along the direction each end of the score's interval lies, given its `variance`
    /// over all the `deals`. A score of nothing or everything has no end on that side.
    fn steps_to_ends(&self, deals: f64, variance: f64) -> [Option<f64>; 2] {
        if self.heaviest_game < 1e-12 {
            // No game bears on it, as with the anchor.
            return [Some(0.0); 2];
        }
        let sample = Sample::from_moments(deals, self.share, variance / self.most.powi(2) * deals);
        let rate = sample.with_table_share(self.heaviest_pairing / self.most).rate();
        [
            (self.share > 0.0).then(|| self.step_to(rate.low)),
            (self.share < 1.0).then(|| self.step_to(rate.high)),
        ]
    }

    /// Newton's method, with steps cut short while they are long enough to overshoot. It gives up
    /// some 2,000 Elo away, where one rating is as good as another.
    fn step_to(&self, share: f64) -> f64 {
        let (mut distance, longest) = (0.0, 1.0 / self.heaviest_game);
        for _ in 0..12 {
            let (score, slope) = self.expected_at(distance);
            let step = ((share * self.most - score) / slope).clamp(-longest, longest);
            distance += step;
            if step.abs() < 1e-4 * longest {
                break;
            }
        }
        distance
    }
}
