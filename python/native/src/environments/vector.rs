//! Many games, in the form of a `gymnasium.vector.VectorEnv` that deals again in the same step.

use numpy::{Element, PyArray1, PyUntypedArrayMethods};
use parlour::{Environment, Environments, Seat};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use super::Table;
use crate::arrays::{Observable, copied, stacked};

pub(super) trait Vector {
    /// Gives the observations and the info.
    fn reset_all<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>>;

    /// Gives the observations, the rewards, the two arrays of flags and the info.
    fn step_all<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Bound<'py, PyTuple>>;

    fn masks<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;
}

impl<G: Observable> Vector for Table<G> {
    fn reset_all<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<u64>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.change(py, |games| games.reset(seed))?;
        let info = Info::new(py, vec![true; self.games.iter().len()]);
        (self.positions(&info)?, info.entries).into_pyobject(py)
    }

    fn step_all<'py>(&mut self, py: Python<'py>, actions: &[i64]) -> PyResult<Bound<'py, PyTuple>> {
        let known = 0..self.games.game().actions().len() as i64;
        if let Some(index) = actions.iter().position(|action| !known.contains(action)) {
            return Err(self.wrong_action(format!("{}, which actions[{index}] is", actions[index])));
        }
        let actions = Vec::from_iter(actions.iter().map(|&action| action as usize));
        self.change(py, |games| games.step(&actions))?;

        let ended = Vec::from_iter(self.games.iter().enumerate().filter(|(_, it)| it.is_over()));
        let ended = Ended { py, count: actions.len(), games: ended };
        let info = Info::new(py, vec![true; actions.len()]);
        let rewards = ended.column(|it| it.reward(it.actor()));
        let terminated = ended.column(|it| !it.is_truncated());
        let truncated = ended.column(Environment::is_truncated);
        ended.describe(self.games.game(), &mut self.scratch, &info)?;

        self.change(py, Environments::redeal)?;
        (self.positions(&info)?, rewards, terminated, truncated, info.entries).into_pyobject(py)
    }

    fn masks<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (observation, mask) = &mut self.scratch;
        let mut masks = Vec::new();
        for game in self.games.iter() {
            game.observe(game.seat(), observation, mask);
            masks.extend_from_slice(mask);
        }
        Ok(stacked(py, masks, self.games.iter().len(), &[mask.len()])?.into_any())
    }
}

impl<G: Observable> Table<G> {
    /// Gives the observations, and adds the masks and the seats to `info`.
    fn positions<'py>(&self, info: &Info<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (py, game, count) = (info.entries.py(), self.games.game(), self.games.iter().len());
        let (size, actions) = (game.size(), game.actions().len());
        let mut observations = vec![G::Number::default(); count * size];
        let (mut masks, mut seats) = (vec![false; count * actions], vec![0; count]);
        let cells = observations.chunks_exact_mut(size).zip(masks.chunks_exact_mut(actions));
        for ((game, number), (observation, mask)) in self.games.iter().zip(&mut seats).zip(cells) {
            let seat = game.seat();
            game.observe(seat, observation, mask);
            *number = seat.number() as i64;
        }
        info.add("action_mask", stacked(py, masks, count, &[actions])?)?;
        info.add("seat", PyArray1::from_vec(py, seats))?;
        Ok(stacked(py, observations, count, game.shape())?.into_any())
    }
}

/// The info of many games. Gymnasium's wrappers want a `_key` for each key, to say which have it.
struct Info<'py> {
    entries: Bound<'py, PyDict>,
    present: Bound<'py, PyArray1<bool>>,
}

impl<'py> Info<'py> {
    fn new(py: Python<'py>, present: Vec<bool>) -> Info<'py> {
        Info { entries: PyDict::new(py), present: PyArray1::from_vec(py, present) }
    }

    fn add(&self, key: &str, values: impl IntoPyObject<'py>) -> PyResult<()> {
        self.add_for(&self.present, key, values)
    }

    fn add_for(
        &self,
        present: &Bound<'py, PyArray1<bool>>,
        key: &str,
        values: impl IntoPyObject<'py>,
    ) -> PyResult<()> {
        self.entries.set_item(key, values)?;
        self.entries.set_item(["_", key].concat(), present)
    }
}

/// The games that a step has ended, each with its place among all `count`.
struct Ended<'py, 'a, G: Observable> {
    py: Python<'py>,
    count: usize,
    games: Vec<(usize, &'a Environment<G>)>,
}

impl<'py, G: Observable> Ended<'py, '_, G> {
    /// A value for each game, which is zero unless it has ended.
    fn values<T: Copy + Default>(&self, value: impl Fn(&Environment<G>) -> T) -> Vec<T> {
        let mut values = vec![T::default(); self.count];
        self.games.iter().for_each(|&(index, game)| values[index] = value(game));
        values
    }

    fn column<T: Element + Copy + Default>(
        &self,
        value: impl Fn(&Environment<G>) -> T,
    ) -> Bound<'py, PyArray1<T>> {
        PyArray1::from_vec(self.py, self.values(value))
    }

    /// Adds to `info` all that dealing again would wipe out.
    fn describe(
        &self,
        rules: &G,
        (observation, mask): &mut (Vec<G::Number>, Vec<bool>),
        info: &Info<'py>,
    ) -> PyResult<()> {
        let (py, seats) = (self.py, rules.seats());
        let mut rewards = vec![0.0; self.count * seats];
        for &(index, game) in &self.games {
            Seat::all(seats).for_each(|it| rewards[index * seats + it.index()] = game.reward(it));
        }
        let (illegal, forfeits) = (
            self.column(Environment::was_illegal),
            self.column(Environment::has_opponent_forfeited),
        );
        let rewards = stacked(py, rewards, self.count, &[seats])?;
        let add_endings = |info: &Info<'py>| {
            info.add("rewards", &rewards)?;
            info.add("illegal", &illegal)?;
            info.add("opponent_forfeit", &forfeits)
        };
        add_endings(info)?;
        if self.games.is_empty() {
            return Ok(());
        }

        let last = Info::new(py, self.values(|_| true));
        add_endings(&last)?;
        last.add("seat", self.column(|it| it.seat().number() as i64))?;
        let mut observations = Vec::from_iter((0..last.present.len()).map(|_| py.None()));
        for &(index, game) in &self.games {
            game.observe(game.seat(), observation, mask);
            observations[index] = copied(py, observation, rules.shape()).into_any().unbind();
        }
        info.add_for(&last.present, "final_obs", PyArray1::from_vec(py, observations))?;
        info.add_for(&last.present, "final_info", &last.entries)
    }
}
