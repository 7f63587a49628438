use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const DENSE_VALUES: u64 = 1024;

/// How often each whole number occurred.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<u64, u64>", into = "BTreeMap<u64, u64>")]
pub(crate) struct Histogram {
    /// The small values, which are nearly all, by position.
    dense: Vec<u64>,
    sparse: BTreeMap<u64, u64>,
}

impl Histogram {
    #[inline]
    pub(crate) fn add(&mut self, value: u64) {
        match self.dense.get_mut(value as usize) {
            Some(count) => *count += 1,
            None => self.add_many(value, 1),
        }
    }

    #[cold]
    fn add_many(&mut self, value: u64, count: u64) {
        if value < DENSE_VALUES {
            self.dense.resize(self.dense.len().max(value as usize + 1), 0);
            self.dense[value as usize] += count;
        } else {
            *self.sparse.entry(value).or_default() += count;
        }
    }

    pub(crate) fn merge(&mut self, other: &Histogram) {
        other.iter().for_each(|(value, count)| self.add_many(value, count));
    }

    /// Each value that occurred, in ascending order, with its count.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, u64)> + Clone {
        let dense = (0..).zip(self.dense.iter().copied());
        let sparse = self.sparse.iter().map(|(&value, &count)| (value, count));
        dense.chain(sparse).filter(|&(_, count)| count > 0)
    }

    pub(crate) fn count(&self, value: u64) -> u64 {
        self.dense.get(value as usize).or_else(|| self.sparse.get(&value)).copied().unwrap_or(0)
    }

    /// Whether it holds `total` values, and none above `most`.
    pub(crate) fn fits(&self, total: u64, most: u64) -> bool {
        self.total() == total && self.iter().all(|(value, _)| value <= most)
    }

    /// The number of values added.
    pub(crate) fn total(&self) -> u64 {
        self.iter().fold(0, |total, (_, count)| total.saturating_add(count))
    }

    /// The sum of the values added.
    pub(crate) fn sum(&self) -> u64 {
        self.iter().fold(0, |sum, (value, count)| sum.saturating_add(value.saturating_mul(count)))
    }
}

impl FromIterator<(u64, u64)> for Histogram {
    fn from_iter<I: IntoIterator<Item = (u64, u64)>>(counts: I) -> Histogram {
        let mut histogram = Histogram::default();
        counts.into_iter().for_each(|(value, count)| histogram.add_many(value, count));
        histogram
    }
}

impl From<BTreeMap<u64, u64>> for Histogram {
    fn from(counts: BTreeMap<u64, u64>) -> Histogram {
        counts.into_iter().collect()
    }
}

impl From<Histogram> for BTreeMap<u64, u64> {
    fn from(histogram: Histogram) -> BTreeMap<u64, u64> {
        histogram.iter().collect()
    }
}
