//! The Bradley–Terry model, and its fit by maximum likelihood.

use itertools::Itertools;

use crate::stats::matrix::Factored;
use crate::stats::pairs::Results;

/// The precision of a prior worth about one game, which keeps the first-mover term finite.
const FIRST_MOVER_PRIOR: f64 = 0.25;

/// The games in which `earlier` sat before `later`, and the points that it took.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) earlier: usize,
    pub(super) later: usize,
    pub(super) points: f64,
    pub(super) games: f64,
}

impl Meeting {
    pub(super) fn new((earlier, later): (usize, usize), [wins, level, losses]: Results) -> Meeting {
        let (points, games) = (wins as f64 + level as f64 / 2.0, (wins + level + losses) as f64);
        Meeting { earlier, later, points, games }
    }

    /// The variance of its points, as its own share of them estimates that.
    pub(super) fn seen_variance(&self) -> f64 {
        self.points * (self.games - self.points) / (self.games - 1.0).max(1.0)
    }
}

pub(super) struct Model {
    /// Each player's strength and then the first mover's, in log odds.
    pub(super) terms: Vec<f64>,
    seats_change: bool,
}

impl Model {
    /// Newton's method, with steps cut short while they are long enough to overshoot.
    pub(super) fn fit(meetings: &[Meeting], players: usize, seats_change: bool) -> Model {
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
    pub(super) fn effect(&self, meeting: &Meeting, terms: &[f64]) -> f64 {
        self.factors(meeting).iter().map(|&(at, by)| by * terms[at]).sum()
    }

    pub(super) fn log_odds(&self, meeting: &Meeting) -> f64 {
        self.effect(meeting, &self.terms)
    }

    fn chance(&self, meeting: &Meeting) -> f64 {
        logistic(self.log_odds(meeting))
    }

    /// The gradient of the log-likelihood.
    pub(super) fn slope(&self, meetings: impl Iterator<Item = Meeting>) -> Vec<f64> {
        let mut slope = vec![0.0; self.terms.len()];
        for meeting in meetings.filter(|meeting| meeting.games > 0.0) {
            let surprise = meeting.points - meeting.games * self.chance(&meeting);
            self.factors(&meeting).into_iter().for_each(|(at, by)| slope[at] += by * surprise);
        }
        slope
    }

    /// The information matrix. Only differences of strength matter, so a block of ones is added
    /// to pin their sum.
    pub(super) fn curvature(&self, meetings: &[Meeting]) -> Factored {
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

pub(super) fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}
