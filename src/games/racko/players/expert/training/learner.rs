//! Gradient descent on the network.

use crate::games::racko::players::expert::features::Features;
use crate::games::racko::players::expert::network::{
    Forecast, HEADS, Hidden, Network, OUT, WIDTH, add_scaled, rectified,
};

/// The initial learning rate of a row. Adagrad lowers it as the row's squared gradients add up.
const ROW_RATE: f32 = 0.25;
const HEAD_RATE: f32 = 0.0005;

/// A position, and what its forecast should have been.
pub(super) struct Example {
    pub(super) features: Features,
    pub(super) prior: f32,
    pub(super) target: Forecast,
    /// How much each output's error counts.
    pub(super) relevance: [f32; HEADS],
}

/// A network in training, by Adagrad with one rate for each row.
pub(super) struct Learner {
    pub(super) network: Network,
    /// Summed for each row.
    squared_gradients: Vec<f32>,
}

impl Learner {
    pub(super) fn new(network: Network) -> Learner {
        Learner { squared_gradients: vec![1.0; network.rows.len()], network }
    }

    /// Takes one gradient step, with the learning rates scaled by `pace`. Gives the squared error
    /// of the chance of going out, before the step.
    pub(super) fn learn(&mut self, example: &Example, pace: f32) -> f32 {
        let network = &mut self.network;
        let hidden = network.add([0.0; WIDTH], &example.features.0);
        let forecast = network.forecast(&hidden, example.prior);
        let errors: Forecast = std::array::from_fn(|head| {
            (example.target[head] - forecast[head]) * example.relevance[head]
        });

        let gradient: Hidden = std::array::from_fn(|unit| {
            let through_heads = network.heads[unit].iter().zip(&errors).map(|(w, error)| w * error);
            f32::from(hidden[unit] > 0.0) * through_heads.sum::<f32>()
        });
        for (head, &unit) in network.heads.iter_mut().zip(&hidden) {
            add_scaled(head, &errors, pace * HEAD_RATE * rectified(unit));
        }
        let size: f32 = gradient.iter().map(|part| part * part).sum();
        for feature in &example.features.0 {
            let sum = &mut self.squared_gradients[feature.row];
            *sum += size * feature.strength * feature.strength;
            let step = pace * ROW_RATE * feature.strength / sum.sqrt();
            add_scaled(&mut network.rows[feature.row], &gradient, step);
        }
        errors[OUT] * errors[OUT]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::games::racko::players::expert::features::Feature;

    #[test]
    fn it_learns_an_exclusive_or() {
        let mut dice = Dice::new(1);
        let mut learner = Learner::new(Network::from_weights(4, || dice.fraction() as f32 - 0.5));
        let examples = [[0, 2], [0, 3], [1, 2], [1, 3]].map(|rows| Example {
            features: Features(rows.map(|row| Feature { row, strength: 1.0 }).to_vec()),
            prior: 0.0,
            target: [if rows[0] + rows[1] == 3 { 0.9 } else { 0.1 }; HEADS],
            relevance: [1.0; HEADS],
        });
        let mut pass = || examples.iter().map(|example| learner.learn(example, 1.0)).sum::<f32>();
        let errors: Vec<f32> = (0..5000).map(|_| pass()).collect();
        assert!(errors[0] > 0.3 && errors[4999] < 0.01, "{} {}", errors[0], errors[4999]);
    }
}
