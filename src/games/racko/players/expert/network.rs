//! A network with one hidden layer, which forecasts how a round will end.
//!
//! It only adds, multiplies and divides, in a fixed order, so every CPU gets the same bits.

use super::features::Feature;

/// The width of the hidden layer.
pub(super) const WIDTH: usize = 32;
/// The number of outputs.
pub(super) const HEADS: usize = 8;

pub(super) type Hidden = [f32; WIDTH];

/// How a round will end for one seat. Each entry is from 0 to 1.
pub(super) type Forecast = [f32; HEADS];

/// The chance that the seat goes out.
pub(super) const OUT: usize = 0;
/// If it does, the chances of a run of at least 3, 4, 5 and 6.
pub(super) const RUNS: std::ops::Range<usize> = 1..5;
/// If it does not, the share of its rack that ascends from the first slot.
pub(super) const ASCENT: usize = 5;
/// If it does not, the chance that its partner does.
pub(super) const PARTNER_OUT: usize = 6;
/// If it does not, a rival's bonus as a share of the greatest.
pub(super) const RIVAL_BONUS: usize = 7;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Network {
    /// What each feature adds to the hidden layer.
    pub(super) rows: Vec<Hidden>,
    /// What each hidden unit adds to the log-odds of each output.
    pub(super) heads: [Forecast; WIDTH],
}

impl Network {
    pub(super) fn from_weights(rows: usize, mut next: impl FnMut() -> f32) -> Network {
        let rows = (0..rows).map(|_| std::array::from_fn(|_| next())).collect();
        Network { rows, heads: std::array::from_fn(|_| std::array::from_fn(|_| next())) }
    }

    pub(super) fn weights(&self) -> impl Iterator<Item = f32> {
        self.rows.as_flattened().iter().chain(self.heads.as_flattened()).copied()
    }

    /// `hidden`, with `features` added.
    #[inline(always)]
    pub(super) fn add(&self, hidden: Hidden, features: &[Feature]) -> Hidden {
        self.add_from(0, hidden, features)
    }

    /// The same for features whose rows count from `first`.
    #[inline(always)]
    pub(super) fn add_from(
        &self,
        first: usize,
        mut hidden: Hidden,
        features: &[Feature],
    ) -> Hidden {
        for feature in features {
            add_scaled(&mut hidden, &self.rows[first + feature.row], feature.strength);
        }
        hidden
    }

    /// The network corrects `prior`, the log-odds of going out that the chain cost suggests.
    #[inline(always)]
    pub(super) fn forecast(&self, hidden: &Hidden, prior: f32) -> Forecast {
        // Four sums, so that no addition waits for the one before it.
        let mut sums = [[0.0; HEADS]; 4];
        sums[0][OUT] = prior;
        let active = hidden.map(rectified);
        for (units, heads) in active.as_chunks::<4>().0.iter().zip(self.heads.as_chunks::<4>().0) {
            for lane in 0..4 {
                add_scaled(&mut sums[lane], &heads[lane], units[lane]);
            }
        }
        let [a, b, c, d] = sums;
        std::array::from_fn(|head| logistic((a[head] + b[head]) + (c[head] + d[head])))
    }
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sum: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, term) in sum.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}

#[inline]
pub(super) fn rectified(unit: f32) -> f32 {
    if unit > 0.0 { unit } else { 0.0 }
}

/// Close to `1 / (1 + exp(-x))`, by `exp(x) ≈ (1 + x / 64) ^ 64`.
#[inline]
fn logistic(x: f32) -> f32 {
    let root = 1.0 - x.clamp(-20.0, 20.0) / 64.0;
    1.0 / (1.0 + (0..6).fold(root, |power, _| power * power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logistic_curve_is_close_to_the_true_one() {
        for x in (-300..=300).map(|tenths| tenths as f32 / 10.0) {
            assert!((logistic(x) - 1.0 / (1.0 + (-x).exp())).abs() < 0.005, "{x}");
        }
    }
}
