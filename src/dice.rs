//! Seeded randomness.
//!
//! Every generator is a hash of the run's seed and of what it is for, so threads, shards and
//! restarts change nothing. Recorded runs depend on these exact values, which is why ranges and
//! shuffles are defined here: `rand` may change its own between versions.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

use crate::seat::{MAX_SEATS, Seat};

/// A source of random choices that repeat under one seed.
///
/// ```
/// let mut dice = parlour::Dice::new(7);
/// assert!(dice.below(6) < 6);
/// assert_eq!(dice.pick(&["only"]), "only");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dice(Pcg64Mcg);

impl Dice {
    /// Dice of their own, apart from any run.
    pub fn new(seed: u64) -> Dice {
        Key::new(seed, Purpose::Loose).dice(0)
    }

    /// Sixty-four random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to, but not including, `limit`. It is 0 if `limit` is.
    #[inline]
    pub fn below(&mut self, limit: usize) -> usize {
        scale(self.bits(), limit).0
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// One of `items`, each as likely as the others.
    ///
    /// # Panics
    /// If `items` is empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts `items` in a random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        // A Fisher-Yates shuffle that takes two indices from each random word.
        for last in (1..items.len()).rev().step_by(2) {
            let (first_choice, rest) = scale(self.bits(), last + 1);
            items.swap(last, first_choice);
            items.swap(last - 1, scale(rest, last).0);
        }
    }
}

/// Multiplies `bits / 2^64` by `limit`, giving an index below `limit` and the leftover fraction.
/// The bias is at most `limit` in 2^64.
#[inline]
fn scale(bits: u64, limit: usize) -> (usize, u64) {
    let product = u128::from(bits) * limit as u128;
    ((product >> 64) as usize, product as u64)
}

/// The randomness of one deal. Only the game sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dealer {
    key: Key,
    deal: u64,
}

impl Dealer {
    /// The dealer of deal number `deal` in a run with this seed.
    pub fn new(seed: u64, deal: u64) -> Dealer {
        Seeds::new(seed).dealer(deal)
    }

    /// The dice for one shuffle. They do not depend on how the game has gone so far.
    #[inline]
    pub fn dice(&self, round: u32, reshuffle: u32) -> Dice {
        let shuffle = u64::from(round) << 32 | u64::from(reshuffle);
        self.key.child(self.deal).dice(shuffle)
    }
}

/// The source of all the randomness in one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seeds {
    dealers: Key,
    seats: Key,
}

impl Seeds {
    #[inline]
    pub(crate) fn new(seed: u64) -> Seeds {
        Seeds { dealers: Key::new(seed, Purpose::Dealer), seats: Key::new(seed, Purpose::Seat) }
    }

    #[inline]
    pub(crate) fn dealer(&self, deal: u64) -> Dealer {
        Dealer { key: self.dealers, deal }
    }

    #[inline]
    pub(crate) fn seat_dice(&self, game: u64, seat: Seat) -> Dice {
        self.seats.dice(game.wrapping_mul(MAX_SEATS as u64) | seat.index() as u64)
    }

    #[inline]
    pub(crate) fn all_dice(&self, game: u64) -> [Dice; MAX_SEATS] {
        std::array::from_fn(|index| self.seat_dice(game, Seat::from_index(index)))
    }
}

/// A seed for a run that was given none. It has at most 15 digits, as many as a spreadsheet keeps.
pub(crate) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    const LEAST: u64 = 10_u64.pow(14);
    LEAST + RandomState::new().hash_one(()) % (9 * LEAST)
}

/// A warning, if a bot could find `seed` by trying every number up to it during a game.
pub(crate) fn guessable(seed: u64) -> Option<&'static str> {
    (seed < 10_u64.pow(12)).then_some(
        "the seed is small enough for a sealed bot to guess, and so to foresee the deals and its \
         opponents' dice; leave it out, and one of 15 digits is chosen",
    )
}

enum Purpose {
    Loose = 1,
    Dealer = 2,
    Seat = 3,
}

/// A 128-bit hash. PCG streams that share a key are correlated, so each gets a whole new state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key([u64; 2]);

impl Key {
    fn new(seed: u64, purpose: Purpose) -> Key {
        // Hex digits of pi. Any two unrelated constants would do.
        Key([0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344]).child(purpose as u64).child(seed)
    }

    #[inline]
    fn child(self, index: u64) -> Key {
        let spread = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Key([mix(self.0[0] ^ spread), mix(self.0[1] ^ spread)])
    }

    #[inline]
    fn dice(self, index: u64) -> Dice {
        let Key([high, low]) = self.child(index);
        Dice(Pcg64Mcg::new(u128::from(high) << 64 | u128::from(low)))
    }
}

/// The finaliser of SplitMix64.
#[inline]
fn mix(word: u64) -> u64 {
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;

    #[test]
    fn every_order_of_a_shuffle_is_equally_likely() {
        // The limits are the 99.9th percentiles of chi-squared with 23 and 119 degrees of freedom.
        for (length, orders, limit) in [(4, 24, 49.8), (5, 120, 172.5)] {
            let mut counts: HashMap<Vec<u8>, f64> = HashMap::new();
            for deal in 0..orders * 500 {
                let mut items: Vec<u8> = (0..length).collect();
                Dealer::new(1, deal).dice(0, 0).shuffle(&mut items);
                *counts.entry(items).or_default() += 1.0;
            }
            let chi_squared: f64 = counts.values().map(|n| (n - 500.0).powi(2) / 500.0).sum();
            assert_eq!(counts.len() as u64, orders);
            assert!(chi_squared < limit, "{chi_squared} for {length} items");
        }
    }

    #[test]
    fn neighbouring_seeds_games_seats_and_shuffles_share_no_dice() {
        let mut seen = HashSet::new();
        for (seed, number) in (0..30).flat_map(|seed| (0..30).map(move |number| (seed, number))) {
            let seeds = Seeds::new(seed);
            let seats = Seat::all(MAX_SEATS).map(|seat| seeds.seat_dice(number, seat));
            let shuffles = (0..9).map(|n| seeds.dealer(number).dice(n / 3, n % 3));
            for mut dice in seats.chain(shuffles) {
                assert!(seen.insert(dice.bits()) && seen.insert(dice.bits()));
            }
        }
    }
}
