use super::Z;
use super::histogram::Histogram;

/// A share from 0 to 1, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rate {
    /// The share that was seen.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Rate {
    /// Wilson's interval for a share seen in `size` independent trials.
    pub(crate) fn wilson(value: f64, size: f64) -> Rate {
        let pull = Z * Z / size;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        // Rounding must not keep a perfect or an empty score from reaching its own end.
        let low = (centre - reach).max(0.0).min(value);
        Rate { value, low, high: (centre + reach).min(1.0).max(value) }
    }
}

/// The mean of a share over deals, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) deals: f64,
    pub(crate) mean: f64,
    /// Exactly 0 when every deal went alike.
    pub(crate) standard_error: f64,
}

impl Sample {
    /// The sample in which each deal scored a value of `per_deal` out of `most`. There is none
    /// without a deal.
    pub(crate) fn new(per_deal: &Histogram, most: u64) -> Option<Sample> {
        let deals = Some(per_deal.total()).filter(|&deals| deals > 0)? as f64;
        let mean = per_deal.sum() as f64 / deals;
        let square = |(value, count): (u64, u64)| count as f64 * (value as f64 - mean).powi(2);
        let variance = per_deal.iter().map(square).sum::<f64>() / deals;
        let most = most as f64;
        Some(Sample { deals, mean: mean / most, standard_error: (variance / deals).sqrt() / most })
    }

    /// Wilson's interval, for the number of independent games that would vary as these deals do.
    pub(crate) fn rate(&self) -> Rate {
        let size = match self.standard_error {
            0.0 => self.deals,
            error => self.mean * (1.0 - self.mean) / (error * error),
        };
        Rate::wilson(self.mean, size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn wilson_agrees_with_the_textbook() {
        // Newcombe (1998) gives 0.2553 to 0.3662 for 81 of 263, and 0 to 0.1611 for 0 of 20.
        let some = Rate::wilson(81.0 / 263.0, 263.0);
        assert_eq!(format!("{:.4} {:.4}", some.low, some.high), "0.2553 0.3662");
        let none = Rate::wilson(0.0, 20.0);
        assert_eq!(format!("{} {:.4}", none.low, none.high), "0 0.1611");
    }

    #[test]
    fn intervals_cover_the_truth_however_the_games_of_a_deal_are_related() {
        // The chances that a deal gives 0 and 1 wins of 2: alike, opposed, and lopsided.
        for (none, one) in [(0.45, 0.1), (0.05, 0.85), (0.01, 0.15)] {
            let truth = (one + 2.0 * (1.0 - none - one)) / 2.0;
            let mut dice = Dice::new(1);
            let covers = |_: &u32| {
                let mut wins = Histogram::default();
                for roll in (0..400).map(|_| dice.fraction()) {
                    wins.add(u64::from(roll >= none) + u64::from(roll >= none + one));
                }
                let rate = Sample::new(&wins, 2).unwrap().rate();
                (rate.low..=rate.high).contains(&truth)
            };
            let covered = (0..3000).filter(covers).count();
            assert!((2805..=2895).contains(&covered), "{covered} of 3,000 at {none}, {one}");
        }
    }
}
