//! One game, in the form of a `gymnasium.Env`.

use parlour::{Environment, Seat};
use pyo3::exceptions::PyValueError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyTuple};

use super::Table;
use crate::arrays::{Observable, copied};

pub(super) trait Single {
    /// Gives the observation and the info.
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyTuple>>;

    /// Gives the observation, the reward, the two flags and the info.
    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>>;

    /// Gives the observation and the mask of any seat.
    fn observe<'py>(&mut self, py: Python<'py>, seat: Seat) -> PyResult<Bound<'py, PyTuple>>;
}

impl<G: Observable> Single for Table<G> {
    fn reset<'py>(&mut self, py: Python<'py>, seed: Option<u64>) -> PyResult<Bound<'py, PyTuple>> {
        self.change(py, |games| games.reset(seed))?;
        self.position(py)?.into_pyobject(py)
    }

    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, known) = (action.py(), self.games.game().actions().len());
        let is_known = |&index: &usize| index < known && !action.is_instance_of::<PyBool>();
        let Some(index) = action.extract().ok().filter(is_known) else {
            let (last, action) = (known - 1, action.repr()?);
            let fault = format!("an action is an integer from 0 to {last}, not {action}");
            return Err(PyValueError::new_err(fault));
        };
        self.change(py, |games| games.step(&[index]))?;
        let ((observation, info), game) = (self.position(py)?, self.only());
        let seats = self.games.game().seats();
        let rewards = Vec::from_iter(Seat::all(seats).map(|seat| game.reward(seat)));
        info.set_item(intern!(py, "rewards"), copied(py, &rewards, &[seats]))?;
        info.set_item(intern!(py, "illegal"), game.was_illegal())?;
        info.set_item(intern!(py, "opponent_forfeit"), game.has_opponent_forfeited())?;
        let (reward, truncated) = (game.reward(game.actor()), game.is_truncated());
        (observation, reward, game.is_over() && !truncated, truncated, info).into_pyobject(py)
    }

    fn observe<'py>(&mut self, py: Python<'py>, seat: Seat) -> PyResult<Bound<'py, PyTuple>> {
        self.arrays(py, seat).into_pyobject(py)
    }
}

impl<G: Observable> Table<G> {
    fn only(&self) -> &Environment<G> {
        &self.games.iter().as_slice()[0]
    }

    /// The mask is `int8`, since a space's `sample` takes no other kind.
    fn arrays<'py>(
        &mut self,
        py: Python<'py>,
        seat: Seat,
    ) -> (Bound<'py, PyAny>, Bound<'py, PyAny>) {
        let (observation, mask) = &mut self.scratch;
        self.games.iter().as_slice()[0].observe(seat, observation, mask);
        let mask = Vec::from_iter(mask.iter().map(|&is_legal| i8::from(is_legal)));
        let observation = copied(py, observation, self.games.game().shape());
        (observation.into_any(), copied(py, &mask, &[mask.len()]).into_any())
    }

    fn position<'py>(
        &mut self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
        let (seat, info) = (self.only().seat(), PyDict::new(py));
        let (observation, mask) = self.arrays(py, seat);
        info.set_item(intern!(py, "action_mask"), mask)?;
        info.set_item(intern!(py, "seat"), seat.number())?;
        Ok((observation, info))
    }
}
