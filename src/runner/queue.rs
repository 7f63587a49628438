//! Hands out batches of games, and puts the played ones back in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::batch::Batch;

/// The memory that each worker may fill with batches that wait for an earlier one.
const WAITING_BYTES_PER_WORKER: usize = 1 << 20;

pub(super) struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
    games_per_deal: u64,
    workers: usize,
}

struct State {
    unclaimed: Range<u64>,
    /// The first game that has not been folded.
    next_to_fold: u64,
    /// Played batches by their first game, each with its size in bytes.
    waiting: BTreeMap<u64, (Batch, usize)>,
    waiting_bytes: usize,
}

impl Queue {
    pub(super) fn new(games: Range<u64>, games_per_deal: u64, workers: usize) -> Queue {
        let state = State {
            next_to_fold: games.start,
            unclaimed: games,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
        };
        Queue { state: Mutex::new(state), has_room: Condvar::new(), games_per_deal, workers }
    }

    /// Up to `wanted` games to play, once the batches that wait leave room for more. They are
    /// whole deals or a part of one, so that a worker can add up as many as possible by itself.
    /// Batches shrink towards the end, so that the workers finish together, but not below `least`.
    pub(super) fn claim(&self, least: u64, wanted: u64) -> Option<Range<u64>> {
        let must_wait = |state: &mut State| self.is_full(state) && !state.unclaimed.is_empty();
        let state = self.has_room.wait_while(self.lock(), must_wait);
        let unclaimed = &mut state.unwrap_or_else(PoisonError::into_inner).unclaimed;
        let left = unclaimed.end - unclaimed.start;
        let fair_share = left.div_ceil(2 * self.workers as u64).max(least).min(left);
        let count = match (wanted.min(fair_share), unclaimed.start % self.games_per_deal) {
            (count, 0) if count >= self.games_per_deal => count - count % self.games_per_deal,
            (count, begun) => count.min(self.games_per_deal - begun),
        };
        let games = unclaimed.start..unclaimed.start + count;
        unclaimed.start = games.end;
        (!games.is_empty()).then_some(games)
    }

    /// Takes a played batch, and gives it straight back if it is the next to fold.
    pub(super) fn deliver(&self, batch: Batch) -> Option<Batch> {
        let bytes = batch.bytes();
        let mut state = self.lock();
        if state.next_to_fold == batch.games.start {
            return Some(batch);
        }
        state.waiting_bytes += bytes;
        state.waiting.insert(batch.games.start, (batch, bytes));
        None
    }

    /// Notes that every game before `end` is folded, and gives the batch that follows, if played.
    pub(super) fn folded(&self, end: u64) -> Option<Batch> {
        let mut state = self.lock();
        state.next_to_fold = end;
        let (batch, bytes) = state.waiting.remove(&end)?;
        let was_full = self.is_full(&state);
        state.waiting_bytes -= bytes;
        if was_full {
            self.has_room.notify_all();
        }
        Some(batch)
    }

    /// Hands out nothing more.
    pub(super) fn close(&self) {
        let unclaimed = &mut self.lock().unclaimed;
        unclaimed.start = unclaimed.end;
        self.has_room.notify_all();
    }

    fn is_full(&self, state: &State) -> bool {
        state.waiting_bytes > WAITING_BYTES_PER_WORKER * self.workers
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
