//! What the search for one move has found so far.

use std::any::Any;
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
pub(super) struct SearchCache<B> {
    slots: Vec<Option<(B, Finding)>>,
    /// The indices of the slots in use, so that only those need clearing.
    used: Vec<u32>,
}

impl<B: Bits> SearchCache<B> {
    /// Lends this thread's table, empty, so that memory does not grow with the games in play.
    pub(super) fn lend<T>(
        search: impl FnOnce(&mut SearchCache<B>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        thread_local! {
            static OWN: RefCell<Box<dyn Any>> = RefCell::new(Box::new(()));
        }
        OWN.with_borrow_mut(|own| {
            if !own.is::<Self>() {
                *own = Box::new(Self { slots: Vec::new(), used: Vec::new() });
            }
            let cache: &mut Self = own.downcast_mut().expect("it is of this type now");
            cache.forget().and_then(|()| search(cache))
        })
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
    pub(super) fn get(&self, key: B) -> Option<Finding> {
        self.slots[index(key)].filter(|&(found, _)| found == key).map(|(_, finding)| finding)
    }

    #[inline]
    pub(super) fn put(&mut self, key: B, finding: Finding) {
        if self.slots[index(key)].replace((key, finding)).is_none() {
            self.used.push(index(key) as u32);
        }
    }
}

#[inline]
fn index(key: impl Bits) -> usize {
    (key.hashed() >> (u64::BITS - INDEX_BITS)) as usize
}
