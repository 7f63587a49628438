//! The transposition table: bounds on the scores of positions that have been searched.
//!
//! An entry is one atomic word that names its position exactly, and what it says is true for ever.
//! So threads share a table without locks: a race may lose an entry, but cannot make a false one.

use std::hint::select_unpredictable;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bounds::Bounds;
use super::cpu;
use super::memory::Words;
use crate::games::connect4::key::KEY_BITS;

/// The first slot keeps the entry that took the most work, and the second the latest of the rest.
type Bucket = [AtomicU64; 2];

/// The top bits of a hash, which an entry leaves out because its bucket implies them.
const IMPLIED_BITS: usize = 7;
const TAG_SHIFT: usize = u64::BITS as usize - KEY_BITS + IMPLIED_BITS;

/// An odd number in the top `KEY_BITS` of a word, so that no two keys have the same hash.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_8000;

pub(super) struct TranspositionTable(Words);

impl TranspositionTable {
    pub const MIN_BYTES: usize = size_of::<Bucket>() << IMPLIED_BITS;

    pub fn new(bytes: usize) -> io::Result<TranspositionTable> {
        assert!(bytes >= TranspositionTable::MIN_BYTES, "two keys could share a bucket and a tag");
        Words::zeroed(bytes).map(TranspositionTable)
    }

    #[inline(always)]
    pub fn place(&self, key: u64) -> Place<'_> {
        let (buckets, _) = self.0.as_slice().as_chunks();
        let hash = key.wrapping_mul(MULTIPLIER);
        let index = (u128::from(hash) * buckets.len() as u128) >> u64::BITS;
        Place { bucket: &buckets[index as usize], tag: hash << IMPLIED_BITS }
    }
}

/// Where one position belongs in a table.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    bucket: &'a Bucket,
    tag: u64,
}

impl Place<'_> {
    #[inline(always)]
    pub fn prefetch(self) {
        cpu::prefetch(self.bucket);
    }

    #[inline(always)]
    pub fn get(self) -> Bounds {
        let [costliest, latest] = self.bucket;
        let (costliest, latest) = (Entry(costliest.load(Relaxed)), Entry(latest.load(Relaxed)));
        let otherwise = select_unpredictable(latest.has(self.tag), latest, Entry::EMPTY);
        select_unpredictable(costliest.has(self.tag), costliest, otherwise).bounds()
    }

    /// Records `bounds`, which took a search of this many `nodes`.
    #[inline(always)]
    pub fn put(self, bounds: Bounds, nodes: u64) {
        let [costliest, latest] = self.bucket;
        let rival = Entry(costliest.load(Relaxed));
        let work = (nodes | 1).ilog2() as u8;
        let entry = Entry::new(self.tag, bounds, work);
        if rival.has(self.tag) {
            costliest.store(Entry::new(self.tag, bounds, work.max(rival.work())).0, Relaxed);
        } else {
            let displaces = work >= rival.work();
            let (kept, other) = select_unpredictable(displaces, (entry, rival), (rival, entry));
            costliest.store(kept.0, Relaxed);
            latest.store(other.0, Relaxed);
        }
    }
}

/// From the low end: a byte for each bound, six bits for the logarithm of the work, and the tag.
/// Each bound is held as its distance from the widest, so a word of zeros claims nothing.
#[derive(Clone, Copy)]
struct Entry(u64);

impl Entry {
    const EMPTY: Entry = Entry(0);

    #[inline(always)]
    fn new(tag: u64, bounds: Bounds, work: u8) -> Entry {
        let raised = (bounds.lower - Bounds::UNKNOWN.lower) as u8;
        let lowered = (Bounds::UNKNOWN.upper - bounds.upper) as u8;
        Entry(tag | u64::from_le_bytes([raised, lowered, work, 0, 0, 0, 0, 0]))
    }

    #[inline(always)]
    fn has(self, tag: u64) -> bool {
        (self.0 ^ tag) >> TAG_SHIFT == 0
    }

    #[inline(always)]
    fn bounds(self) -> Bounds {
        let [raised, lowered, ..] = self.0.to_le_bytes();
        Bounds {
            lower: Bounds::UNKNOWN.lower + i32::from(raised),
            upper: Bounds::UNKNOWN.upper - i32::from(lowered),
        }
    }

    #[inline(always)]
    fn work(self) -> u8 {
        ((self.0 % (1 << TAG_SHIFT)) >> 16) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAW: Bounds = Bounds { lower: 0, upper: 0 };

    fn smallest() -> TranspositionTable {
        TranspositionTable::new(TranspositionTable::MIN_BYTES).unwrap()
    }

    #[test]
    fn a_bucket_keeps_its_costliest_entry_and_its_latest() {
        let table = smallest();
        let shares_bucket = |place: &Place| std::ptr::eq(place.bucket, table.place(1).bucket);
        let places: Vec<_> =
            (1..).map(|key| table.place(key)).filter(shares_bucket).take(4).collect();
        for (place, nodes) in places.iter().zip([10, 1000, 100, 1]) {
            place.put(DRAW, nodes);
        }
        let kept: Vec<_> = places.iter().map(|place| place.get() == DRAW).collect();
        assert_eq!(kept, [false, true, false, true]);
    }

    #[test]
    fn an_entry_answers_for_no_other_key() {
        let table = smallest();
        let key = 0x1234_5678_9abc;
        let bounds = Bounds { lower: -18, upper: 17 };
        table.place(key).put(bounds, u64::MAX);
        assert_eq!(table.place(key).get(), bounds);
        // Keys that differ only in their top bits have the same tag.
        let same_tag = (1..1 << IMPLIED_BITS).map(|top| top << (KEY_BITS - IMPLIED_BITS));
        for difference in same_tag.chain(1..10_000) {
            assert_eq!(table.place(key ^ difference).get(), Bounds::UNKNOWN);
        }
    }
}
