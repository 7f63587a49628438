//! Observations, each kept once.

use std::hash::BuildHasher;

use bytemuck::{NoUninit, cast_slice};
use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

/// An index of observations that lie end to end in a list.
#[derive(Default)]
pub(crate) struct Distinct {
    rows: HashTable<usize>,
    hasher: DefaultHashBuilder,
}

impl Distinct {
    /// Gives the row at which `list` holds `observation`, and appends it first if it is new.
    #[inline]
    pub(crate) fn insert<N: NoUninit>(&mut self, list: &mut Vec<N>, observation: &[N]) -> usize {
        let (size, bytes) = (observation.len(), cast_slice::<N, u8>(observation));
        let bytes_at = |&row: &usize| cast_slice::<N, u8>(&list[row * size..][..size]);
        let (hash, next) = (|bytes: &[u8]| self.hasher.hash_one(bytes), self.rows.len());
        match self.rows.entry(hash(bytes), |row| bytes_at(row) == bytes, |row| hash(bytes_at(row)))
        {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                place.insert(next);
                list.extend_from_slice(observation);
                next
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn clear(&mut self) {
        self.rows.clear();
    }
}
