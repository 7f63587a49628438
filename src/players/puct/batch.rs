//! The leaves of many trees, put to the evaluator at once.

use bytemuck::NoUninit;

use crate::error::Error;
use crate::game::{Distinct, Encode};
use crate::player::Stop;

/// How far a value may lie beyond -1 or 1, as sums in half precision do.
const ROUNDING: f32 = 0.01;

/// What a [`Search`](crate::Search) asks about its leaves: usually a network. Any closure with the
/// arguments of [`evaluate`](Evaluator::evaluate) is one.
pub trait Evaluator<G: Encode>: Send {
    /// Fills in a row of `logits` and one of `values` for each of the `observations`, which lie end
    /// to end. No two are the same, and none is of a game that is over.
    ///
    /// A row has a logit for each of the game's [`actions`](Encode::actions), of which the search
    /// uses the legal ones. A value is from -1 to 1, for the seat that is to move. Both start at 0.
    ///
    /// # Errors
    /// To forfeit the games, or to end the run.
    fn evaluate(
        &mut self,
        observations: &[G::Number],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), Stop>;

    /// What follows when it has given a number that the search cannot use. `fault` says which, in words
    /// that follow its name. By default the work ends in an error.
    fn reject(&mut self, fault: &str) -> Stop {
        wrong_answer(fault)
    }
}

impl<G, F> Evaluator<G> for F
where
    G: Encode,
    F: FnMut(&[G::Number], &mut [f32], &mut [f32]) -> Result<(), Stop> + Send,
{
    fn evaluate(
        &mut self,
        observations: &[G::Number],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), Stop> {
        self(observations, logits, values)
    }
}

/// A leaf that waits for its evaluation.
pub(crate) struct Leaf<N> {
    pub(super) observation: Vec<N>,
    /// Its row in the batch, once it has been evaluated.
    pub(super) row: Option<usize>,
}

pub(crate) struct Batch<G: Encode> {
    observations: Vec<G::Number>,
    distinct: Distinct,
    actions: usize,
    logits: Vec<f32>,
    values: Vec<f32>,
}

impl<G: Encode<Number: NoUninit>> Batch<G> {
    pub(crate) fn new(game: &G) -> Batch<G> {
        let (observations, distinct, logits, values) = Default::default();
        Batch { observations, distinct, actions: game.actions().len(), logits, values }
    }

    pub(crate) fn evaluate<'a>(
        &mut self,
        evaluator: &mut impl Evaluator<G>,
        leaves: impl Iterator<Item = &'a mut Leaf<G::Number>>,
    ) -> Result<(), Stop> {
        let Batch { observations, distinct, actions, logits, values } = self;
        observations.clear();
        distinct.clear();
        leaves.for_each(|leaf| leaf.row = Some(distinct.insert(observations, &leaf.observation)));
        for (numbers, per_row) in [(&mut *logits, *actions), (&mut *values, 1)] {
            numbers.clear();
            numbers.resize(distinct.len() * per_row, 0.0);
        }
        evaluator.evaluate(observations, logits, values)?;

        let is_value = |value: &&f32| value.abs() <= 1.0 + ROUNDING;
        if let Some(value) = values.iter().find(|value| !is_value(value)) {
            let rule = if value.is_finite() { "from -1 to 1" } else { "finite, from -1 to 1" };
            return Err(
                evaluator.reject(&format!("gave the value {value}, but a value must be {rule}"))
            );
        }
        match logits.iter().find(|logit| logit.is_nan() || **logit == f32::INFINITY) {
            Some(logit) => Err(evaluator.reject(&format!(
                "gave the logit {logit}, but a logit must be finite, or -inf for a prior of 0"
            ))),
            None => Ok(()),
        }
    }

    /// The logits and the value in one row.
    pub(super) fn answer(&self, row: usize) -> (&[f32], f32) {
        (&self.logits[row * self.actions..][..self.actions], self.values[row].clamp(-1.0, 1.0))
    }
}

#[cold]
pub(crate) fn wrong_answer(fault: &str) -> Stop {
    Stop::failed(Error::usage(format!("the evaluator {fault}")))
}
