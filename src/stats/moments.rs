//! The mean of values that may lie anywhere, such as scores with the luck taken out.

use serde::{Deserialize, Serialize};

use super::Z;
use super::elo::superiority;
use super::rate::{Rate, student_factor};

/// The sums of some whole numbers, which merge exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    sum: i64,
    squares: u128,
}

impl Moments {
    pub(crate) fn add(&mut self, value: i64) {
        let squares = u128::from(value.unsigned_abs()).pow(2);
        self.merge(&Moments { count: 1, sum: value, squares });
    }

    pub(crate) fn merge(&mut self, other: &Moments) {
        self.count += other.count;
        self.sum = self.sum.saturating_add(other.sum);
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// The mean of the values, each divided by `scale`. There is none without a value.
    pub(crate) fn mean(&self, scale: f64) -> Option<Mean> {
        let count = Some(self.count as f64).filter(|&count| count > 0.0)?;
        let mean = self.sum as f64 / count;
        let variance = (self.squares as f64 / count - mean * mean).max(0.0);
        Some(Mean { count, value: mean / scale, variance: variance / (scale * scale) })
    }
}

impl FromIterator<i64> for Moments {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Moments {
        let mut moments = Moments::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// The mean of independent values, and their spread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mean {
    pub(super) count: f64,
    pub(crate) value: f64,
    pub(crate) variance: f64,
}

impl Mean {
    /// Widens the variance as if two more values lay `surprise` from the mean, since a short run
    /// may have missed the rare extreme deal.
    pub(crate) fn allowing_for(self, surprise: f64) -> Mean {
        Mean { variance: self.variance + 2.0 * surprise * surprise / self.count, ..self }
    }

    /// The mean with Student's 95% interval.
    pub(crate) fn rate(&self) -> Rate {
        self.within(Z)
    }

    pub(super) fn within(&self, errors: f64) -> Rate {
        let reach = errors * (self.variance * student_factor(self.count) / self.count).sqrt();
        Rate { value: self.value, low: self.value - reach, high: self.value + reach }
    }

    /// The chance that the true mean is above a half.
    pub(crate) fn superiority(&self) -> f64 {
        superiority(self.value - 0.5, self.rate().high - self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_that_of_students_own_example() {
        // The gains in sleep, in tenths of an hour, from Student (1908). R's t.test gives the interval.
        let (mut gains, rest): (Moments, Moments) =
            ([12, 24, 13].into_iter().collect(), [13, 0, 10, 18, 8, 46, 14].into_iter().collect());
        gains.merge(&rest);
        let Rate { value, low, high } = gains.mean(10.0).unwrap().rate();
        assert_eq!(format!("{value:.4} {low:.4} {high:.4}"), "1.5800 0.7001 2.4599");
    }
}
