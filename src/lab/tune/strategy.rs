//! Separable CMA-ES (Ros and Hansen, 2008) over the unit cube.
//!
//! It uses only the order of the candidates, which suits scores as noisy as a match's.

use crate::dice::Dice;

const FIRST_SPREAD: f64 = 0.2;
/// Noise would otherwise shrink the spread until the candidates could not be told apart.
const SPREADS: (f64, f64) = (0.03, 0.4);

pub(super) struct Evolution {
    axes: Vec<Axis>,
    step_size: f64,
    /// What the best candidates count for, from the best down.
    weights: Vec<f64>,
}

struct Axis {
    mean: f64,
    variance: f64,
    /// The evolution paths: decaying sums of recent steps, which adapt the variance and step size.
    variance_path: f64,
    step_path: f64,
}

impl Evolution {
    pub(super) fn new(start: &[f64], population: usize) -> Evolution {
        let axis = |&mean| Axis { mean, variance: 1.0, variance_path: 0.0, step_path: 0.0 };
        let parents = population / 2;
        let raw = (1..=parents).map(|rank| libm::log((parents as f64 + 0.5) / rank as f64));
        let total: f64 = raw.clone().sum();
        let weights = raw.map(|weight| weight / total).collect();
        Evolution { axes: start.iter().map(axis).collect(), step_size: FIRST_SPREAD, weights }
    }

    pub(super) fn mean(&self) -> Vec<f64> {
        self.axes.iter().map(|axis| axis.mean).collect()
    }

    /// Candidates in mirrored pairs, which cancels much of the luck of the draw.
    pub(super) fn candidates(&self, dice: &mut Dice) -> Vec<Vec<f64>> {
        let pair = |_| {
            let offsets: Vec<f64> =
                self.axes.iter().map(|axis| self.spread(axis) * normal(dice)).collect();
            let along = |sign: f64| {
                let coordinate =
                    |(axis, offset): (&Axis, &f64)| (axis.mean + sign * offset).clamp(0.0, 1.0);
                self.axes.iter().zip(&offsets).map(coordinate).collect()
            };
            [along(1.0), along(-1.0)]
        };
        (0..self.weights.len()).flat_map(pair).collect()
    }

    fn spread(&self, axis: &Axis) -> f64 {
        self.step_size * axis.variance.sqrt()
    }

    /// Moves towards the candidates that come first in `ranked`.
    pub(super) fn learn(&mut self, ranked: &[&Vec<f64>]) {
        let dimensions = self.axes.len() as f64;
        let parents = 1.0 / self.weights.iter().map(|weight| weight * weight).sum::<f64>();
        let step_rate = (parents + 2.0) / (dimensions + parents + 5.0);
        let path_rate = 4.0 / (dimensions + 4.0);
        let speed_up = (dimensions + 2.0) / 3.0;
        let from_path = speed_up * 2.0 / ((dimensions + 1.3) * (dimensions + 1.3) + parents);
        let from_parents = 2.0 * (parents - 2.0 + 1.0 / parents)
            / ((dimensions + 2.0) * (dimensions + 2.0) + parents);
        let from_parents = (speed_up * from_parents).min(1.0 - from_path);
        let faded = |path: f64, rate: f64, step: f64| {
            (1.0 - rate) * path + (rate * (2.0 - rate) * parents).sqrt() * step
        };

        for (index, axis) in self.axes.iter_mut().enumerate() {
            let steps =
                ranked.iter().map(|candidate| (candidate[index] - axis.mean) / self.step_size);
            let weighted = || steps.clone().zip(&self.weights);
            let step: f64 = weighted().map(|(step, weight)| weight * step).sum();
            let square: f64 = weighted().map(|(step, weight)| weight * step * step).sum();
            axis.mean += self.step_size * step;
            axis.step_path = faded(axis.step_path, step_rate, step / axis.variance.sqrt());
            axis.variance_path = faded(axis.variance_path, path_rate, step);
            axis.variance = (1.0 - from_path - from_parents) * axis.variance
                + from_path * axis.variance_path * axis.variance_path
                + from_parents * square;
        }
        let travelled =
            self.axes.iter().map(|axis| axis.step_path * axis.step_path).sum::<f64>() / dimensions;
        self.step_size *=
            libm::exp(step_rate / (1.0 + step_rate) * (travelled - 1.0).min(2.0) / 2.0);
        for axis in &mut self.axes {
            let spread = (self.step_size * axis.variance.sqrt()).clamp(SPREADS.0, SPREADS.1);
            axis.variance = (spread / self.step_size) * (spread / self.step_size);
        }
    }
}

/// A standard normal deviate, by Box and Muller's method.
fn normal(dice: &mut Dice) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - dice.fraction())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * dice.fraction())
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn it_finds_the_top_of_a_noisy_hill_from_a_far_corner() {
        let (top, mut dice) = ([0.9, 0.1, 0.5, 1.0], Dice::new(1));
        let distance =
            |point: &[f64]| point.iter().zip(top).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        let mut evolution = Evolution::new(&[0.0, 1.0, 0.0, 0.0], 16);
        for _ in 0..40 {
            let candidates = evolution.candidates(&mut dice);
            let noisy = candidates.iter().map(|it| (distance(it) + 0.01 * normal(&mut dice), it));
            evolution
                .learn(&noisy.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1).collect_vec());
        }
        assert!(distance(&evolution.mean()) < 0.01, "{:?}", evolution.mean());
    }
}
