//! Temporal-difference learning of the expert's network and the judge's, from self-play.
//!
//! Each batch of rounds is played, in parallel, by the network as it stood one batch earlier, while
//! one thread learns from the batch before. So the result does not depend on the threads.

mod learner;
mod practice;
mod targets;
mod watching;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use self::learner::{Example, Learner};
use self::practice::{Practice, RuleSet};
use self::watching::Watching;
use super::features::{JUDGE_ROWS, ROWS};
use super::network::Network;
use super::{Expert, GUIDE, Weights};
use crate::cancel::Cancel;
use crate::dice::{Dealer, Dice};
use crate::error::Result;
use crate::game::{Game, Seat, SeatResult, Status};
use crate::game_match::Match;
use crate::games::racko::Racko;
use crate::games::racko::players::Heuristic;
use crate::player::Player;
use crate::text::{counted, grouped};

/// The rounds that one task plays, which is enough for a whole match.
const ROUNDS_PER_TASK: u64 = 16;
const ROUNDS_PER_BATCH: u64 = 64 * ROUNDS_PER_TASK;
/// The points in training, as percentages, at which the network is tested against the heuristic.
const EXAMS_AT: [u64; 13] = [0, 1, 3, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100];
/// The spread of a new network's weights.
const SPREAD: f32 = 0.4;
/// Feature rows start at this share of `SPREAD`, since a rare feature keeps its initial noise.
const ROW_SHARE: f32 = 0.15;

/// The settings of a training run.
pub(crate) struct TrainingPlan {
    /// The first has half the rounds, and all the evaluations. The others share the rest.
    pub(crate) games: Vec<Racko>,
    pub(crate) rounds: u64,
    pub(crate) seed: u64,
    /// Weights to go on from, whatever rules they were trained for.
    pub(crate) start: Option<Weights>,
}

/// A point on the learning curve: how the network did against the heuristic, on fixed deals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Evaluation {
    /// The rounds of practice before it.
    pub(crate) rounds: u64,
    /// The root of the mean squared error in the chance of going out, since the last evaluation.
    pub(crate) error: Option<f64>,
    pub(crate) games: u64,
    pub(crate) wins: u64,
}

impl Evaluation {
    pub(crate) fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games as f64
    }

    /// Whether this is worse than `other` by more than three standard errors. Short of that, the
    /// weights that have trained for longer are preferred.
    fn is_clearly_worse_than(&self, other: &Evaluation) -> bool {
        let shortfall = other.wins.saturating_sub(self.wins);
        // A difference of two counts of wins has a variance of at most half the games.
        2 * shortfall * shortfall > 9 * self.games
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rounds, games) = (counted(self.rounds, "round"), counted(self.games, "game"));
        write!(f, "after {rounds} they won {} of {games} against the heuristic", grouped(self.wins))
    }
}

/// Receives the progress of training.
pub(crate) trait TrainingObserver: Send {
    /// This many rounds have been played.
    fn progress(&mut self, rounds: u64);

    /// An evaluation has been played. The weights come with it when they are the best so far.
    fn evaluated(&mut self, evaluation: &Evaluation, best: Option<&Weights>) -> Result<()>;
}

/// Gives the examples in some rounds, under the rules at an index of the plan's games.
trait Play: Fn(usize, &Network, Dice, u64) -> Vec<Example> + Sync {}

impl<F: Fn(usize, &Network, Dice, u64) -> Vec<Example> + Sync> Play for F {}

/// The separate streams of a plan's randomness.
#[derive(Clone, Copy)]
enum Stream {
    Weights,
    Practice,
    Shuffle,
    Evaluation,
}

impl TrainingPlan {
    /// Trains on the current thread pool, until the plan ends or `cancel` is set.
    pub(crate) fn run(&self, observer: &mut impl TrainingObserver, cancel: &Cancel) -> Result<()> {
        let mut learner = Learner::new(self.first_network(ROWS));
        let rule_sets: Vec<RuleSet<'_>> = self.games.iter().map(RuleSet::new).collect();
        let mut stops = EXAMS_AT.map(|percent| (self.rounds * percent).div_ceil(100)).to_vec();
        stops.dedup();

        let play = |rules: usize, network: &Network, dice, rounds| {
            Practice::new(&rule_sets[rules], network, dice).play(rounds)
        };
        let (mut played, mut record) = (0, None::<Evaluation>);
        for stop in stops {
            let progress = |rounds| observer.progress(rounds);
            let error = self.learn(&mut learner, played..stop, &play, progress, cancel);
            played = stop;
            let weights = Weights::new(&learner.network, &self.games);
            let Some((wins, games)) = self.examine(&weights, cancel) else { break };
            let evaluation = Evaluation { rounds: played, error, games, wins };
            let is_best = record.is_none_or(|record| !evaluation.is_clearly_worse_than(&record));
            observer.evaluated(&evaluation, is_best.then_some(&weights))?;
            record =
                record.into_iter().chain([evaluation]).max_by_key(|evaluation| evaluation.wins);
        }
        Ok(())
    }

    /// Trains the judge's network instead, with no evaluations.
    pub(crate) fn train_judge(&self, progress: impl Fn(u64), cancel: &Cancel) -> Result<Weights> {
        let mut learner = Learner::new(self.first_network(JUDGE_ROWS));
        let tables = self.games.iter().map(Watching::new).collect::<Result<Vec<_>>>()?;
        let play = |rules: usize, network: &Network, dice, rounds| {
            tables[rules].clone().play(network, dice, rounds)
        };
        self.learn(&mut learner, 0..self.rounds, &play, progress, cancel);
        cancel.check().map(|()| Weights::new(&learner.network, &self.games))
    }

    fn dice(&self, stream: Stream, index: u64) -> Dice {
        Dealer::new(self.seed, index).dice(u32::MAX, stream as u32)
    }

    fn first_network(&self, rows: usize) -> Network {
        if let Some(start) = &self.start {
            return start.network.clone();
        }
        let mut dice = self.dice(Stream::Weights, 0);
        let mut network = Network::from_weights(rows, || (dice.fraction() as f32 - 0.5) * SPREAD);
        network.rows.as_flattened_mut().iter_mut().for_each(|weight| *weight *= ROW_SHARE);
        network
    }

    /// Learns from a range of the plan's rounds, and gives the root mean square error.
    fn learn(
        &self,
        learner: &mut Learner,
        rounds: Range<u64>,
        play: &impl Play,
        mut progress: impl FnMut(u64),
        cancel: &Cancel,
    ) -> Option<f64> {
        let (mut played, mut examples, mut squares, mut count) = (rounds.start, Vec::new(), 0.0, 0);
        while (played < rounds.end || !examples.is_empty()) && !cancel.is_cancelled() {
            let (network, next) =
                (learner.network.clone(), rounds.end.min(played + ROUNDS_PER_BATCH));
            count += examples.len();
            let (fresh, sum) = rayon::join(
                || self.practise(play, &network, played..next),
                || self.study(learner, examples, played),
            );
            (examples, squares, played) = (fresh, squares + sum, next);
            progress(played);
        }
        (count > 0).then(|| (squares / count as f64).sqrt())
    }

    fn practise(&self, play: &impl Play, network: &Network, rounds: Range<u64>) -> Vec<Example> {
        let firsts: Vec<u64> = rounds.clone().step_by(ROUNDS_PER_TASK as usize).collect();
        let task = |&first: &u64| {
            let mut dice = self.dice(Stream::Practice, first);
            let others = self.games.len() - 1;
            let rules = if others > 0 && dice.below(2) == 0 { 1 + dice.below(others) } else { 0 };
            play(rules, network, dice, ROUNDS_PER_TASK.min(rounds.end - first))
        };
        firsts.par_iter().flat_map_iter(task).collect()
    }

    /// Trains on `examples` at a linearly decaying learning rate. Gives the sum of squared errors.
    fn study(&self, learner: &mut Learner, mut examples: Vec<Example>, played: u64) -> f64 {
        self.dice(Stream::Shuffle, played).shuffle(&mut examples);
        let pace = 1.01 - played as f32 / self.rounds as f32;
        examples.iter().map(|example| f64::from(learner.learn(example, pace))).sum()
    }

    /// The wins and the games of an evaluation, unless it is cancelled.
    fn examine(&self, weights: &Weights, cancel: &Cancel) -> Option<(u64, u64)> {
        let game = &self.games[0];
        let sides = game.sides() as u64;
        // The evaluations add about a twentieth to the work. A winner scores some 60 points a round.
        let rounds_per_game = game.target().map_or(1, |target| u64::from(target).div_ceil(60));
        let games =
            ((self.rounds / 200).clamp(100, 100_000) / rounds_per_game / sides).max(1) * sides;
        let seed = self.dice(Stream::Evaluation, 0).bits();
        let expert = Expert::with_network(game, Arc::new(weights.network.clone()));
        let players = vec![(expert, Heuristic::in_style(game, &GUIDE)); game.seats()];
        let play = |players: &mut Vec<(Expert, Heuristic)>, number: u64| {
            let side = Seat::from_index((number % sides) as usize);
            let mut seated: Vec<&mut dyn Player<Racko>> = Vec::new();
            for (index, (expert, heuristic)) in players.iter_mut().enumerate() {
                seated.push(if index % game.sides() == side.index() { expert } else { heuristic });
            }
            let mut evaluation = Match::deal(game.clone(), seed, number / sides, number);
            for seat in Seat::all(game.seats()) {
                evaluation.begin(seat, seated[seat.index()]).ok()?;
            }
            while let Status::ToMove(seat) = evaluation.status() {
                cancel.check().ok()?;
                evaluation.ask(seated[seat.index()]).ok()?;
            }
            Seat::all(game.seats()).for_each(|seat| evaluation.end(seat, seated[seat.index()]));
            Some(u64::from(evaluation.outcome()?.result(side) == SeatResult::Win))
        };
        let wins: Option<u64> = (0..games).into_par_iter().map_with(players, play).sum();
        Some((wins?, games))
    }
}
