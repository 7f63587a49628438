//! Intervals for the mean of a share that each deal gives.
//!
//! The lower end comes from the deals seen and one more that scored nothing, and the upper end
//! from one more that scored everything. This is Gaffke's bound, with the distribution of the mean
//! taken to be a beta of the same mean and variance. Where each deal is simply won or lost, it is
//! exactly the interval of Clopper and Pearson.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::beta::beta_reg;

use super::Z;
use super::histogram::Histogram;

/// The chance that the truth lies beyond one end of a 95% interval.
const TAIL: f64 = 0.025;
/// With this many deals or fewer, the tables of a deal are assumed to be fully correlated.
const FEW_DEALS: f64 = 4.0;

/// A share from 0 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rate {
    /// The share that was seen.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Rate {
    /// What is known before any game.
    pub(crate) const UNKNOWN: Rate = Rate { value: 0.0, low: 0.0, high: 1.0 };

    /// The share of `count` in independent `trials`.
    pub(crate) fn of(count: u64, trials: u64) -> Rate {
        let outcomes = [(0, trials - count), (1, count)].into_iter().collect();
        Sample::new(&outcomes, 1).map_or(Rate::UNKNOWN, |sample| sample.rate())
    }

    /// The same for `clusters` of trials that are not independent, each as a count and its trials.
    /// This is Korn and Graubard's interval, which uses the effective sample size.
    pub(crate) fn of_clusters(clusters: &[(u64, u64)]) -> Rate {
        let sum = |part: fn(&(u64, u64)) -> u64| clusters.iter().map(part).sum::<u64>() as f64;
        let (trials, size) = (sum(|it| it.1), clusters.len() as f64);
        let share = sum(|it| it.0) / trials;
        let square =
            |&(count, of): &(u64, u64)| ((count as f64 - share * of as f64) / trials).powi(2);
        let variance = clusters.iter().map(square).sum::<f64>() * student_factor(size);
        let spread = share * (1.0 - share);
        // With no variance between clusters, be conservative and count each as one trial.
        let effective =
            if variance > f64::EPSILON.powi(2) { trials.min(spread / variance) } else { size };
        Sample::from_moments(effective, share, spread).rate()
    }

    /// The same with an interval that goes no further past 0 or 1 than the value itself does.
    pub(crate) fn clipped(self) -> Rate {
        let Rate { value, low, high } = self;
        Rate { value, low: low.max(value.min(0.0)), high: high.min(value.max(1.0)) }
    }

    /// The share that is left.
    pub(crate) fn complement(self) -> Rate {
        Rate { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
    }
}

/// The mean of a share over deals, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    deals: f64,
    pub(crate) mean: f64,
    /// Between deals. It is exactly 0 when every deal went alike.
    pub(super) variance: f64,
    /// How far the bound's imaginary extra deal lies from the mean, as a share of the way to 0 or
    /// 1.
    extremity: f64,
}

impl Sample {
    /// The sample in which each deal scored a value of `per_deal` out of `most`. There is none
    /// without a deal.
    pub(crate) fn new(per_deal: &Histogram, most: u64) -> Option<Sample> {
        let deals = Some(per_deal.total()).filter(|&deals| deals > 0)? as f64;
        let mean = per_deal.sum() as f64 / deals;
        let square = |(value, count): (u64, u64)| count as f64 * (value as f64 - mean).powi(2);
        let variance = per_deal.iter().map(square).sum::<f64>() / deals;
        let most = most as f64;
        Some(Sample::from_moments(deals, mean / most, variance / (most * most)))
    }

    pub(super) fn from_moments(deals: f64, mean: f64, variance: f64) -> Sample {
        Sample { deals, mean, variance, extremity: 1.0 }
    }

    /// Adjusts for deals of many tables, each at most `share` of a deal. An extra deal that is
    /// extreme at every table would double a large field's intervals, so it is extreme at one
    /// table, or more if the tables are correlated or the run is very short. Student's t
    /// compensates.
    pub(crate) fn with_table_share(self, share: f64) -> Sample {
        let widest = self.mean * (1.0 - self.mean);
        let together = if widest > 0.0 { self.cautious_variance() / widest } else { 1.0 };
        Sample {
            extremity: share.max(together).max(FEW_DEALS / self.deals).min(1.0),
            variance: self.variance * if share < 1.0 { student_factor(self.deals) } else { 1.0 },
            ..self
        }
    }

    /// The mean with its 95% interval.
    pub(crate) fn rate(&self) -> Rate {
        self.rate_with_tails(TAIL)
    }

    /// The mean with an interval that misses the truth at each end with a chance of `tail`.
    pub(super) fn rate_with_tails(&self, tail: f64) -> Rate {
        let high = 1.0 - self.lower_end(1.0 - self.mean, tail);
        Rate { value: self.mean, low: self.lower_end(self.mean, tail), high }
    }

    /// The variance, or if it is 0, the greatest that the mean allows: identical deals are probably
    /// one game repeated, and say nothing of the spread.
    fn cautious_variance(&self) -> f64 {
        let widest = self.mean * (1.0 - self.mean);
        if self.variance > 0.0 { self.variance.min(widest) } else { widest }
    }

    fn lower_end(&self, mean: f64, tail: f64) -> f64 {
        let (deals, drop) = (self.deals + 1.0, mean * self.extremity);
        let centre = mean - drop / deals;
        let spread = (self.cautious_variance() + drop * drop / deals) * self.deals / deals;
        let size = centre * (1.0 - centre) * (deals + 1.0) / spread - 1.0;
        beta_quantile(centre * size, (1.0 - centre) * size, tail)
    }
}

/// What the variance seen among `count` values is multiplied by, so that a normal 95% interval
/// becomes Student's. For a large count it is 1 to within 0.1%.
pub(super) fn student_factor(count: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, count - 1.0) {
        Ok(t) if count < 5000.0 => count / (count - 1.0) * (t.inverse_cdf(1.0 - TAIL) / Z).powi(2),
        _ => 1.0,
    }
}

/// A quantile in the lower tail, or 0 if there is no such distribution. It is found by bisection
/// below the mean, since `beta_reg` converges too slowly right at the mean of a large sample.
fn beta_quantile(a: f64, b: f64, tail: f64) -> f64 {
    if !(a > 0.0 && b > 0.0 && (a + b).is_finite()) {
        return 0.0;
    }
    let (mut low, mut high) = (0.0, a / (a + b));
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        *if beta_reg(a, b, middle) < tail { &mut low } else { &mut high } = middle;
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::{Outcomes, distributions, sample};

    #[test]
    fn independent_trials_get_the_interval_of_clopper_and_pearson() {
        // The exact intervals in table I of Newcombe (1998).
        for (count, trials, expected) in [
            (81, 263, "0.2527 0.3676"),
            (15, 148, "0.0578 0.1617"),
            (0, 20, "0.0000 0.1684"),
            (1, 29, "0.0009 0.1776"),
        ] {
            let rate = Rate::of(count, trials);
            assert_eq!(format!("{:.4} {:.4}", rate.low, rate.high), expected);
        }
        assert_eq!((Rate::of(0, 20).low, Rate::of(20, 20).high), (0.0, 1.0));
    }

    #[test]
    fn clusters_that_move_together_are_still_covered() {
        let mut dice = crate::dice::Dice::new(1);
        // Half of the clusters fail 5% of their trials, and half 55%.
        let mut cluster = |_| {
            let (trials, chance) = (1 + dice.below(20) as u64, dice.pick(&[0.05, 0.55]));
            ((0..trials).filter(|_| dice.fraction() < chance).count() as u64, trials)
        };
        for size in [3, 10, 40] {
            let rates =
                (0..400).map(|_| Rate::of_clusters(&Vec::from_iter((0..size).map(&mut cluster))));
            let covered = rates.filter(|rate| (rate.low..=rate.high).contains(&0.3)).count();
            assert!((368..400).contains(&covered), "{covered} of 400, with {size} clusters");
        }
    }

    /// Deals of one game, with and without draws; of two; and of three and four.
    const SHAPES: [(usize, &[u64]); 4] = [
        (2, &[2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 25, 50, 100, 200]),
        (3, &[2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 17, 20, 25, 50]),
        (4, &[2, 3, 4, 6, 8, 12]),
        (5, &[2, 3, 4, 5, 6, 7, 8, 10]),
    ];

    #[test]
    fn by_enumeration_intervals_cover_and_false_leads_are_rare() {
        let (mut least_coverage, mut most_false_leads) = (1.0_f64, 0.0_f64);
        for (scores, sizes) in SHAPES {
            for &deals in sizes {
                let rates = Outcomes::new(scores, deals, |counts| sample(counts).rate());
                for (chances, truth) in distributions(scores) {
                    let covered = rates.chance(&chances, |it| (it.low..=it.high).contains(&truth));
                    least_coverage = least_coverage.min(covered);
                    if (truth - 0.5).abs() < 1e-9 {
                        most_false_leads = most_false_leads.max(1.0 - covered);
                    }
                }
            }
        }
        println!(
            "coverage {least_coverage:.4} at least, false leads {most_false_leads:.4} at most"
        );
        assert!(least_coverage >= 0.95 && most_false_leads <= 0.05);
    }

    #[test]
    fn a_rare_upset_among_level_deals_is_covered() {
        for deals in [30, 100, 400] {
            let rates = Outcomes::new(2, deals, |counts| sample(&[counts[0], counts[1], 0]).rate());
            for upsets in (1..200).map(|step| f64::from(step) / 10.0 / deals as f64) {
                let truth = (1.0 - upsets) / 2.0;
                let covered =
                    rates.chance(&[upsets, 1.0 - upsets], |it| (it.low..=it.high).contains(&truth));
                assert!(covered >= 0.94, "{covered} with {upsets} of {deals}");
            }
        }
    }

    #[test]
    fn six_deals_won_outright_are_the_fewest_that_show_a_lead() {
        // Where the deal alone decides, one of two equal players wins five in a row 1 time in 16.
        let shows_a_lead = |deals| sample(&[0, 0, 0, 0, deals]).rate().low > 0.5;
        assert_eq!([5, 6, 10].map(shows_a_lead), [false, true, true]);
    }

    #[test]
    fn a_large_run_gets_the_normal_interval_of_its_pairs() {
        for (scale, slack) in [(5, 0.07), (50, 0.025), (10_000, 0.002), (5_000_000_000, 0.002)] {
            for counts in [[25, 0, 50, 0, 25], [5, 2, 80, 3, 10], [2, 1, 20, 2, 75]] {
                let sample = sample(&counts.map(|count| count * scale));
                let normal = 2.0 * Z * (sample.variance / sample.deals).sqrt();
                let ratio = (sample.rate().high - sample.rate().low) / normal;
                assert!((ratio - 1.0).abs() < slack, "{ratio} for {counts:?} times {scale}");
            }
        }
    }
}
