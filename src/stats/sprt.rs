//! The generalised sequential probability ratio test, as fishtest runs it.

use serde::{Deserialize, Serialize};

use super::elo::expected_score;
use super::moments::Mean;
use super::rate::{Rate, Sample};
use crate::error::{Error, Result};

/// A test tends to stop on a lucky streak, so an ordinary 95% interval would cover only 90%. The
/// chance that a random walk ever strays `z` standard errors is about exp(-z² / 2), or 1 in 19 for
/// `z` = 2.43. This is the normal tail beyond that `z`.
const SEQUENTIAL_TAIL: f64 = 0.0076;
const SEQUENTIAL_ERRORS: f64 = 2.43;

/// A test between two hypotheses about how much stronger a player is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(crate) elo0: f64,
    pub(crate) elo1: f64,
    /// The chance of accepting `elo1` when `elo0` is true.
    pub(crate) alpha: f64,
    /// The chance of accepting `elo0` when `elo1` is true.
    pub(crate) beta: f64,
}

/// What the evidence so far makes of the two hypotheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// The test accepts a lead of `elo1` over one of `elo0`.
    Stronger,
    /// It accepts `elo0` over `elo1`.
    NotStronger,
    /// It needs more games.
    Undecided,
}

impl Sprt {
    pub(crate) fn check(&self) -> Result<()> {
        let Sprt { elo0, elo1, alpha, beta } = *self;
        let fault = if ![elo0, elo1].iter().all(|elo| (-1000.0..=1000.0).contains(elo)) {
            format!("elo0 and elo1 must be -1000 to 1000, not {elo0} and {elo1}")
        } else if elo0 >= elo1 {
            format!("elo1 must be above elo0, but {elo1} is not above {elo0}")
        } else if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            format!("alpha and beta must be above 0 and below 0.5, not {alpha} and {beta}")
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    /// The log-likelihood ratios at which `elo0` and `elo1` are accepted.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    pub(crate) fn decision(&self, llr: f64) -> Decision {
        match self.bounds() {
            (lower, _) if llr <= lower => Decision::NotStronger,
            (_, upper) if llr >= upper => Decision::Stronger,
            _ => Decision::Undecided,
        }
    }

    /// The log-likelihood ratio, from how many deals gave each of the evenly spaced scores from
    /// 0 to 1.
    pub(crate) fn llr(&self, counts: impl ExactSizeIterator<Item = u64>) -> f64 {
        let steps = (counts.len() - 1) as f64;
        let cell = |(step, count): (usize, u64)| (step as f64 / steps, (count as f64).max(0.001));
        let cells: Vec<(f64, f64)> = counts.enumerate().map(cell).collect();
        log_likelihood(&cells, self.elo1) - log_likelihood(&cells, self.elo0)
    }

    /// The same for scores that may lie anywhere, from the likeliest normal distribution with each mean.
    pub(crate) fn normal_llr(&self, scores: &Mean) -> f64 {
        let variance_at = |elo| scores.variance + (scores.value - expected_score(elo)).powi(2);
        scores.count / 2.0 * libm::log(variance_at(self.elo0) / variance_at(self.elo1))
    }

    /// The new player's score, with a 95% interval that allows for early stopping. It is clipped at
    /// a hypothesis that both the test, at 5% or less, and an ordinary interval have rejected.
    pub(crate) fn score(&self, scores: &Sample, decision: Decision) -> Rate {
        self.close(scores.rate(), scores.sequential_rate(), decision)
    }

    /// The same for scores that may lie anywhere.
    pub(crate) fn normal_score(&self, scores: &Mean, decision: Decision) -> Rate {
        self.close(scores.rate(), scores.within(SEQUENTIAL_ERRORS), decision)
    }

    fn close(&self, ordinary: Rate, mut rate: Rate, decision: Decision) -> Rate {
        let [score0, score1] = [self.elo0, self.elo1].map(expected_score);
        match decision {
            Decision::Stronger if self.alpha <= 0.05 && ordinary.low > score0 => {
                rate.low = rate.low.max(score0);
            }
            Decision::NotStronger if self.beta <= 0.05 && ordinary.high < score1 => {
                rate.high = rate.high.min(score1);
            }
            _ => {}
        }
        rate
    }

    /// Whether the interval of `score` leaves out the hypothesis that `decision` rejects.
    pub(crate) fn is_borne_out(&self, decision: Decision, score: Rate) -> bool {
        match decision {
            Decision::Stronger => score.low >= expected_score(self.elo0),
            Decision::NotStronger => score.high <= expected_score(self.elo1),
            Decision::Undecided => false,
        }
    }
}

impl Sample {
    /// The mean with its 95% interval, where a sequential test chose when to stop.
    pub(crate) fn sequential_rate(&self) -> Rate {
        self.rate_with_tails(SEQUENTIAL_TAIL)
    }
}

/// The log-likelihood of the (score, count) `cells` under the likeliest distribution whose mean
/// is the score that `elo` predicts, less a term that does not depend on `elo`.
fn log_likelihood(cells: &[(f64, f64)], elo: f64) -> f64 {
    let expected = expected_score(elo);
    let gaps = || cells.iter().map(|&(score, count)| (score - expected, count));
    let (mut low, mut high) = (-1.0 / (1.0 - expected), 1.0 / expected);
    for _ in 0..50 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = gaps().map(|(gap, count)| count * gap / (1.0 + tilt * gap)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = tilt;
    }
    let tilt = f64::midpoint(low, high);
    -gaps().map(|(gap, count)| count * libm::log1p(tilt * gap)).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::dice::Dice;
    use crate::stats::testing::{distributions, sample};

    fn between(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, alpha: 0.05, beta: 0.05 }
    }

    #[test]
    fn the_ratio_agrees_with_fastchess_and_fishtest() {
        for (counts, test, expected) in [
            (&[223, 9863, 21279, 10037, 246][..], between(0.5, 2.5), "-3.0741"),
            (&[871, 26175, 55983, 26678, 821], between(0.0, 2.0), "-4.9787"),
            (&[21184, 40708, 21404], between(0.5, 2.5), "-1.5719"),
        ] {
            assert_eq!(format!("{:.4}", test.llr(counts.iter().copied())), expected);
        }
        assert_eq!(format!("{:.3?}", between(0.0, 1.0).bounds()), "(-2.944, 2.944)");
    }

    /// The final counts and decision of each of `tests`, when the truth is `elo`. The deal favours
    /// one seat, as an opening does, and a tenth of the games are drawn.
    fn simulate(test: Sprt, elo: f64, tests: u32) -> Vec<([u64; 5], Decision)> {
        let score = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let mut dice = Dice::new(1);
        let run = |_| {
            let mut counts = [0; 5];
            loop {
                let favour = 0.6 * (dice.fraction() - 0.5);
                let game = |mean: f64| match dice.fraction() - mean {
                    ..-0.05 => 2,
                    ..0.05 => 1,
                    _ => 0,
                };
                counts[[score + favour, score - favour].map(game).iter().sum::<usize>()] += 1;
                match test.decision(test.llr(counts.into_iter())) {
                    Decision::Undecided => {}
                    reached => return (counts, reached),
                }
            }
        };
        (0..tests).map(run).collect()
    }

    fn share_ending_in(decision: Decision, test: Sprt, elo: f64, tests: u32) -> f64 {
        let endings = simulate(test, elo, tests);
        endings.iter().filter(|ending| ending.1 == decision).count() as f64 / f64::from(tests)
    }

    #[test]
    #[ignore = "takes a minute or two, and gives the figures in docs/methods/statistics.md"]
    fn closing_intervals_of_long_tests() {
        let (test, tests) = (between(0.0, 30.0), 6000);
        for elo in [-3.0, 0.0, 3.0, 8.0, 15.0] {
            let covers = |rate: Rate| (rate.low..=rate.high).contains(&expected_score(elo));
            let (mut ordinary, mut closing, mut agreed) = (0.0, 0.0, 0.0);
            for (counts, decision) in simulate(test, elo, tests) {
                let score = test.score(&sample(&counts), decision);
                ordinary += f64::from(covers(sample(&counts).rate())) / f64::from(tests);
                closing += f64::from(covers(score)) / f64::from(tests);
                agreed += f64::from(test.is_borne_out(decision, score)) / f64::from(tests);
            }
            println!("{elo} Elo: ordinary {ordinary:.4}, closing {closing:.4}, agreed {agreed:.4}");
            assert!(closing >= 0.94 && agreed > 0.999);
        }
    }

    #[test]
    fn each_error_rate_is_the_one_asked_for() {
        let test = Sprt { beta: 0.15, ..between(0.0, 40.0) };
        let alpha = share_ending_in(Decision::Stronger, test, test.elo0, 1500);
        let beta = share_ending_in(Decision::NotStronger, test, test.elo1, 1500);
        assert!((0.03..0.065).contains(&alpha) && (0.11..0.175).contains(&beta), "{alpha} {beta}");
    }

    #[test]
    fn the_normal_test_keeps_its_error_rates_even_where_the_spread_is_in_rare_deals() {
        let (test, mut dice) = (between(0.0, 10.0), Dice::new(1));
        for (upsets, size) in [(1.0, 0.12), (0.03, 0.5)] {
            for (elo, wrong) in [(0.0, Decision::Stronger), (10.0, Decision::NotStronger)] {
                let (mut errors, mut misses) = (0, 0);
                for _ in 0..600 {
                    let mut scores = crate::stats::Moments::default();
                    let (mean, decision) = loop {
                        let noise = dice.pick(&[-size, size]) * f64::from(dice.fraction() < upsets);
                        scores.add((1e4 * (expected_score(elo) + noise)).round() as i64);
                        let mean = scores.mean(1e4).unwrap().allowing_for(0.5);
                        match test.decision(test.normal_llr(&mean)) {
                            Decision::Undecided => {}
                            decision => break (mean, decision),
                        }
                    };
                    let Rate { low, high, .. } = test.normal_score(&mean, decision);
                    errors += u32::from(decision == wrong);
                    misses += u32::from(!(low..=high).contains(&expected_score(elo)));
                }
                assert!(
                    errors < 40 && misses < 40 && (errors > 10 || upsets < 1.0),
                    "{errors} {misses} at {elo}"
                );
            }
        }
    }

    /// Each way that `test` can end within `most` deals of three scores: the deals of each score,
    /// the orders in which they can come, and the decision.
    fn endings(test: Sprt, most: u64) -> Vec<([u64; 3], f64, Decision)> {
        let (mut open, mut ended) = (BTreeMap::from([([0; 3], 1.0)]), Vec::new());
        for deals in 1..=most {
            for (counts, orders) in std::mem::take(&mut open) {
                for score in 0..3 {
                    let mut counts: [u64; 3] = counts;
                    counts[score] += 1;
                    *open.entry(counts).or_default() += orders;
                }
            }
            open.retain(|&counts, &mut orders| {
                let decision = test.decision(test.llr(counts.into_iter()));
                let ends = decision != Decision::Undecided || deals == most;
                ended.extend(ends.then_some((counts, orders, decision)));
                !ends
            });
        }
        ended
    }

    #[test]
    fn by_enumeration_the_closing_interval_covers_and_false_leads_are_rare() {
        let (mut least_coverage, mut most_false_leads) = (1.0_f64, 0.0_f64);
        for (elo1, most) in [(400.0, 30), (200.0, 50), (100.0, 60)] {
            let test = between(0.0, elo1);
            let close = |(counts, orders, decision): ([u64; 3], f64, Decision)| {
                let score = test.score(&sample(&counts), decision);
                let is_lead = decision == Decision::Stronger && test.is_borne_out(decision, score);
                (counts, orders, score, is_lead)
            };
            let endings: Vec<_> = endings(test, most).into_iter().map(close).collect();
            for (chances, truth) in distributions(3) {
                let (mut covered, mut leads) = (0.0, 0.0);
                for (counts, orders, score, is_lead) in &endings {
                    let powers = chances.iter().zip(counts).map(|(it, &n)| it.powi(n as i32));
                    let chance = orders * powers.product::<f64>();
                    covered += chance * f64::from((score.low..=score.high).contains(&truth));
                    leads += chance * f64::from(*is_lead && truth <= 0.5);
                }
                least_coverage = least_coverage.min(covered);
                most_false_leads = most_false_leads.max(leads);
            }
        }
        println!(
            "coverage {least_coverage:.4} at least, false leads {most_false_leads:.4} at most"
        );
        assert!(least_coverage >= 0.94 && most_false_leads <= 0.05);
    }

    #[test]
    #[ignore = "takes a minute or two, and gives the figures in docs/methods/statistics.md"]
    fn error_rates_at_the_defaults() {
        let test = between(0.0, 10.0);
        let alpha = share_ending_in(Decision::Stronger, test, test.elo0, 4000);
        let beta = share_ending_in(Decision::NotStronger, test, test.elo1, 4000);
        println!("false passes {alpha}, false failures {beta}");
        assert!((alpha - 0.05).abs() < 0.012 && (beta - 0.05).abs() < 0.012);
    }
}
