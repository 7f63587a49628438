//! Many games, in the form of a `gymnasium.vector.VectorEnv` that deals again in the same step.

use numpy::{Element, PyArray1, PyArrayMethods};
use parlour::{Environment, Environments, Seat};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::Table;
use crate::arrays::{Observable, stacked};

/// A key of the info, and the `_key` by which Gymnasium's wrappers learn which games have it.
type Key<'py> = [&'py Bound<'py, PyString>; 2];

macro_rules! key {
    ($py:ident, $name:literal) => {
        [intern!($py, $name), intern!($py, concat!("_", $name))]
    };
}

pub(super) trait Vector {
    /// Gives the observations and the info.
    fn reset_all<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>>;

    /// Gives the observations, the rewards, the two arrays of flags and the info.
    fn step_all<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Bound<'py, PyTuple>>;

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;
}

impl<G: Observable> Vector for Table<G> {
    fn reset_all<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.change(py, |games| games.reset(seed))?;
        let info = Info::new(PyArray1::from_vec(py, vec![true; self.count()]));
        (self.positions(&info)?, info.entries).into_pyobject(py)
    }

    fn step_all<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Bound<'py, PyTuple>> {
        let indices = Vec::from_iter(actions.iter().map(|&action| action as usize));
        self.change(py, |games| games.step(&indices))?;

        let rewards = self.where_ended(py, |it| it.reward(it.actor()));
        let terminated = self.where_ended(py, |it| !it.is_truncated());
        let truncated = self.where_ended(py, Environment::is_truncated);
        let info = Info::new(PyArray1::from_vec(py, vec![true; self.count()]));
        self.add_endings(&info)?;

        self.change(py, Environments::redeal)?;
        (self.positions(&info)?, rewards, terminated, truncated, info.entries).into_pyobject(py)
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.observe_each(py, self.games.iter())?.masks)
    }
}

/// A row for each of some games, for the seat that is to look.
struct Rows<'py> {
    observations: Bound<'py, PyAny>,
    masks: Bound<'py, PyAny>,
    seats: Vec<i64>,
}

impl<G: Observable> Table<G> {
    fn count(&self) -> usize {
        self.games.iter().len()
    }

    fn ended(&self) -> impl ExactSizeIterator<Item = (usize, &Environment<G>)> {
        self.games.ended().iter().map(|&index| (index, &self.games.iter().as_slice()[index]))
    }

    fn observe_each<'py, 'a>(
        &self,
        py: Python<'py>,
        games: impl ExactSizeIterator<Item = &'a Environment<G>>,
    ) -> PyResult<Rows<'py>> {
        let (rules, count) = (self.games.game(), games.len());
        let (size, actions) = (rules.size(), rules.actions().len());
        let mut observations = vec![G::Number::default(); count * size];
        let mut masks = vec![false; count * actions];
        let cells = observations.chunks_exact_mut(size).zip(masks.chunks_exact_mut(actions));
        let seats = Vec::from_iter(games.zip(cells).map(|(game, (observation, mask))| {
            let seat = game.seat();
            game.observe(seat, observation, mask);
            seat.number() as i64
        }));
        Ok(Rows {
            observations: stacked(py, observations, count, rules.shape())?.into_any(),
            masks: stacked(py, masks, count, &[actions])?.into_any(),
            seats,
        })
    }

    /// Gives the observations, and adds the masks and the seats to `info`.
    fn positions<'py>(&self, info: &Info<'py>) -> PyResult<Bound<'py, PyAny>> {
        let py = info.entries.py();
        let Rows { observations, masks, seats } = self.observe_each(py, self.games.iter())?;
        info.add(key!(py, "action_mask"), masks)?;
        info.add(key!(py, "seat"), PyArray1::from_vec(py, seats))?;
        Ok(observations)
    }

    /// A value for each game, which is zero unless it has ended.
    fn where_ended<'py, T: Element + Copy + Default>(
        &self,
        py: Python<'py>,
        value: impl Fn(&Environment<G>) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        let mut values = vec![T::default(); self.count()];
        self.ended().for_each(|(index, game)| values[index] = value(game));
        PyArray1::from_vec(py, values)
    }

    /// Adds to `info` the details of the games that have ended, before a new deal overwrites them.
    fn add_endings<'py>(&self, info: &Info<'py>) -> PyResult<()> {
        let (py, seats) = (info.entries.py(), self.games.game().seats());
        let mut rewards = vec![0.0; self.count() * seats];
        for (index, game) in self.ended() {
            Seat::all(seats).for_each(|it| rewards[index * seats + it.index()] = game.reward(it));
        }
        let rewards = stacked(py, rewards, self.count(), &[seats])?;
        let illegal = self.where_ended(py, Environment::was_illegal);
        let forfeits = self.where_ended(py, Environment::has_opponent_forfeited);
        let add_to = |info: &Info<'py>| {
            info.add(key!(py, "rewards"), &rewards)?;
            info.add(key!(py, "illegal"), &illegal)?;
            info.add(key!(py, "opponent_forfeit"), &forfeits)
        };
        add_to(info)?;
        if self.games.ended().is_empty() {
            return Ok(());
        }

        let last = Info::new(self.where_ended(py, |_| true));
        add_to(&last)?;
        last.add(key!(py, "seat"), self.where_ended(py, |it| it.seat().number() as i64))?;
        let finals = Info { entries: info.entries.clone(), present: last.present };
        finals.add(key!(py, "final_obs"), self.final_observations(py)?)?;
        finals.add(key!(py, "final_info"), last.entries)
    }

    /// An array of objects, as Gymnasium has it: an observation where a game has ended, or `None`.
    fn final_observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let nones = EMPTY.import(py, "numpy", "empty")?.call1((self.count(), intern!(py, "O")))?;
        let rows = self.observe_each(py, self.ended().map(|(_, game)| game))?.observations;
        let mut borrowed = nones.cast::<PyArray1<Py<PyAny>>>()?.readwrite();
        let objects = borrowed.as_slice_mut()?;
        for (&index, row) in self.games.ended().iter().zip(rows.try_iter()?) {
            objects[index] = row?.unbind();
        }
        Ok(nones)
    }
}

/// The info of many games, and which of them its entries are for.
struct Info<'py> {
    entries: Bound<'py, PyDict>,
    present: Bound<'py, PyArray1<bool>>,
}

impl<'py> Info<'py> {
    fn new(present: Bound<'py, PyArray1<bool>>) -> Info<'py> {
        Info { entries: PyDict::new(present.py()), present }
    }

    fn add(&self, [key, presence]: Key<'py>, values: impl IntoPyObject<'py>) -> PyResult<()> {
        self.entries.set_item(key, values)?;
        self.entries.set_item(presence, &self.present)
    }
}
