//! Every experiment, as Python asks for it.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use parlour::{
    Analysis, Comparison, Exploitation, Grades, Grading, IfTaken, Phase, PositionsFile, Rating,
    Record, Registry, RunBuilder, Seats, Simulation, Summary, Tournament,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::errors::blame_arguments;
use crate::session::Session;
use crate::{json, set};

/// A result as JSON, as text, and as a page if it has one.
pub(crate) type Forms = (String, String, Option<String>);

/// The settings that experiments share.
#[derive(FromPyObject)]
pub(crate) struct Settings {
    seed: Option<u64>,
    out: Option<PathBuf>,
    force: bool,
    move_time: Option<Duration>,
    /// A file of positions, its column, and whether its moves count from 0.
    positions: Option<(PathBuf, Option<String>, bool)>,
    has_fixed_seats: bool,
    record: Option<String>,
    adjust_luck: bool,
    rounds: bool,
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
        run = set(run, self.force.then_some(IfTaken::Replace), B::if_taken);
        run = set(run, self.out, B::out).adjust_luck(self.adjust_luck).rounds(self.rounds);
        session.run(py, move |context, caller| {
            // `start` tests whether an agent can join a game midway, so an exception is not fatal.
            let mut run = caller.forgiving(|| run.start(context)).map_err(blame_arguments)?;
            run.play(context).map(|()| forms(&run.summary()))
        })
    }

    fn grade(self, py: Python<'_>, session: Session, mut grading: Grading) -> PyResult<Forms> {
        grading = set(grading, self.seed, Grading::seed);
        grading = set(grading, self.move_time, Grading::move_time);
        grading = set(grading, self.positions(), Grading::file);
        grading = set(grading, self.out, Grading::out).force(self.force);
        session.run(py, |context, _| {
            let forms = match grading.is_racko(&Registry::builtin()) {
                true => grading.run_racko_in(context).map(plain),
                false => grading.run_in(context).map(graded),
            };
            forms.map_err(blame_arguments)
        })
    }

    fn rate(self, py: Python<'_>, session: Session, mut rating: Rating) -> PyResult<Forms> {
        rating = set(rating, self.seed, Rating::seed);
        rating = set(rating, self.move_time, Rating::move_time);
        session.run(py, |context, _| rating.run_in(context).map(plain))
    }

    fn exploit(
        self,
        py: Python<'_>,
        session: Session,
        mut search: Exploitation,
    ) -> PyResult<Forms> {
        search = set(search, self.seed, Exploitation::seed);
        search = set(search, self.move_time, Exploitation::move_time);
        session.run(py, |context, _| search.run_in(context).map(plain))
    }
}

fn wrong_word(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn forms(summary: &Summary) -> Forms {
    (json(summary), summary.to_string(), Some(summary.to_html()))
}

fn graded(grades: Grades) -> Forms {
    (json(&grades), grades.to_string(), Some(grades.to_html()))
}

pub(crate) fn plain(result: impl Display + Serialize) -> Forms {
    (json(&result), result.to_string(), None)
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
    Rating(Rating),
    Exploitation(Exploitation),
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
    fn grading(
        game: Option<String>,
        players: Vec<String>,
        run: Option<PathBuf>,
        count: Option<u64>,
        phases: Vec<String>,
        racko: (Option<u64>, Option<usize>, Option<u64>),
    ) -> Experiment {
        let known = [("opening", Phase::Opening), ("middle", Phase::Middle), ("end", Phase::End)];
        let chosen = known.into_iter().filter(|(name, _)| phases.iter().any(|it| it == name));
        let grading = match (run, &players[..]) {
            (None, [first, others @ ..]) => {
                others.iter().fold(Grading::new(first), Grading::against)
            }
            (run, _) => Grading::of_run(run.unwrap_or_default(), players),
        };
        let grading = set(set(grading, game, Grading::game), count, Grading::positions);
        let (games, table, worlds) = racko;
        let grading = set(set(grading, games, Grading::games), table, Grading::table);
        let grading = set(grading, worlds, Grading::worlds);
        Experiment(Kind::Grading(grading.phases(chosen.map(|(_, phase)| phase))))
    }

    #[staticmethod]
    fn rating(game: String, players: Vec<String>, games: Option<u64>) -> Experiment {
        Experiment(Kind::Rating(set(Rating::new(game, players), games, Rating::games)))
    }

    #[staticmethod]
    fn exploitation(game: String, player: String, positions: u64) -> Experiment {
        Experiment(Kind::Exploitation(Exploitation::new(game, player).positions(positions)))
    }

    fn run(&self, py: Python<'_>, session: Session, settings: Settings) -> PyResult<Forms> {
        match self.0.clone() {
            Kind::Simulation(run) => settings.play(py, session, run),
            Kind::Comparison(run) => settings.play(py, session, run),
            Kind::Tournament(run) => settings.play(py, session, run),
            Kind::Grading(grading) => settings.grade(py, session, grading),
            Kind::Rating(rating) => settings.rate(py, session, rating),
            Kind::Exploitation(search) => settings.exploit(py, session, search),
        }
    }
}

#[pyfunction]
pub(crate) fn analyse(
    py: Python<'_>,
    session: Session,
    game: &str,
    moves: &str,
) -> PyResult<Forms> {
    session.run(py, |context, _| Analysis::new(game, moves, context).map(plain))
}

#[pyfunction]
pub(crate) fn load(py: Python<'_>, session: Session, folder: PathBuf) -> PyResult<Forms> {
    session.run(py, |context, _| {
        let opened = match Grades::are_in(&folder) {
            true => Grades::open(&folder, context).map(graded),
            false => Summary::open(&folder).map(|summary| forms(&summary)),
        };
        opened.map_err(blame_arguments)
    })
}
