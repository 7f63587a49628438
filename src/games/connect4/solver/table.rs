//! The transposition table: bounds on the scores of positions that have been searched.
//!
//! An entry names its position exactly, and what it says is true for ever. Where a key is short, an
//! entry is one atomic word, so threads need no locks: a race may lose an entry, but cannot make a
//! false one.

use std::hint::select_unpredictable;
use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::bounds::Bounds;
use super::memory::Words;
use crate::cpu;
use crate::games::connect4::bits::GOLDEN;
use crate::games::connect4::{Bits, Geometry};

/// The bits of an entry that are not part of its tag.
const TAG_SHIFT: usize = 22;
const TAG_BITS: usize = u64::BITS as usize - TAG_SHIFT;

pub(super) struct TranspositionTable(Words);

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<TranspositionTable> {
        Words::zeroed(bytes).map(TranspositionTable)
    }

    /// The bucket of so many `WORDS` that the high bits of `hash` lead to.
    #[inline(always)]
    pub fn bucket<const WORDS: usize>(&self, hash: u64) -> &[AtomicU64; WORDS] {
        let (buckets, _) = self.0.as_slice().as_chunks();
        &buckets[((u128::from(hash) * buckets.len() as u128) >> u64::BITS) as usize]
    }

    /// Whether the bucket index is wide enough to imply the key bits that a [`ShortPlace`] omits.
    pub fn suits_short_keys(&self, geometry: impl Geometry) -> bool {
        self.0.as_slice().len().ilog2() as usize > geometry.bits().saturating_sub(TAG_BITS)
    }
}

/// A position's bucket in a table. Of its two entries, the first keeps the result that took the
/// most work, and the second is always replaced.
pub(super) trait Place<'a>: Copy {
    fn of<G: Geometry>(table: &'a TranspositionTable, geometry: G, key: G::Bits) -> Self;

    fn prefetch(self);

    fn get(self) -> Bounds;

    /// Records `bounds`, which took a search of this many `nodes`.
    fn put(self, bounds: Bounds, nodes: u64);
}

#[derive(Clone, Copy)]
pub(super) struct ShortPlace<'a> {
    bucket: &'a [AtomicU64; 2],
    tag: u64,
}

impl<'a> Place<'a> for ShortPlace<'a> {
    #[inline(always)]
    fn of<G: Geometry>(table: &'a TranspositionTable, geometry: G, key: G::Bits) -> Self {
        // Multiplying by an odd number is a bijection on the hash's top bits, so keys never
        // collide.
        let implied = geometry.bits().saturating_sub(TAG_BITS);
        let spare = TAG_SHIFT - implied;
        let hash = key.cast::<u64>().wrapping_mul((GOLDEN >> spare | 1) << spare);
        ShortPlace { bucket: table.bucket(hash), tag: hash << implied }
    }

    #[inline(always)]
    fn prefetch(self) {
        cpu::prefetch(self.bucket);
    }

    #[inline(always)]
    fn get(self) -> Bounds {
        let [costliest, latest] = self.bucket;
        let (costliest, latest) = (Entry(costliest.load(Relaxed)), Entry(latest.load(Relaxed)));
        let otherwise = select_unpredictable(latest.has(self.tag), latest, Entry::EMPTY);
        select_unpredictable(costliest.has(self.tag), costliest, otherwise).bounds()
    }

    #[inline(always)]
    fn put(self, bounds: Bounds, nodes: u64) {
        let [costliest, latest] = self.bucket;
        let rival = Entry(costliest.load(Relaxed));
        let work = Entry::work_of(nodes);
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
pub(super) struct Entry(pub u64);

impl Entry {
    const EMPTY: Entry = Entry(0);

    #[inline(always)]
    pub fn work_of(nodes: u64) -> u8 {
        (nodes | 1).ilog2() as u8
    }

    #[inline(always)]
    pub fn new(tag: u64, bounds: Bounds, work: u8) -> Entry {
        let raised = (bounds.lower - Bounds::UNKNOWN.lower) as u8;
        let lowered = (Bounds::UNKNOWN.upper - bounds.upper) as u8;
        Entry(tag | u64::from_le_bytes([raised, lowered, work, 0, 0, 0, 0, 0]))
    }

    #[inline(always)]
    fn has(self, tag: u64) -> bool {
        (self.0 ^ tag) >> TAG_SHIFT == 0
    }

    #[inline(always)]
    pub fn bounds(self) -> Bounds {
        let [raised, lowered, ..] = self.0.to_le_bytes();
        Bounds {
            lower: Bounds::UNKNOWN.lower + i32::from(raised),
            upper: Bounds::UNKNOWN.upper - i32::from(lowered),
        }
    }

    #[inline(always)]
    pub fn work(self) -> u8 {
        ((self.0 % (1 << TAG_SHIFT)) >> 16) as u8
    }
}

#[cfg(test)]
mod tests {
    use super::super::long_place::LongPlace;
    use super::*;
    use crate::games::connect4::Classic;
    use crate::games::connect4::shape::Shape;

    const DRAW: Bounds = Bounds { lower: 0, upper: 0 };

    /// Which of four entries are kept, after searches of these sizes.
    fn kept<'a>(places: impl Iterator<Item = impl Place<'a>>) -> Vec<bool> {
        let places = Vec::from_iter(places.take(4));
        places.iter().zip([10, 1000, 100, 1]).for_each(|(place, nodes)| place.put(DRAW, nodes));
        places.iter().map(|place| place.get() == DRAW).collect()
    }

    #[test]
    fn a_bucket_keeps_its_costliest_entry_and_its_latest() {
        let [short, long] = [16, 64].map(|one_bucket| TranspositionTable::new(one_bucket).unwrap());
        let small = Shape::new(4, 4, 4).unwrap();
        assert_eq!(
            kept((1..).map(|it| ShortPlace::of(&short, small, it))),
            [false, true, false, true]
        );
        assert_eq!(
            kept((1..).map(|it| LongPlace::of(&long, small, it))),
            [false, true, false, true]
        );
    }

    fn check_keys<'a, P: Place<'a>>(table: &'a TranspositionTable, shape: Shape) {
        let (key, bounds) = (0x1234_5678_9abc, Bounds { lower: -60, upper: 59 });
        P::of(table, shape, key).put(bounds, u64::MAX);
        assert_eq!(P::of(table, shape, key).get(), bounds);
        // Keys that differ only in their top bits have the same tag.
        let at_top = (1..1 << 15).map(|top| top << (shape.bits() - 15));
        for difference in at_top.chain(1..10_000) {
            assert_eq!(P::of(table, shape, key ^ difference).get(), Bounds::UNKNOWN);
        }
    }

    #[test]
    fn an_entry_answers_for_no_other_key() {
        for (columns, rows, least_bytes) in [(7, 6, 2 << 10), (3, 18, 512 << 10)] {
            let shape = Shape::new(columns, rows, 4).unwrap();
            let [table, smaller] =
                [0, 16].map(|it| TranspositionTable::new(least_bytes - it).unwrap());
            assert!(table.suits_short_keys(shape) && !smaller.suits_short_keys(shape));
            check_keys::<ShortPlace>(&table, shape);
        }
        let tiny = TranspositionTable::new(64).unwrap();
        assert!(!tiny.suits_short_keys(Classic));
        check_keys::<LongPlace>(&tiny, Shape::new(16, 7, 4).unwrap());
    }
}
