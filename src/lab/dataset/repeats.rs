//! Games that are the same as an earlier one.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::text::{counted, grouped};

const SAMPLED_GAMES: u64 = 100_000;

#[derive(Default)]
pub(super) struct RepeatedGames {
    games: u64,
    hashes: HashSet<u64>,
}

impl RepeatedGames {
    pub(super) fn add(&mut self, game: impl Hash) {
        if self.games < SAMPLED_GAMES {
            let mut hasher = DefaultHasher::new();
            game.hash(&mut hasher);
            self.hashes.insert(hasher.finish());
            self.games += 1;
        }
    }

    /// A warning that ends in `remedy`, if over a quarter of the games are repeats.
    pub(super) fn warning(&self, remedy: &str) -> Option<String> {
        let repeats = self.games - self.hashes.len() as u64;
        (4 * repeats > self.games).then(|| {
            let (repeats, games) = (grouped(repeats), counted(self.games, "game"));
            format!("{repeats} of the first {games} repeat an earlier one; {remedy}")
        })
    }
}
