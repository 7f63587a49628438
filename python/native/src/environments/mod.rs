//! The games behind every kind of environment.

mod opponent;
mod single;
mod vector;

use std::sync::{Arc, Mutex, PoisonError};

use numpy::{PyArrayDescr, PyReadonlyArray1};
use parlour::connect4::Connect4;
use parlour::connectx::ConnectX;
use parlour::racko::Racko;
use parlour::{Environments, Error, Registry, Seat};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use self::opponent::Opponent;
use self::single::Single;
use self::vector::Vector;
use crate::arrays::Observable;
use crate::caller::Caller;
use crate::errors::{blame_arguments, exception};
use crate::json;
use crate::players::{Adapter, registry};

/// What to make. `_games.py` has checked its types.
#[derive(FromPyObject)]
struct Setup {
    game: String,
    count: usize,
    seats: Option<usize>,
    opponent: Option<String>,
    adapters: Vec<Adapter>,
    seat: Option<usize>,
    threads: Option<usize>,
}

/// Environments of one game, and what Python's side of them needs.
struct Table<G: Observable> {
    games: Environments<G>,
    opponent: Option<Opponent>,
    /// Whether the user has been told that the opponent forfeits.
    has_warned: bool,
    /// Room for one observation and its mask.
    scratch: (Vec<G::Number>, Vec<bool>),
}

impl<G: Observable> Table<G> {
    fn boxed(
        setup: &Setup,
        registry: &Registry,
        python: Option<Arc<Caller>>,
    ) -> Result<Box<dyn AnyTable>, Error> {
        // Ask for two players, which under partner rules gives four seats.
        let mut game: G = registry.game(&setup.game, 2)?;
        if let Some(seats) = setup.seats.filter(|&seats| seats != game.seats()) {
            if game.sides() < game.seats() {
                return Err(Error::usage(format!(
                    "partners need {} seats, not {seats}",
                    game.seats()
                )));
            }
            // Keep only the error's reason: its suggestion is about tournaments.
            game = registry.game(&setup.game, seats).map_err(|it| Error::usage(it.reason()))?;
        }
        let scratch = (vec![G::Number::default(); game.size()], vec![false; game.actions().len()]);
        let mut games = Environments::new(game, setup.count)?;
        if let Some(opponent) = &setup.opponent {
            games = games.against(registry, opponent, setup.threads)?;
        }
        if let Some(number) = setup.seat {
            let seats = games.game().seats();
            let missing = || Error::usage(format!("seat must be 1 to {seats}, not {number}"));
            games = games
                .seat(Seat::all(seats).find(|it| it.number() == number).ok_or_else(missing)?)?;
        }
        let opponent = setup.opponent.as_ref().map(|_| Opponent::new(&mut games, python));
        Ok(Box::new(Table { games, opponent, has_warned: false, scratch }))
    }

    /// Applies `change` to the games, which may involve waiting for the opponent's moves.
    fn change(
        &mut self,
        py: Python<'_>,
        change: impl FnOnce(&mut Environments<G>) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        // Without an opponent, a step is too quick to be worth releasing the GIL.
        let Some(opponent) = &mut self.opponent else {
            return change(&mut self.games).map_err(exception);
        };
        opponent.wait_for(py, &mut self.games, change)?;
        if let Some(fault) = self.games.first_opponent_fault().filter(|_| !self.has_warned) {
            self.has_warned = true;
            let text =
                format!("the opponent has forfeited a game, which rewards the learner: {fault}");
            py.import("warnings")?.call_method1("warn", (text, py.None(), 2))?;
        }
        Ok(())
    }
}

/// What an environment's spaces are made from.
#[derive(IntoPyObject)]
struct Layout<'py> {
    shape: Vec<usize>,
    dtype: Bound<'py, PyArrayDescr>,
    actions: usize,
    seats: usize,
    sides: usize,
    encoding: u32,
    rules: String,
}

/// A [`Table`] of any game.
trait AnyTable: Single + Vector + Send {
    fn layout<'py>(&self, py: Python<'py>) -> Layout<'py>;

    /// For each game, the seat that is to look at it, and its view as JSON.
    fn views(&self) -> Vec<(usize, String)>;
}

impl<G: Observable> AnyTable for Table<G> {
    fn layout<'py>(&self, py: Python<'py>) -> Layout<'py> {
        let game = self.games.game();
        Layout {
            shape: game.shape().to_vec(),
            dtype: numpy::dtype::<G::Number>(py),
            actions: game.actions().len(),
            seats: game.seats(),
            sides: game.sides(),
            encoding: G::ENCODING,
            rules: json(game),
        }
    }

    fn views(&self) -> Vec<(usize, String)> {
        self.games
            .iter()
            .map(|it| (it.seat().number(), json(&it.current().view(it.seat()))))
            .collect()
    }
}

#[pyclass(module = "parlour._native")]
pub(crate) struct Games {
    /// Never locked, since PyO3 lends `Games` to one call at a time. It only makes the table `Sync`.
    table: Mutex<Option<Box<dyn AnyTable>>>,
}

impl Games {
    fn table(&mut self) -> PyResult<&mut dyn AnyTable> {
        match self.table.get_mut().unwrap_or_else(PoisonError::into_inner) {
            Some(table) => Ok(table.as_mut()),
            None => Err(PyValueError::new_err("the environment is closed")),
        }
    }
}

#[pymethods]
impl Games {
    #[new]
    fn new(py: Python<'_>, mut setup: Setup) -> PyResult<Games> {
        let made = py.detach(|| {
            let (caller, is_python) = (Arc::default(), !setup.adapters.is_empty());
            let registry = registry(std::mem::take(&mut setup.adapters), &caller);
            let table = match registry.game_name(&setup.game)? {
                "connect4" => Table::<Connect4>::boxed,
                "connectx" => Table::<ConnectX>::boxed,
                _ => Table::<Racko>::boxed,
            };
            let table = table(&setup, &registry, is_python.then_some(caller))?;
            Ok(Games { table: Mutex::new(Some(table)) })
        });
        made.map_err(blame_arguments).map_err(exception)
    }

    fn layout<'py>(&mut self, py: Python<'py>) -> PyResult<Layout<'py>> {
        Ok(self.table()?.layout(py))
    }

    fn views(&mut self) -> PyResult<Vec<(usize, String)>> {
        Ok(self.table()?.views())
    }

    fn reset_all<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.table()?.reset_all(py, seed)
    }

    fn step_all<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.table()?.step_all(actions.py(), actions.as_slice()?)
    }

    fn masks<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.table()?.masks(py)
    }

    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyTuple>> {
        self.table()?.reset(py, seed)
    }

    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        self.table()?.step(action)
    }

    fn observe<'py>(&mut self, py: Python<'py>, seat: usize) -> PyResult<Bound<'py, PyTuple>> {
        self.table()?.observe(py, Seat::from_index(seat))
    }

    /// Ends the opponent's threads and programs.
    fn close(&mut self, py: Python<'_>) {
        let table = self.table.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        py.detach(|| drop(table));
    }
}
