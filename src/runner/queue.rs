//! Hands out batches of games, and puts the played ones back in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::record::GameRecord;
use super::referee::Halt;

/// The memory that each worker may fill with batches that wait for an earlier one.
const WAITING_BYTES_PER_WORKER: usize = 1 << 20;

pub(super) struct Batch {
    pub(super) games: Range<u64>,
    pub(super) records: Vec<GameRecord>,
    /// Why there are fewer records than games.
    pub(super) halt: Option<Halt>,
}

pub(super) struct Queue {
    state: Mutex<State>,
    has_room: Condvar,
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
    pub(super) fn new(games: Range<u64>, workers: usize) -> Queue {
        let state = State {
            next_to_fold: games.start,
            unclaimed: games,
            waiting: BTreeMap::new(),
            waiting_bytes: 0,
        };
        Queue { state: Mutex::new(state), has_room: Condvar::new(), workers }
    }

    /// Up to `wanted` games to play, once the batches that wait leave room for more.
    pub(super) fn claim(&self, wanted: u64) -> Option<Range<u64>> {
        let is_full = |state: &mut State| {
            state.waiting_bytes > WAITING_BYTES_PER_WORKER * self.workers
                && !state.unclaimed.is_empty()
        };
        let state = self.has_room.wait_while(self.lock(), is_full);
        let unclaimed = &mut state.unwrap_or_else(PoisonError::into_inner).unclaimed;
        // Batches shrink towards the end, so that the workers finish together.
        let fair_share = (unclaimed.end - unclaimed.start).div_ceil(2 * self.workers as u64);
        let games = unclaimed.start..unclaimed.start + wanted.min(fair_share);
        unclaimed.start = games.end;
        (!games.is_empty()).then_some(games)
    }

    /// Takes a played batch, and gives it straight back if it is the next to fold.
    pub(super) fn deliver(&self, batch: Batch) -> Option<Batch> {
        if self.lock().next_to_fold == batch.games.start {
            return Some(batch);
        }
        let bytes = batch.records.iter().map(GameRecord::bytes).sum();
        let mut state = self.lock();
        state.waiting_bytes += bytes;
        state.waiting.insert(batch.games.start, (batch, bytes));
        self.take_next(state)
    }

    /// Notes that every game before `end` is folded, and gives the batch that follows, if played.
    pub(super) fn folded(&self, end: u64) -> Option<Batch> {
        let mut state = self.lock();
        state.next_to_fold = end;
        self.take_next(state)
    }

    /// Hands out nothing more.
    pub(super) fn close(&self) {
        let unclaimed = &mut self.lock().unclaimed;
        unclaimed.start = unclaimed.end;
        self.has_room.notify_all();
    }

    fn take_next(&self, mut state: MutexGuard<'_, State>) -> Option<Batch> {
        let next = state.next_to_fold;
        let (batch, bytes) = state.waiting.remove(&next)?;
        state.waiting_bytes -= bytes;
        self.has_room.notify_all();
        Some(batch)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
