//! What the search for one move has found so far.

use crate::games::connect4::Column;

/// About 2 MB.
const INDEX_BITS: u32 = 16;

/// The result of searching a position `depth` plies deep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finding {
    pub(super) depth: u8,
    pub(super) lower: i32,
    pub(super) upper: i32,
    pub(super) best: Column,
}

#[derive(Clone, Default)]
pub(super) struct Table {
    slots: Vec<Option<(u64, Finding)>>,
    /// The slots in use, which spare a short search from clearing them all.
    used: Vec<u32>,
}

impl Table {
    /// Empties the table, so that no earlier search can change a move.
    pub(super) fn forget(&mut self) {
        self.slots.resize(1 << INDEX_BITS, None);
        self.used.drain(..).for_each(|index| self.slots[index as usize] = None);
        self.used.reserve(self.slots.len());
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<Finding> {
        self.slots[index(key)].filter(|&(found, _)| found == key).map(|(_, finding)| finding)
    }

    #[inline]
    pub(super) fn put(&mut self, key: u64, finding: Finding) {
        if self.slots[index(key)].replace((key, finding)).is_none() {
            self.used.push(index(key) as u32);
        }
    }
}

/// Fibonacci hashing.
#[inline]
fn index(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - INDEX_BITS)) as usize
}
