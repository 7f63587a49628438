//! What the search for one move has found so far.

use std::cell::RefCell;

use crate::games::connect4::{Bits, Column};
use crate::player::Stop;
use crate::players::memory;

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

/// A transposition table that lasts for one move.
#[derive(Default)]
pub(super) struct SearchCache {
    slots: Vec<Option<(u128, Finding)>>,
    /// The slots in use, which spare a short search from clearing them all.
    used: Vec<u32>,
}

impl SearchCache {
    /// Lends this thread's table, empty, so that memory does not grow with the games in play.
    pub(super) fn lend<T>(
        search: impl FnOnce(&mut SearchCache) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        thread_local! {
            static OWN: RefCell<SearchCache> = RefCell::default();
        }
        OWN.with_borrow_mut(|cache| cache.forget().and_then(|()| search(cache)))
    }

    /// Empties the table, so that no earlier search can change a move.
    fn forget(&mut self) -> Result<(), Stop> {
        if self.slots.is_empty() {
            const PURPOSE: &str = "alphabeta's table";
            memory::reserve(&mut self.slots, 1 << INDEX_BITS, PURPOSE)?;
            memory::reserve(&mut self.used, 1 << INDEX_BITS, PURPOSE)?;
            self.slots.resize(1 << INDEX_BITS, None);
        }
        self.used.drain(..).for_each(|index| self.slots[index as usize] = None);
        Ok(())
    }

    #[inline]
    pub(super) fn get(&self, key: impl Bits) -> Option<Finding> {
        self.slots[index(key)].filter(|&(found, _)| found == key.into()).map(|(_, finding)| finding)
    }

    #[inline]
    pub(super) fn put(&mut self, key: impl Bits, finding: Finding) {
        if self.slots[index(key)].replace((key.into(), finding)).is_none() {
            self.used.push(index(key) as u32);
        }
    }
}

#[inline]
fn index(key: impl Bits) -> usize {
    (key.hashed() >> (u64::BITS - INDEX_BITS)) as usize
}
