//! Entries whose keys are too long to share a word with their bounds.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::bounds::Bounds;
use super::table::{Entry, Place, TranspositionTable};
use crate::cpu;
use crate::games::connect4::{Bits, Geometry};

/// The two halves of a key, and then its [`Entry`].
type Slot = [AtomicU64; 3];

#[derive(Clone, Copy)]
pub(super) struct LongPlace<'a> {
    /// A cache line: two slots, a spare word and a lock.
    bucket: &'a [AtomicU64; 8],
    key: [u64; 2],
}

impl LongPlace<'_> {
    /// Runs `work` unless the bucket is locked. A missed or lost entry costs only time.
    #[inline(always)]
    fn if_free<T>(self, work: impl FnOnce(&Slot, &Slot) -> T) -> Option<T> {
        let ([costliest, latest], [_, lock]) = self.bucket.as_chunks() else { unreachable!() };
        (lock.swap(1, Acquire) == 0).then(|| {
            let result = work(costliest, latest);
            lock.store(0, Release);
            result
        })
    }

    #[inline(always)]
    fn is_in(self, slot: &Slot) -> bool {
        [slot[0].load(Relaxed), slot[1].load(Relaxed)] == self.key
    }
}

impl<'a> Place<'a> for LongPlace<'a> {
    #[inline(always)]
    fn of<G: Geometry>(table: &'a TranspositionTable, _: G, key: G::Bits) -> Self {
        let whole: u128 = key.into();
        LongPlace { bucket: table.bucket(key.hashed()), key: [whole as u64, (whole >> 64) as u64] }
    }

    #[inline(always)]
    fn prefetch(self) {
        cpu::prefetch(self.bucket);
    }

    #[inline(always)]
    fn get(self) -> Bounds {
        // Most probes miss, and a miss can be detected without taking the lock.
        if ![0, 3].into_iter().any(|start| self.bucket[start].load(Relaxed) == self.key[0]) {
            return Bounds::UNKNOWN;
        }
        let found = self.if_free(|costliest, latest| {
            [costliest, latest].into_iter().find(|slot| self.is_in(slot)).map(entry_of)
        });
        found.flatten().map_or(Bounds::UNKNOWN, Entry::bounds)
    }

    #[inline(always)]
    fn put(self, bounds: Bounds, nodes: u64) {
        let words = |work| [self.key[0], self.key[1], Entry::new(0, bounds, work).0];
        self.if_free(|costliest, latest| {
            let (work, rival_work) = (Entry::work_of(nodes), entry_of(costliest).work());
            if self.is_in(costliest) {
                store(costliest, words(work.max(rival_work)));
            } else if work >= rival_work {
                store(latest, costliest.each_ref().map(|word| word.load(Relaxed)));
                store(costliest, words(work));
            } else {
                store(latest, words(work));
            }
        });
    }
}

#[inline(always)]
fn entry_of(slot: &Slot) -> Entry {
    Entry(slot[2].load(Relaxed))
}

#[inline(always)]
fn store(slot: &Slot, words: [u64; 3]) {
    slot.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
}
