//! A sign test that may be looked at after every pair.

use std::cmp::Ordering;

/// How often the first move of a pair was the better, and how often the second.
#[derive(Clone, Copy, Default)]
pub(super) struct SignTest {
    first: i32,
    second: i32,
}

impl SignTest {
    pub(super) fn add(&mut self, first_to_second: Ordering) {
        self.first += i32::from(first_to_second.is_gt());
        self.second += i32::from(first_to_second.is_lt());
    }

    /// The likelihood ratio for "the first is usually better", against "neither is". Where neither
    /// is, the chance that it ever reaches `r` is at most `1 / r`, by Ville's inequality.
    pub(super) fn likelihood_ratio(self) -> f64 {
        const SHARES: [f64; 3] = [0.7, 0.85, 1.0];
        let ratio = |share: f64| {
            libm::pow(2.0 * share, self.first.into())
                * libm::pow(2.0 * (1.0 - share), self.second.into())
        };
        SHARES.map(ratio).iter().sum::<f64>() / SHARES.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fair_coin_reaches_a_ratio_no_more_often_than_promised() {
        const RATIO: f64 = 100.0;
        // The chance of each number of heads, among the tosses that have not reached the ratio.
        let mut chances = vec![1.0];
        for tosses in 1..=400 {
            let before = |heads: usize| chances.get(heads).unwrap_or(&0.0);
            let chance = |heads: usize| {
                let test = SignTest { first: heads as i32, second: (tosses - heads) as i32 };
                let goes_on = f64::from(test.likelihood_ratio() < RATIO);
                goes_on * (before(heads) + before(heads.wrapping_sub(1))) / 2.0
            };
            chances = (0..=tosses).map(chance).collect();
        }
        let reached = 1.0 - chances.iter().sum::<f64>();
        assert!((0.5 / RATIO..=1.0 / RATIO).contains(&reached), "{reached}");
    }
}
