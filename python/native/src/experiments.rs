//! Runs and gradings.

use std::path::PathBuf;
use std::time::Duration;

use parlour::{
    Comparison, Grading, IfTaken, Phase, PositionsFile, Record, RunBuilder, Seats, Simulation,
    Summary, Tournament,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{blame_arguments, exception};
use crate::json;
use crate::session::Session;

/// A result as JSON, as text, and as a page if it has one.
type Forms = (String, String, Option<String>);

/// The settings that experiments share.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    seed: Option<u64>,
    out: PathBuf,
    force: bool,
    move_time: Option<Duration>,
    /// A file of positions, its column, and whether its moves count from 0.
    positions: Option<(PathBuf, Option<String>, bool)>,
    has_fixed_seats: bool,
    record: Option<String>,
}

impl Settings {
    fn positions(&self) -> Option<PositionsFile> {
        let (path, column, from_zero) = self.positions.clone()?;
        Some(set(PositionsFile::new(path).zero_based(from_zero), column, PositionsFile::column))
    }

    fn play<B: RunBuilder + Send>(
        self,
        py: Python<'_>,
        session: Session,
        mut run: B,
    ) -> PyResult<Forms> {
        let record = self.record.as_deref().map(|it| serde_json::from_value::<Record>(it.into()));
        run = set(run, record.transpose().map_err(wrong_word)?, B::record);
        run = set(run, self.seed, B::seed);
        run = set(run, self.move_time, B::move_time);
        run = set(run, self.positions(), B::openings);
        run = set(run, self.has_fixed_seats.then_some(Seats::Fixed), B::seats);
        run = set(run, self.force.then_some(IfTaken::Replace), B::if_taken).out(self.out);
        session.run(py, move |context, caller| {
            // Starting tries whether an agent can join a game midway.
            let mut run = caller.forgiving(|| run.start(context)).map_err(blame_arguments)?;
            run.play(context).map(|()| forms(&run.summary()))
        })
    }

    fn grade(self, py: Python<'_>, session: Session, mut grading: Grading) -> PyResult<Forms> {
        grading = set(grading, self.seed, Grading::seed);
        grading = set(grading, self.move_time, Grading::move_time);
        grading = set(grading, self.positions(), Grading::file).out(self.out).force(self.force);
        session.run(py, |context, _| {
            let grades = grading.run_in(context).map_err(blame_arguments)?;
            Ok((json(&grades), grades.to_string(), None))
        })
    }
}

/// The builder with a setting, if there is a `value` for it.
fn set<B, T>(builder: B, value: Option<T>, setter: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => setter(builder, value),
        None => builder,
    }
}

fn wrong_word(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn forms(summary: &Summary) -> Forms {
    (json(summary), summary.to_string(), Some(summary.to_html()))
}

/// An experiment that lacks only its [`Settings`].
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct Experiment(Kind);

#[derive(Clone)]
enum Kind {
    Simulation(Simulation),
    Comparison(Comparison),
    Tournament(Tournament),
    Grading(Grading),
}

#[pymethods]
impl Experiment {
    #[staticmethod]
    fn simulation(game: String, players: Vec<String>, games: u64) -> Experiment {
        Experiment(Kind::Simulation(Simulation::new(game, players).games(games)))
    }

    #[staticmethod]
    fn comparison(
        game: String,
        new: String,
        base: String,
        elo: (f64, f64),
        error_rates: (f64, f64),
        max_games: u64,
    ) -> Experiment {
        let test = Comparison::new(game, new, base).elo(elo.0, elo.1).max_games(max_games);
        Experiment(Kind::Comparison(test.error_rates(error_rates.0, error_rates.1)))
    }

    #[staticmethod]
    fn tournament(
        game: String,
        players: Vec<String>,
        against: Vec<String>,
        games: u64,
        table: usize,
        anchor: Option<String>,
        strict: bool,
    ) -> Experiment {
        let tournament = Tournament::new(game, players).games(games).table(table).strict(strict);
        let tournament = against.into_iter().fold(tournament, Tournament::against);
        Experiment(Kind::Tournament(set(tournament, anchor, Tournament::anchor)))
    }

    #[staticmethod]
    fn grading(player: String, count: u64, phases: Vec<String>) -> Experiment {
        let known = [("opening", Phase::Opening), ("middle", Phase::Middle), ("end", Phase::End)];
        let chosen = known.into_iter().filter(|(name, _)| phases.iter().any(|it| it == name));
        let grading = Grading::new(player).positions(count);
        Experiment(Kind::Grading(grading.phases(chosen.map(|(_, phase)| phase))))
    }

    fn run(&self, py: Python<'_>, session: Session, settings: Settings) -> PyResult<Forms> {
        match self.0.clone() {
            Kind::Simulation(run) => settings.play(py, session, run),
            Kind::Comparison(run) => settings.play(py, session, run),
            Kind::Tournament(run) => settings.play(py, session, run),
            Kind::Grading(grading) => settings.grade(py, session, grading),
        }
    }
}

#[pyfunction]
pub(crate) fn load(py: Python<'_>, folder: PathBuf) -> PyResult<Forms> {
    let opened = py.detach(|| Summary::open(folder).map(|summary| forms(&summary)));
    opened.map_err(blame_arguments).map_err(exception)
}
