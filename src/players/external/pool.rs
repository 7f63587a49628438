//! Keeps bots' processes from game to game, as many as the machine has room for.
//!
//! While there is room, each bot keeps a process of its own. Beyond that, it takes over an idle
//! process of the same program, or starts one in the place of the longest idle, or waits for a game
//! to end.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, ThreadId};

use super::budget::{Budget, Pressure};
use super::launcher::Launcher;
use super::process::Process;
use super::program::Program;
use crate::cancel::Cancel;
use crate::parallel::TICK;

/// The limits are those of the whole process, so all its bots share a pool.
struct Pool {
    state: Mutex<State>,
    changed: Condvar,
    launcher: Launcher,
    /// A child of `fork` has none of the threads, and so makes a pool of its own.
    process_id: u32,
}

struct State {
    budget: Budget,
    /// The longest idle first.
    idle: VecDeque<Idle>,
    /// The thread of each [`Slot`].
    playing: Vec<ThreadId>,
    /// The threads that want a slot, in the order in which they came.
    waiting: Vec<ThreadId>,
    starting: usize,
    ending: usize,
}

struct Idle {
    process: Process,
    program: Arc<Program>,
    client: u64,
}

/// What a thread that wants a slot does next. Each index is a place in `idle`.
enum Step {
    Reuse(usize),
    Start,
    Replace(usize),
    Evict(usize),
    Wait,
}

/// One bot's access to the pool.
pub(super) struct Client {
    pool: Arc<Pool>,
    program: Arc<Program>,
    id: u64,
}

/// The right to have a process in a game.
pub(super) struct Slot {
    pool: Arc<Pool>,
    thread: ThreadId,
    is_starting: bool,
    /// Whether it was granted with no process left to evict or to wait for.
    was_last_resort: bool,
    /// The process that becomes idle as the slot is dropped, so that it is never counted twice.
    released: Option<Idle>,
}

impl Client {
    pub(super) fn new(program: Arc<Program>) -> Client {
        static CLIENTS: AtomicU64 = AtomicU64::new(0);
        Client { pool: Pool::shared(), program, id: CLIENTS.fetch_add(1, Ordering::Relaxed) }
    }

    /// Waits for a slot at a table of `seats`, unless cancelled. It may come with a running process.
    pub(super) fn claim(&self, seats: usize, cancel: &Cancel) -> Option<(Slot, Option<Process>)> {
        let (pool, thread) = (&self.pool, thread::current().id());
        let mut state = pool.lock();
        state.waiting.push(thread);
        let granted = loop {
            if cancel.is_cancelled() {
                break None;
            }
            match state.next_step(self, thread, seats) {
                Step::Reuse(index) => break Some((state.take(index), None)),
                Step::Start => break Some((None, None)),
                Step::Replace(index) => break Some((None, state.take(index))),
                Step::Evict(index) => state = pool.evict(state, index, cancel),
                Step::Wait => {
                    let woken = pool.changed.wait_timeout(state, TICK);
                    state = woken.unwrap_or_else(PoisonError::into_inner).0;
                }
            }
        };
        state.waiting.retain(|&waiting| waiting != thread);
        pool.notify(&state);

        let (process, replaced) = granted?;
        let (is_starting, was_last_resort) = (process.is_none(), state.is_stuck(thread));
        state.playing.push(thread);
        state.starting += usize::from(is_starting);
        drop(state);
        if let Some(replaced) = replaced {
            replaced.dismiss(cancel);
        }
        Some((
            Slot { pool: pool.clone(), thread, is_starting, was_last_resort, released: None },
            process,
        ))
    }

    /// Starts a process for a slot that came without one.
    pub(super) fn spawn(&self) -> io::Result<Process> {
        self.pool.launcher.spawn(&self.program)
    }

    /// Keeps `process` for a later game.
    pub(super) fn release(&self, mut slot: Slot, process: Process) {
        slot.released = Some(Idle { process, program: self.program.clone(), client: self.id });
    }

    /// Ends this bot's idle process, if it still has one.
    pub(super) fn leave(&self, cancel: &Cancel) {
        let state = self.pool.lock();
        if let Some(index) = state.idle.iter().position(|idle| idle.client == self.id) {
            drop(self.pool.evict(state, index, cancel));
        }
    }
}

impl State {
    fn next_step(&mut self, client: &Client, thread: ThreadId, seats: usize) -> Step {
        // Tables that are partly seated go first, since they hold processes that nobody can use.
        let is_seated = |thread: &ThreadId| self.playing.contains(thread);
        if !is_seated(&thread) && (self.waiting[0] != thread || self.waiting.iter().any(is_seated))
        {
            return Step::Wait;
        }
        let alive = self.alive();
        let pressure = self.budget.pressure(alive, self.starting);
        let own = self.idle.iter().rposition(|idle| idle.client == client.id);
        let alike = || self.idle.iter().rposition(|it| Arc::ptr_eq(&it.program, &client.program));
        let is_alone = || self.playing.iter().all(|&other| other == thread);
        match (pressure, own) {
            (Pressure::Excessive, _) if alive > seats && !self.idle.is_empty() => Step::Evict(0),
            (_, Some(index)) => Step::Reuse(index),
            (Pressure::Low, _) => Step::Start,
            (Pressure::Unsettled, _) => Step::Wait,
            _ if let Some(index) = alike().filter(|_| alive >= seats) => Step::Reuse(index),
            // The budget is conservative, so one table may exceed it until the system refuses.
            _ if alive < seats && is_alone() && !self.budget.was_too_high() => Step::Start,
            _ if !self.idle.is_empty() => Step::Replace(0),
            _ if self.is_stuck(thread) => Step::Start,
            _ => Step::Wait,
        }
    }

    fn alive(&self) -> usize {
        self.idle.len() + self.playing.len() + self.ending
    }

    /// Whether waiting would deadlock: no process is idle or ending, and all who hold one wait too.
    fn is_stuck(&self, thread: ThreadId) -> bool {
        let is_held_up = |other: &ThreadId| *other == thread || self.waiting.contains(other);
        self.idle.is_empty() && self.ending == 0 && self.playing.iter().all(is_held_up)
    }

    fn take(&mut self, index: usize) -> Option<Process> {
        self.idle.remove(index).map(|idle| idle.process)
    }
}

impl Pool {
    /// The pool lasts as long as any bot, so each run measures the machine afresh.
    fn shared() -> Arc<Pool> {
        static SHARED: Mutex<Weak<Pool>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        let process_id = std::process::id();
        shared.upgrade().filter(|pool| pool.process_id == process_id).unwrap_or_else(|| {
            let state = Mutex::new(State {
                budget: Budget::new(),
                idle: VecDeque::new(),
                playing: Vec::new(),
                waiting: Vec::new(),
                starting: 0,
                ending: 0,
            });
            let (changed, launcher) = Default::default();
            let pool = Arc::new(Pool { state, changed, launcher, process_id });
            *shared = Arc::downgrade(&pool);
            pool
        })
    }

    /// Ends an idle process. That may take seconds, in which the lock is not held.
    fn evict<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        index: usize,
        cancel: &Cancel,
    ) -> MutexGuard<'a, State> {
        let Some(process) = state.take(index) else { return state };
        state.ending += 1;
        drop(state);
        process.dismiss(cancel);
        let mut state = self.lock();
        state.ending -= 1;
        state.budget.invalidate();
        self.notify(&state);
        state
    }

    fn notify(&self, state: &State) {
        if !state.waiting.is_empty() {
            self.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Slot {
    /// The slot's process has answered, so what it takes can now be measured.
    pub(super) fn settle(&mut self) {
        if std::mem::take(&mut self.is_starting) {
            let mut state = self.pool.lock();
            state.starting -= 1;
            state.budget.invalidate();
            self.pool.notify(&state);
        }
    }

    /// The machine had no room for this slot's process. This lowers the budget, and says whether
    /// another try could do better.
    pub(super) fn back_off(&self) -> bool {
        let mut state = self.pool.lock();
        let alive = state.alive();
        state.budget.lower_below(alive);
        !(self.was_last_resort && state.is_stuck(self.thread))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.settle();
        let mut state = self.pool.lock();
        if let Some(index) = state.playing.iter().position(|&thread| thread == self.thread) {
            state.playing.swap_remove(index);
        }
        state.idle.extend(self.released.take());
        self.pool.notify(&state);
    }
}
