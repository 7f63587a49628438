//! How often the first games of a run are the same game over again.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest, Sha256};

use crate::runner::record::GameRecord;
use crate::runner::schedule::Fixture;

/// Hashes of the moves of the sampled games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprints {
    /// Counts by a hash of a game's moves and its place in the deal, which fixes the seating.
    #[serde(rename = "fingerprints", deserialize_with = "with_number_keys")]
    by_seating: BTreeMap<u32, u64>,
    /// The games of each table, whoever sat where. A sample that began in format 1 has none.
    #[serde(rename = "table_fingerprints", default)]
    by_table: Option<BTreeSet<u32>>,
}

impl Default for Fingerprints {
    fn default() -> Fingerprints {
        Fingerprints { by_seating: BTreeMap::new(), by_table: Some(BTreeSet::new()) }
    }
}

/// JSON's keys are text, and serde does not turn them back into numbers inside a flattened struct.
fn with_number_keys<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<u32, u64>, D::Error> {
    let entry = |(key, count): (String, u64)| Ok((key.parse().map_err(D::Error::custom)?, count));
    BTreeMap::deserialize(input)?.into_iter().map(entry).collect()
}

/// What the sampled games show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Repeats {
    pub(crate) sampled: u64,
    /// The different games. One that a table plays again with its seats changed counts once.
    pub(crate) different: u64,
    /// The different games, where one with its seats changed counts again.
    pub(crate) different_by_seating: u64,
    /// The games that no other deal repeated.
    pub(crate) unique: u64,
}

impl Fingerprints {
    #[cold]
    pub(super) fn add(&mut self, fixture: Fixture<'_>, place: usize, record: &GameRecord) {
        // Neither a forfeit nor a row without moves says how much the games vary.
        if record.outcome.forfeit().is_some() || record.moves().is_empty() {
            return;
        }
        let hash = |place: usize| {
            let hash = Sha256::new().chain_update((place as u32).to_le_bytes());
            let [a, b, c, d, ..] = <[u8; 32]>::from(hash.chain_update(record.moves()).finalize());
            u32::from_le_bytes([a, b, c, d])
        };
        *self.by_seating.entry(hash(place)).or_default() += 1;
        if let Some(by_table) = &mut self.by_table {
            by_table.insert(hash(place - fixture.lineup.rotation()));
        }
    }

    pub(super) fn merge(&mut self, other: &Fingerprints) {
        for (&hash, count) in &other.by_seating {
            *self.by_seating.entry(hash).or_default() += count;
        }
        match (&mut self.by_table, &other.by_table) {
            (Some(ours), Some(theirs)) => ours.extend(theirs),
            _ => self.by_table = None,
        }
    }

    pub(super) fn fit(&self, games: u64) -> bool {
        self.by_seating.values().all(|&count| count <= games)
    }

    pub(super) fn repeats(&self) -> Repeats {
        let counts = || self.by_seating.values().copied();
        let different_by_seating = self.by_seating.len() as u64;
        Repeats {
            sampled: counts().fold(0, u64::saturating_add),
            different: (self.by_table.as_ref())
                .map_or(different_by_seating, |it| different_by_seating.min(it.len() as u64)),
            different_by_seating,
            unique: counts().filter(|&count| count == 1).count() as u64,
        }
    }
}
