//! Trains Rack-O's expert, and keeps its files up to date, so that however training ends they hold
//! the best weights so far.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::observer::Observer;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::games::racko::players::expert::Weights;
use crate::games::racko::players::expert::training::{Evaluation, TrainingObserver, TrainingPlan};
use crate::registry::strategy_text;
use crate::report::figures::percent;
use crate::spec::{Options, is_file};
use crate::store::{Cell, Sheet, files};

pub(crate) struct Training<'a> {
    plan: &'a TrainingPlan,
    /// The spec of the plan's first game, as the user typed it.
    spec: &'a str,
    observer: &'a dyn Observer,
    out: &'a Path,
    weights: PathBuf,
    pub(crate) curve: PathBuf,
    pub(crate) evaluations: Vec<Evaluation>,
    /// The test result of the best weights so far, which are the ones saved.
    pub(crate) best: Option<Evaluation>,
}

impl<'a> Training<'a> {
    /// Checks that the strategy file `out`, and the files beside it, can be written.
    pub(crate) fn new(
        (plan, spec): (&'a TrainingPlan, &'a str),
        out: &'a Path,
        force: bool,
        observer: &'a dyn Observer,
    ) -> Result<Training<'a>> {
        if !out.to_str().is_some_and(is_file) {
            return Err(Error::usage(
                "the name of a strategy file is text that ends in .toml; change --out",
            ));
        }
        let (weights, curve) = (out.with_extension("weights"), out.with_extension("curve.csv"));
        [out, &weights, &curve].iter().try_for_each(|path| files::check_writable(path, force))?;
        Ok(Training {
            plan,
            spec,
            observer,
            out,
            weights,
            curve,
            evaluations: Vec::new(),
            best: None,
        })
    }

    /// Trains until the plan ends, or the work is cancelled.
    pub(crate) fn run_in(&mut self, context: &Context<'_>) -> Result<()> {
        let (plan, executor) = (self.plan, context.executor()?);
        executor.pool.install(|| plan.run(self, &executor.interrupt))
    }

    fn strategy_file(&self, evaluation: &Evaluation) -> Result<String> {
        let Training { spec, plan: TrainingPlan { games, seed, .. }, .. } = self;
        let players = games[0].sides();
        let story =
            format!("Trained for {spec} with {players} players and seed {seed}:\n{evaluation}.");
        let weights = self.weights.file_name().unwrap_or_default().to_string_lossy();
        let params = Options::from_iter([("weights".to_owned(), weights.into())]);
        strategy_text(&story, "racko", "expert", &params)
    }

    fn learning_curve(&self) -> Sheet {
        let row = |evaluation: &Evaluation| {
            let is_kept = self.best.as_ref() == Some(evaluation);
            let mut row =
                [evaluation.rounds, evaluation.games, evaluation.wins].map(Cell::from).to_vec();
            row.extend([
                Cell::rate(evaluation.win_rate()),
                Cell::rate(evaluation.error),
                u64::from(is_kept).into(),
            ]);
            row
        };
        Sheet::new(
            ["rounds", "games", "wins", "win_rate", "error", "kept"],
            self.evaluations.iter().map(row),
        )
    }
}

/// Trains the judge's network, and writes its weights to `out`.
pub(crate) fn train_judge(
    plan: &TrainingPlan,
    out: &Path,
    force: bool,
    context: &Context<'_>,
) -> Result<()> {
    files::check_writable(out, force)?;
    let (executor, observer) = (context.executor()?, context.observer);
    let progress = |rounds| observer.progress(rounds, plan.rounds, "");
    let weights = executor.pool.install(|| plan.train_judge(progress, &executor.interrupt))?;
    files::replace(out, &weights.to_bytes())
}

impl TrainingObserver for Training<'_> {
    fn progress(&mut self, rounds: u64) {
        let status = self
            .evaluations
            .last()
            .map(|evaluation| format!("{} against the heuristic", percent(evaluation.win_rate())));
        self.observer.progress(rounds, self.plan.rounds, &status.unwrap_or_default());
    }

    fn evaluated(&mut self, evaluation: &Evaluation, best: Option<&Weights>) -> Result<()> {
        self.evaluations.push(*evaluation);
        if let Some(weights) = best {
            files::replace(&self.weights, &weights.to_bytes())?;
            files::replace(self.out, self.strategy_file(evaluation)?.as_bytes())?;
            self.best = Some(*evaluation);
        }
        files::replace(&self.curve, &self.learning_curve().to_csv(true))
    }
}
