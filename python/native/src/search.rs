//! A Python evaluator, and the settings of its search. `_search.py` has their other half.

use std::sync::Arc;

use numpy::{PyArrayMethods, PyReadonlyArray1};
use parlour::{Evaluator, Search, Stop};
use pyo3::prelude::*;

use crate::arrays::{Observable, stacked};
use crate::players::Link;

/// The fields of a `parlour.Search`, whose types it has checked.
#[derive(Clone, Copy, FromPyObject)]
pub(crate) struct SearchSettings {
    simulations: u32,
    exploration: f32,
    noise: f32,
    noise_alpha: f32,
    temperature: f32,
    temperature_drop: Option<u32>,
    gumbel: bool,
    batch: usize,
}

impl From<SearchSettings> for Search {
    fn from(it: SearchSettings) -> Search {
        let search = Search::new(it.simulations).exploration(it.exploration).batch(it.batch);
        let search = search.noise(it.noise, it.noise_alpha).gumbel(it.gumbel);
        search.temperature(it.temperature).temperature_drop(it.temperature_drop.unwrap_or(u32::MAX))
    }
}

#[derive(Clone)]
pub(crate) struct Network<G> {
    pub(crate) link: Link,
    pub(crate) game: G,
}

impl<G: Observable> Evaluator<G> for Network<G> {
    fn evaluate(
        &mut self,
        observations: &[G::Number],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), Stop> {
        let (adapter, observations) = (Arc::clone(&self.link.adapter), observations.to_vec());
        let (rows, shape) = (values.len(), self.game.shape().to_vec());
        let actions = self.game.actions().len();
        let answer = self.link.caller.ask(move |py| {
            let observations = stacked(py, observations, rows, &shape)?;
            let answer = adapter.call.bind(py).call1((observations, actions))?;
            let [logits, values]: [PyReadonlyArray1<'_, f32>; 2] = answer.extract()?;
            Ok((logits.to_vec()?, values.to_vec()?))
        })?;
        logits.copy_from_slice(&answer.0);
        values.copy_from_slice(&answer.1);
        Ok(())
    }

    fn reject(&mut self, fault: &str) -> Stop {
        let (adapter, detail) = (Arc::clone(&self.link.adapter), fault.to_owned());
        let rejected = self.link.caller.ask(move |py| {
            adapter.reject.iter().try_for_each(|it| it.call1(py, (&detail,)).map(drop))
        });
        rejected.err().unwrap_or_else(|| Stop::abort(fault))
    }
}
