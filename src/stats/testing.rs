//! Exact enumeration of small runs, for the tests.

use itertools::Itertools;
use statrs::function::factorial::ln_factorial;

use super::Sample;

/// The sample in which `counts` deals gave each of the evenly spaced scores from 0 to 1.
pub(super) fn sample(counts: &[u64]) -> Sample {
    let histogram = (0..).zip(counts.iter().copied()).collect();
    Sample::new(&histogram, counts.len() as u64 - 1).unwrap()
}

/// Every way to share `total` among `parts`.
fn compositions(parts: usize, total: u64) -> Vec<Vec<u64>> {
    if parts == 1 {
        return vec![vec![total]];
    }
    let with_last = |last| {
        compositions(parts - 1, total - last).into_iter().update(move |rest| rest.push(last))
    };
    (0..=total).flat_map(with_last).collect()
}

/// Chances for each of a deal's `scores`, with the mean score that they give: an even grid, and
/// the same grid squared and cubed, which is lopsided.
pub(super) fn distributions(scores: usize) -> Vec<(Vec<f64>, f64)> {
    let grid = compositions(scores, [200, 20, 8, 6][scores - 2]);
    let distribution = |(weights, power): (&Vec<u64>, u32)| {
        let weights = weights.iter().map(|weight| weight.pow(power) as f64);
        let total: f64 = weights.clone().sum();
        let points: f64 = weights.clone().zip(0..).map(|(it, step)| it * f64::from(step)).sum();
        (weights.map(|weight| weight / total).collect(), points / total / (scores - 1) as f64)
    };
    grid.iter().cartesian_product(1..=3).map(distribution).collect()
}

/// Every way that a run can go, as the number of deals of each kind, and what is concluded from it.
pub(super) struct Outcomes<T>(Vec<(Vec<u64>, f64, T)>);

impl<T> Outcomes<T> {
    pub(super) fn new(kinds: usize, deals: u64, conclude: impl Fn(&[u64]) -> T) -> Outcomes<T> {
        let outcome = |counts: Vec<u64>| {
            let alike: f64 = counts.iter().map(|&count| ln_factorial(count)).sum();
            let conclusion = conclude(&counts);
            (counts, (ln_factorial(deals) - alike).exp(), conclusion)
        };
        Outcomes(compositions(kinds, deals).into_iter().map(outcome).collect())
    }

    /// The chance that the conclusion `holds`, where each kind of deal has one of `chances`.
    pub(super) fn chance(&self, chances: &[f64], holds: impl Fn(&T) -> bool) -> f64 {
        let chance = |(counts, orders, _): &(Vec<u64>, f64, T)| {
            let powers = chances.iter().zip(counts).map(|(it, &count)| it.powi(count as i32));
            orders * powers.product::<f64>()
        };
        1.0 - self.0.iter().filter(|outcome| !holds(&outcome.2)).map(chance).sum::<f64>()
    }
}
