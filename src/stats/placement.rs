//! A player's place among anchors whose ratings are fixed.
//!
//! Its rating is the one at which it scores just as expected against the anchors nearby, weighed by
//! their nearness. The weights do not depend on how often each was played, so neither does the rating,
//! even for a player whose results follow no Elo curve.

use itertools::Itertools;

use super::Z;
use super::elo::{Elo, expected_score};
use super::histogram::Histogram;

/// An anchor's weight falls in a straight line to nothing at this distance.
const REACH: f64 = 400.0;
/// How far past the first and the last anchor a rating is still given.
const OVERHANG: f64 = 400.0;
/// The half points in a deal of two games.
const MOST: f64 = 4.0;
/// The variance of a deal's score between equal players, used as a prior when there are few deals.
const EVEN_VARIANCE: f64 = 0.125;
/// The standard errors by which a score must be off, beyond what is tolerated, to be a misfit.
const MISFIT_ERRORS: f64 = 3.0;
/// The deviation from the expected score that is tolerated against one anchor, and against several.
const TOLERANCES: [f64; 2] = [0.1, 0.05];

/// An anchor's rating, and how many deals gave the player each number of half points against it.
#[derive(Clone, Copy)]
pub(crate) struct AnchorResults<'a> {
    pub(crate) rating: f64,
    pub(crate) half_points: &'a Histogram,
}

/// The player's mean score against one anchor.
#[derive(Clone, Copy, Debug)]
struct Score {
    rating: f64,
    deals: f64,
    mean: f64,
    /// The variance of `mean`.
    variance: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    scores: Vec<Score>,
    /// Where the rating lies, or the end of the range that it lies beyond.
    centre: f64,
    pub(crate) rating: Elo,
    /// For each anchor, its share of the weight over the ratings that are still in question.
    demand: Vec<f64>,
}

/// A score that is far from what the rating implies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Misfit {
    /// The places of the anchors that it was made against.
    pub(crate) anchors: Vec<usize>,
    pub(crate) score: f64,
    pub(crate) expected: f64,
}

impl Placement {
    /// The `anchors` are in rising order, less than [`REACH`] apart, and each has had a deal.
    pub(crate) fn new<'a>(anchors: impl IntoIterator<Item = AnchorResults<'a>>) -> Placement {
        let scores = anchors.into_iter().map(Score::new).collect_vec();
        let (first, last) = (scores[0].rating, scores[scores.len() - 1].rating);
        let (start, steps) = (first - OVERHANG, (last - first + 2.0 * OVERHANG) as usize);
        // The excess score may cross 0 more than once, so count the ratings at which it is positive
        // instead of finding a root.
        let (mut exceeded, mut demand) = ([0; 3], vec![0.0; scores.len()]);
        let mut was_above = true;
        for rating in (0..steps).map(|step| start + step as f64 + 0.5) {
            let weights = scores
                .iter()
                .map(|it| (REACH - (rating.clamp(first, last) - it.rating).abs()).max(0.0));
            let near = || weights.clone().zip(&scores).filter(|&(weight, _)| weight > 0.0);
            let excess: f64 =
                near().map(|(weight, it)| weight * (it.mean - it.expected(rating))).sum();
            let margin =
                Z * near().map(|(weight, it)| weight * weight * it.variance).sum::<f64>().sqrt();
            for (count, least) in exceeded.iter_mut().zip([0.0, margin, -margin]) {
                *count += usize::from(excess > least);
            }
            let is_last = rating + 1.0 > start + steps as f64;
            if excess.abs() <= margin || was_above && (excess <= 0.0 || is_last) {
                let total: f64 = weights.clone().sum();
                demand.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight / total);
            }
            was_above = excess > 0.0;
        }
        let total: f64 = demand.iter().sum();
        demand.iter_mut().for_each(|share| *share /= total);
        let [value, low, high] = exceeded.map(|count| start + count as f64);
        let rating = Elo {
            value: (1..steps).contains(&exceeded[0]).then_some(value),
            low: (exceeded[1] > 0).then_some(low),
            high: (exceeded[2] < steps).then_some(high),
        };
        Placement { scores, centre: value, rating, demand }
    }

    /// Whether the interval reaches no further than `margin` on either side.
    pub(crate) fn is_within(&self, margin: f64) -> bool {
        let is_near = |end: Option<f64>| end.is_some_and(|end| (end - self.centre).abs() <= margin);
        self.rating.value.is_some() && is_near(self.rating.low) && is_near(self.rating.high)
    }

    /// Allocates `deals` more deals among the anchors, so as to narrow the interval most.
    pub(crate) fn share_out(&self, deals: u64) -> Vec<u64> {
        let mut shares = vec![0; self.scores.len()];
        for _ in 0..deals {
            let need =
                |at: usize| self.demand[at] / (self.scores[at].deals + shares[at] as f64 + 0.5);
            let neediest = (0..shares.len()).max_by(|&a, &b| need(a).total_cmp(&need(b)));
            shares[neediest.expect("there is an anchor")] += 1;
        }
        shares
    }

    /// The score that the rating implies against an anchor.
    pub(crate) fn expected(&self, anchor: usize) -> f64 {
        self.scores[anchor].expected(self.centre)
    }

    /// The clearest sign that no one number fits the results: too many losses to the weaker
    /// anchors, too many wins over the stronger, or an odd score against any one.
    pub(crate) fn misfit(&self) -> Option<Misfit> {
        let those = |(side, distance): (f64, f64)| {
            let is_far = |it: &Score| side * (it.rating - self.centre) > distance;
            (self.scores.iter().positions(is_far).collect_vec(), side)
        };
        let singles = (0..self.scores.len()).flat_map(|at| [(vec![at], -1.0), (vec![at], 1.0)]);
        let groups =
            itertools::iproduct!([-1.0, 1.0], [REACH / 4.0, REACH]).map(those).chain(singles);
        let tested = groups.filter(|(anchors, _)| !anchors.is_empty()).map(|(anchors, side)| {
            let deals: f64 = anchors.iter().map(|&at| self.scores[at].deals).sum();
            let mean = |of: &dyn Fn(&Score) -> f64| {
                anchors.iter().map(|&at| self.scores[at].deals * of(&self.scores[at])).sum::<f64>()
                    / deals
            };
            let (score, expected) = (mean(&|it| it.mean), mean(&|it| it.expected(self.centre)));
            let tolerance = TOLERANCES[usize::from(anchors.len() > 1)];
            let tolerated = (expected + side * tolerance).clamp(tolerance, 1.0 - tolerance);
            let error = (tolerated * (1.0 - tolerated) / (2.0 * deals)).sqrt();
            let beyond = side * (score - expected) - tolerance;
            (beyond / error, Misfit { anchors, score, expected })
        });
        let clearest = tested.max_by(|a, b| a.0.total_cmp(&b.0));
        clearest.filter(|&(errors, _)| errors > MISFIT_ERRORS).map(|(_, misfit)| misfit)
    }
}

impl Score {
    fn new(AnchorResults { rating, half_points }: AnchorResults<'_>) -> Score {
        let deals = half_points.total() as f64;
        let mean = half_points.sum() as f64 / deals / MOST;
        let square =
            |(value, count): (u64, u64)| count as f64 * (value as f64 / MOST - mean).powi(2);
        let squares: f64 = half_points.iter().map(square).sum();
        Score {
            rating,
            deals,
            mean,
            variance: (squares + 2.0 * EVEN_VARIANCE) / (deals + 1.0) / deals,
        }
    }

    fn expected(&self, rating: f64) -> f64 {
        expected_score(rating - self.rating)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    const ANCHORS: [f64; 9] = [0.0, 180.0, 400.0, 550.0, 800.0, 1000.0, 1150.0, 1400.0, 1600.0];

    /// The placement of a player with this chance of winning against each rating, after so many `deals`.
    fn place(chance: impl Fn(f64) -> f64, deals: u64, seed: u64) -> Placement {
        let (mut results, mut dice) = (vec![Histogram::default(); ANCHORS.len()], Dice::new(seed));
        let mut shares = vec![4; ANCHORS.len()];
        loop {
            for ((histogram, rating), share) in results.iter_mut().zip(ANCHORS).zip(shares) {
                let mut game = || 2 * u64::from(dice.fraction() < chance(rating));
                (0..share).for_each(|_| histogram.add(game() + game()));
            }
            let anchors = ANCHORS.into_iter().zip(&results);
            let placement = Placement::new(
                anchors.map(|(rating, half_points)| AnchorResults { rating, half_points }),
            );
            let played: u64 = results.iter().map(Histogram::total).sum();
            if played == deals {
                return placement;
            }
            shares = placement.share_out((played / 2).min(deals - played));
        }
    }

    #[test]
    fn intervals_cover_the_rating_for_players_of_several_styles() {
        let styles: [&dyn Fn(f64) -> f64; 4] = [
            &|anchor| expected_score(700.0 - anchor),
            &|anchor| expected_score(2.0 * (1250.0 - anchor)),
            &|anchor| expected_score((500.0 - anchor) / 2.0),
            &|anchor| 0.75 * expected_score(1300.0 - anchor),
        ];
        for (style, chance) in styles.into_iter().enumerate() {
            // The definition, solved by a plain scan.
            let excess = |rating: f64| -> f64 {
                let term = |anchor: f64| {
                    (REACH - (rating - anchor).abs()).max(0.0)
                        * (chance(anchor) - expected_score(rating - anchor))
                };
                ANCHORS.into_iter().map(term).sum()
            };
            let truth =
                (0..1600).map(f64::from).find(|&rating| excess(rating) < 0.0).unwrap() - 0.5;
            let covers = |&seed: &u64| {
                let Elo { low, high, .. } = place(chance, 250, seed).rating;
                (low.unwrap()..=high.unwrap()).contains(&truth)
            };
            let covered = (0..200).filter(covers).count();
            assert!((183..=198).contains(&covered), "style {style}: {covered} of 200");
        }
    }

    #[test]
    fn only_results_that_follow_no_curve_are_a_misfit() {
        let misfits = |chance: fn(f64) -> f64| {
            (0..40).filter(|&seed| place(chance, 250, seed).misfit().is_some()).count()
        };
        assert_eq!(misfits(|anchor| expected_score(900.0 - anchor)), 0);
        assert!(misfits(|anchor| 0.2 + 0.5 * expected_score(900.0 - anchor)) >= 30);
    }

    #[test]
    fn a_player_that_wins_or_loses_everything_has_only_a_bound() {
        let Elo { value, low, high } = place(|_| 1.0, 200, 1).rating;
        assert_eq!((value, high), (None, None));
        assert!(low.unwrap() > 1900.0);
        let Elo { value, low, high } = place(|_| 0.0, 200, 1).rating;
        assert_eq!((value, low), (None, None));
        assert!(high.unwrap() < -300.0);
    }
}
