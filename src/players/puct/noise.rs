//! The random numbers of a search. They are made here so that a seed's games never change.

use std::f64::consts::TAU;

use crate::dice::Dice;

/// Strictly between 0 and 1, so that its logarithm is finite and below 0.
fn uniform(dice: &mut Dice) -> f64 {
    dice.fraction().max(f64::MIN_POSITIVE)
}

pub(super) fn gumbel(dice: &mut Dice) -> f32 {
    -libm::log(-libm::log(uniform(dice))) as f32
}

/// Fills `shares` from the symmetric Dirichlet distribution.
pub(super) fn dirichlet(shares: &mut [f32], alpha: f32, dice: &mut Dice) {
    shares.fill_with(|| log_gamma_variate(alpha.into(), dice) as f32);
    softmax(shares);
}

/// Marsaglia and Tsang's method, as a logarithm, since a small `shape` gives numbers that underflow.
fn log_gamma_variate(shape: f64, dice: &mut Dice) -> f64 {
    // The method needs a shape of 1 or more, so it is raised by 1 and brought down at the end.
    let mode = shape + 2.0 / 3.0;
    loop {
        let normal = libm::sqrt(-2.0 * libm::log(uniform(dice))) * libm::cos(TAU * uniform(dice));
        let root = 1.0 + normal / libm::sqrt(9.0 * mode);
        let cube = root * root * root;
        let limit = normal * normal / 2.0 + mode * (1.0 - cube + libm::log(cube));
        if cube > 0.0 && libm::log(uniform(dice)) < limit {
            return libm::log(mode * cube) + libm::log(uniform(dice)) / shape;
        }
    }
}

/// Turns logits into shares that add up to 1. They are NaN if no logit is finite.
#[inline]
pub(super) fn softmax(logits: &mut [f32]) {
    let most = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - most));
    normalise(logits);
}

#[inline]
pub(super) fn normalise(weights: &mut [f32]) {
    let sum: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= sum);
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Beta, ContinuousCDF, Gumbel};

    use super::*;

    /// Kolmogorov and Smirnov's test, at the 0.1% level.
    fn follows(law: impl ContinuousCDF<f64, f64>, mut draw: impl FnMut() -> f32) -> bool {
        let mut shares = Vec::from_iter((0..20_000).map(|_| law.cdf(draw().into())));
        shares.sort_by(f64::total_cmp);
        let count = shares.len() as f64;
        shares
            .iter()
            .zip(0..)
            .all(|(share, rank)| (share - f64::from(rank) / count).abs() < 1.95 / count.sqrt())
    }

    #[test]
    fn the_noise_has_the_distributions_that_it_is_named_for() {
        let mut dice = Dice::new(1);
        assert!(follows(Gumbel::new(0.0, 1.0).unwrap(), || gumbel(&mut dice)));
        for alpha in [0.1, 0.3, 1.0, 10.0] {
            let first_of_seven = || {
                let mut shares = [0.0; 7];
                dirichlet(&mut shares, alpha as f32, &mut dice);
                shares[0]
            };
            assert!(follows(Beta::new(alpha, 6.0 * alpha).unwrap(), first_of_seven), "{alpha}");
        }
    }
}
