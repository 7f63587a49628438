use super::Z;
use super::rate::{Rate, Sample};

/// A difference in strength with its 95% interval. A value that would be infinite is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Elo {
    pub(crate) value: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl Elo {
    /// The difference that a sample of scores against one opponent shows.
    pub(crate) fn from_scores(scores: &Sample) -> Elo {
        let Rate { value, low, high } = match Z * scores.standard_error {
            0.0 => Rate::wilson(scores.mean, scores.deals),
            reach => {
                Rate { value: scores.mean, low: scores.mean - reach, high: scores.mean + reach }
            }
        };
        Elo { value: from_score(value), low: from_score(low), high: from_score(high) }
    }
}

fn from_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| -400.0 * libm::log10(1.0 / score - 1.0))
}

impl Sample {
    /// The chance that the true mean score is above a half, unless every deal went alike.
    pub(crate) fn superiority(&self) -> Option<f64> {
        let deviations = (self.mean - 0.5) / self.standard_error;
        (self.standard_error > 0.0)
            .then(|| libm::erfc(-deviations / std::f64::consts::SQRT_2) / 2.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(counts: &[u64]) -> Sample {
        let histogram = (0..).zip(counts.iter().copied()).collect();
        Sample::new(&histogram, counts.len() as u64 - 1).unwrap()
    }

    #[test]
    fn elo_agrees_with_fastchess() {
        for (counts, expected) in [
            (&[34, 54, 63, 64, 75][..], "55.58 27.65 100.00"),
            (&[332, 433, 498, 333, 334], "-8.64 10.33 5.05"),
            (&[7895, 8757, 5685, 568, 9999], "-21.04 2.95 0.00"),
            (&[96, 111, 136], "40.70 30.43 99.60"),
        ] {
            let elo = Elo::from_scores(&sample(counts));
            let reach = (elo.high.unwrap() - elo.low.unwrap()) / 2.0;
            let superiority = 100.0 * sample(counts).superiority().unwrap();
            assert_eq!(format!("{:.2} {reach:.2} {superiority:.2}", elo.value.unwrap()), expected);
        }
    }

    #[test]
    fn a_perfect_score_gives_the_one_bound_that_is_known() {
        for deals in 1..300 {
            let elo = Elo::from_scores(&sample(&[0, 0, 0, 0, deals]));
            assert_eq!((elo.value, elo.high), (None, None));
            // Wilson's lower end is n / (n + z²), so the odds are n to z².
            let odds = deals as f64 / (Z * Z);
            assert!((elo.low.unwrap() - 400.0 * odds.log10()).abs() < 1e-6);
        }
        assert_eq!(sample(&[0, 0, 9, 0, 0]).superiority(), None);
    }
}
