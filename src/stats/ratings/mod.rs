//! Bradley–Terry ratings by maximum likelihood, with a term for moving first.
//!
//! The log odds that `a` beats `b`, sitting before it, are `strength[a] - strength[b] + first`.

mod standing;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

use self::standing::Standing;
use super::Z;
use super::elo::Elo;
use super::matrix::{Factored, dot};
use super::pairs::{Pairs, Results};

const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// The weight of about one game, which keeps the term finite where the first mover always wins.
const FIRST_MOVER_PRIOR: f64 = 0.25;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ratings {
    pub(crate) players: Vec<Rating>,
    /// What sitting earlier is worth, if the seats were changed.
    pub(crate) first_mover: Option<Elo>,
    /// Whether the gap between the best two is too large to be chance.
    pub(crate) is_leader_clear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub(crate) elo: Elo,
    pub(crate) bound: Option<Bound>,
}

/// Marks a rating that the games leave without a limit on one side, or on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bound {
    /// It never dropped a point to the field, so it may be far higher.
    Lower,
    /// It never took a point from the field, so it may be far lower.
    Upper,
    /// Only its place in the order is known.
    Order,
}

impl Bound {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Bound::Lower => "lower",
            Bound::Upper => "upper",
            Bound::Order => "order",
        }
    }
}

/// The games in which `earlier` sat before `later`, and the points that it took.
#[derive(Clone, Copy)]
struct Meeting {
    earlier: usize,
    later: usize,
    points: f64,
    games: f64,
}

impl Meeting {
    fn new((earlier, later): (usize, usize), [wins, level, losses]: Results) -> Meeting {
        let (points, games) = (wins as f64 + level as f64 / 2.0, (wins + level + losses) as f64);
        Meeting { earlier, later, points, games }
    }

    /// The variance of its points, as its own share of them estimates that.
    fn seen_variance(&self) -> f64 {
        self.points * (self.games - self.points) / (self.games - 1.0).max(1.0)
    }
}

impl Ratings {
    /// The ratings have a mean of 0, or put `anchor` at 0. There are none without a game.
    pub(crate) fn fit(pairs: &Pairs, anchor: Option<usize>, seats_change: bool) -> Option<Ratings> {
        pairs.groups().next()?;
        let count = pairs.players();
        let seatings = || (0..count).cartesian_product(0..count);
        let totals = seatings().map(|(a, b)| Meeting::new((a, b), pairs.seated(a, b)));
        let played: Vec<Meeting> = totals.filter(|meeting| meeting.games > 0.0).collect();
        let (standing, mut meetings) = (Standing::new(pairs), played.clone());
        standing.add_virtual_draws(&mut meetings);
        let model = Model::fit(&meetings, count, seats_change);

        let curvature = model.curvature(&meetings);
        let slope = |group: &[Results]| {
            model.slope(seatings().zip(group).map(|(at, &it)| Meeting::new(at, it)))
        };
        let slopes: Vec<Vec<f64>> = pairs.groups().map(slope).collect();
        let estimate = |weights: Vec<f64>, is_bound: bool| {
            let sensitivity = curvature.solve(&weights);
            let from_groups = spread(slopes.iter().map(|slope| dot(slope, &sensitivity)).collect());
            let expected = dot(&weights, &sensitivity).max(0.0);
            let seen = |it: &Meeting| model.effect(it, &sensitivity).powi(2) * it.seen_variance();
            // The groups cannot show the upsets that were due and did not come.
            let unseen = (expected - played.iter().map(seen).sum::<f64>()).max(0.0);
            let reach = match from_groups.filter(|_| !is_bound) {
                Some(reach) => (reach * reach + Z * Z * unseen).sqrt(),
                // Where they show no spread at all, treat the games as independent.
                None => Z * expected.sqrt(),
            };
            let elo = |offset: f64| Some(ELO_PER_LOG_ODDS * (dot(&weights, &model.terms) + offset));
            Elo { value: elo(0.0), low: elo(-reach), high: elo(reach) }
        };
        let unit = |term: usize| (0..=count).map(|at| f64::from(at == term)).collect_vec();
        let mean = (0..=count).map(|at| f64::from(at < count) / count as f64).collect_vec();
        let origin = anchor.map_or(mean, unit);
        let lead =
            |player, over: &[f64]| unit(player).iter().zip(over).map(|(a, b)| a - b).collect();
        let rate = |player: usize| {
            let bound = standing.bound(player, anchor);
            let mut elo = estimate(lead(player, &origin), bound.is_some());
            elo.low = elo.low.filter(|_| matches!(bound, None | Some(Bound::Lower)));
            elo.high = elo.high.filter(|_| matches!(bound, None | Some(Bound::Upper)));
            Rating { elo, bound }
        };
        let first_mover = seats_change.then(|| estimate(unit(count), false));
        let ranked = (0..count).sorted_by(|&a, &b| model.terms[b].total_cmp(&model.terms[a]));
        let (best, next) = ranked.take(2).collect_tuple()?;
        let gap = estimate(lead(best, &unit(next)), !standing.are_linked(best, next));
        let is_leader_clear = gap.low > Some(0.0);
        Some(Ratings { players: (0..count).map(rate).collect(), first_mover, is_leader_clear })
    }
}

/// Half the 95% interval for a sum of independent `parts`, unless they are all alike.
fn spread(parts: Vec<f64>) -> Option<f64> {
    let count = parts.len() as f64;
    let mean = parts.iter().sum::<f64>() / count;
    let squares: f64 = parts.iter().map(|part| (part - mean) * (part - mean)).sum();
    let quantile = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
    (squares > 1e-18).then(|| quantile * (squares * count / (count - 1.0)).sqrt())
}

struct Model {
    /// Each player's strength and then the first mover's, in log odds.
    terms: Vec<f64>,
    seats_change: bool,
}

impl Model {
    /// Newton's method, with steps cut short while they are long enough to overshoot.
    fn fit(meetings: &[Meeting], players: usize, seats_change: bool) -> Model {
        let mut model = Model { terms: vec![0.0; players + 1], seats_change };
        for _ in 0..1000 {
            let mut slope = model.slope(meetings.iter().copied());
            slope[players] -= FIRST_MOVER_PRIOR * model.terms[players];
            let step = model.curvature(meetings).solve(&slope);
            let changes = meetings.iter().map(|meeting| model.effect(meeting, &step).abs());
            let longest = changes.fold(0.0, f64::max);
            model
                .terms
                .iter_mut()
                .zip(step)
                .for_each(|(term, step)| *term += step / longest.max(1.0));
            if longest < 1e-10 {
                break;
            }
        }
        model
    }

    /// The terms that make up the log odds of a meeting, each with its sign.
    fn factors(&self, meeting: &Meeting) -> [(usize, f64); 3] {
        [
            (meeting.earlier, 1.0),
            (meeting.later, -1.0),
            (self.terms.len() - 1, self.seats_change.into()),
        ]
    }

    /// What `terms` add to the log odds of a meeting.
    fn effect(&self, meeting: &Meeting, terms: &[f64]) -> f64 {
        self.factors(meeting).iter().map(|&(at, by)| by * terms[at]).sum()
    }

    fn chance(&self, meeting: &Meeting) -> f64 {
        1.0 / (1.0 + libm::exp(-self.effect(meeting, &self.terms)))
    }

    /// The gradient of the log-likelihood.
    fn slope(&self, meetings: impl Iterator<Item = Meeting>) -> Vec<f64> {
        let mut slope = vec![0.0; self.terms.len()];
        for meeting in meetings.filter(|meeting| meeting.games > 0.0) {
            let surprise = meeting.points - meeting.games * self.chance(&meeting);
            self.factors(&meeting).into_iter().for_each(|(at, by)| slope[at] += by * surprise);
        }
        slope
    }

    /// The information matrix. Only differences of strength matter, so a block of ones is added
    /// to pin their sum.
    fn curvature(&self, meetings: &[Meeting]) -> Factored {
        let players = self.terms.len() - 1;
        let row = |a: usize| (0..=players).map(|b| f64::from(a.max(b) < players)).collect_vec();
        let mut matrix = (0..=players).map(row).collect_vec();
        matrix[players][players] = FIRST_MOVER_PRIOR;
        for meeting in meetings {
            let (chance, factors) = (self.chance(meeting), self.factors(meeting));
            for ((a, by_a), (b, by_b)) in factors.into_iter().cartesian_product(factors) {
                matrix[a][b] += by_a * by_b * meeting.games * chance * (1.0 - chance);
            }
        }
        Factored::new(&matrix)
    }
}
