//! McNemar's exact test, of two players that each pass or fail the same trials.

use statrs::distribution::{Binomial, DiscreteCDF};

const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PairedTest {
    pub(crate) pairs: u64,
    /// The trials that only the first failed, and those that only the second did.
    pub(crate) only: [u64; 2],
}

impl PairedTest {
    /// The chance of a split at least as uneven, either way, between players that fail equally often.
    pub(crate) fn p_value(self) -> f64 {
        let [first, second] = self.only;
        let coin = Binomial::new(0.5, first + second).expect("a half is a probability");
        (2.0 * coin.cdf(first.min(second))).min(1.0)
    }

    pub(crate) fn is_significant(self) -> bool {
        self.p_value() < SIGNIFICANCE
    }
}

impl FromIterator<[bool; 2]> for PairedTest {
    fn from_iter<I: IntoIterator<Item = [bool; 2]>>(failures: I) -> PairedTest {
        let mut test = PairedTest::default();
        for [first, second] in failures {
            test.pairs += 1;
            test.only[usize::from(second)] += u64::from(first != second);
        }
        test
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p_values_are_sums_of_binomial_coefficients() {
        for (only, expected) in
            [([0, 0], 1.0), ([0, 6], 2.0 / 64.0), ([9, 3], 598.0 / 4096.0), ([4, 4], 1.0)]
        {
            assert!(
                (PairedTest { pairs: 50, only }.p_value() - expected).abs() < 1e-12,
                "{only:?}"
            );
        }
    }
}
