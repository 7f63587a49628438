use super::Z;
use super::rate::{Rate, Sample};

/// A difference in strength with its 95% interval. A value that would be infinite is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Elo {
    /// The estimate, in logistic Elo.
    pub value: Option<f64>,
    /// The lower end of the interval.
    pub low: Option<f64>,
    /// The upper end of the interval.
    pub high: Option<f64>,
}

impl Elo {
    /// The difference that a score against one opponent shows.
    pub(crate) fn from_score(Rate { value, low, high }: Rate) -> Elo {
        let elo = |score: f64| {
            (score > 0.0 && score < 1.0).then(|| -400.0 * libm::log10(1.0 / score - 1.0))
        };
        Elo { value: elo(value), low: elo(low), high: elo(high) }
    }
}

/// The mean score of a player that is stronger by `elo`.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp10(-elo / 400.0))
}

impl Sample {
    /// The chance that the true mean score is above a half, unless every deal went alike. It is
    /// 97.5% when the interval just reaches a half, and it is never certain.
    pub(crate) fn superiority(&self) -> Option<f64> {
        let Rate { value, low, high } = self.rate();
        let reach = if value > 0.5 { value - low } else { high - value };
        (self.variance > 0.0).then(|| superiority(value - 0.5, reach))
    }
}

/// The chance that `lead` is truly above 0, given its 95% margin of error, `reach`, towards 0.
pub(super) fn superiority(lead: f64, reach: f64) -> f64 {
    const LEAST: f64 = 1e-6;
    (libm::erfc(-Z * lead / reach / std::f64::consts::SQRT_2) / 2.0).clamp(LEAST, 1.0 - LEAST)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::testing::sample;

    #[test]
    fn elo_agrees_with_fastchess_whose_intervals_are_a_little_narrower() {
        for (counts, value, reach, superiority) in [
            (&[34, 54, 63, 64, 75][..], "55.58", 27.65, 1.0),
            (&[332, 433, 498, 333, 334], "-8.64", 10.33, 0.0505),
            (&[7895, 8757, 5685, 568, 9999], "-21.04", 2.95, 0.0),
            (&[96, 111, 136], "40.70", 30.43, 0.996),
        ] {
            let elo = Elo::from_score(sample(counts).rate());
            assert_eq!(format!("{:.2}", elo.value.unwrap()), value);
            let ratio = (elo.high.unwrap() - elo.low.unwrap()) / 2.0 / reach;
            assert!((0.998..1.05).contains(&ratio), "{ratio} for {counts:?}");
            assert!((sample(counts).superiority().unwrap() - superiority).abs() < 0.005);
        }
    }

    #[test]
    fn a_perfect_score_gives_the_one_bound_that_is_known() {
        for deals in 1..300 {
            let elo = Elo::from_score(sample(&[0, 0, 0, 0, deals]).rate());
            assert_eq!((elo.value, elo.high), (None, None));
            // The weakest player that would win them all 1 time in 40.
            let score = 0.025_f64.powf(1.0 / deals as f64);
            assert!((expected_score(elo.low.unwrap()) - score).abs() < 1e-9);
        }
        assert_eq!(sample(&[0, 0, 9, 0, 0]).superiority(), None);
    }
}
