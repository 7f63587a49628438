//! Several threads on one question, by Weill's ABDADA.
//!
//! Each runs the whole search, over one table. It puts off a move that another is searching, and so
//! mostly finds that move's result in the table when it comes back to it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const SLOTS: usize = 1021;

/// What the threads that work on one question share.
pub(crate) struct Team {
    /// The keys of positions that are being searched. A clash loses only time.
    claims: Box<[AtomicU64; SLOTS]>,
    pub(super) is_done: AtomicBool,
}

impl Team {
    pub fn new() -> Team {
        let claims = Box::new([const { AtomicU64::new(0) }; SLOTS]);
        Team { claims, is_done: AtomicBool::new(false) }
    }

    /// Cancels every member's search, and says whether this call was the first to do so.
    pub fn finish(&self) -> bool {
        !self.is_done.swap(true, Relaxed)
    }

    /// Marks a position as being searched, and says whether nobody else had.
    pub(super) fn claim(&self, key: u64) -> bool {
        self.claims[key as usize % SLOTS].swap(key, Relaxed) != key
    }

    pub(super) fn release(&self, key: u64) {
        let _ = self.claims[key as usize % SLOTS].compare_exchange(key, 0, Relaxed, Relaxed);
    }
}
