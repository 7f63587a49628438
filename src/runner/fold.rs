//! The one loop behind every command that plays many games.
//!
//! Workers play batches in any order, and whichever holds the next batch adds it to the ledger.
//! The calling thread only keeps time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::arena::{Arena, Job};
use super::ledger::{Finish, Ledger, Progress, Sink};
use super::pool::Crew;
use super::queue::{Batch, Queue};
use super::schedule::Schedule;
use crate::cancel::Cancel;
use crate::error::Error;

const TICK: Duration = Duration::from_millis(50);
/// Long enough to hide the cost of a hand-over, and short enough to share work evenly.
const BATCH_TIME: Duration = Duration::from_millis(2);
const MAX_BATCH: u64 = 4096;

/// What a fold is to play.
#[derive(Clone, Copy)]
pub(crate) struct Assignment<'a> {
    pub(crate) arena: &'a dyn Arena,
    pub(crate) schedule: &'a Schedule,
    pub(crate) seed: u64,
    /// The deals of the whole run, of which the schedule's shard plays its share.
    pub(crate) deals: u64,
    pub(crate) records_moves: bool,
}

/// Plays on from `progress`, and passes each deal to `sink` in order.
pub(crate) fn fold(
    assignment: Assignment<'_>,
    crew: &Crew,
    progress: &mut Progress,
    sink: &mut impl Sink,
) -> Finish {
    let Assignment { arena, schedule, seed, deals, records_moves } = assignment;
    let first = progress.games_played(schedule);
    let end = schedule.shard.share_of(deals) * schedule.games_per_deal() as u64;
    let run = Run {
        queue: Queue::new(first..end.max(first), crew.threads()),
        ledger: Mutex::new(Ledger::new(schedule, progress, sink)),
        cancel: crew.interrupt.child(),
    };
    let job = Job { schedule, seed, records_moves, cancel: &run.cancel };

    // Nothing is sent: the channel closes when the last worker is done.
    let (working, all_done) = mpsc::channel::<()>();
    crew.pool.in_place_scope(|scope| {
        for working in std::iter::repeat_n(working, crew.threads()) {
            let run = &run;
            scope.spawn(move |_| {
                if catch_unwind(AssertUnwindSafe(|| run.work(arena, job))).is_err() {
                    let cause = Error::failed("the game's own code panicked, as shown above");
                    run.update(|ledger| ledger.finish = Some(Finish::Failed(cause)));
                }
                drop(working);
            });
        }
        loop {
            if crew.interrupt.is_cancelled() {
                run.cancel.cancel();
            }
            match all_done.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => run.update(Ledger::tick),
                _ => break,
            }
        }
    });
    let ledger = run.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    ledger.finish.unwrap_or(Finish::Complete)
}

struct Run<'a, S> {
    queue: Queue,
    ledger: Mutex<Ledger<'a, S>>,
    cancel: Cancel,
}

impl<'a, S: Sink> Run<'a, S> {
    fn work(&self, arena: &dyn Arena, job: Job<'_>) {
        let mut worker = arena.worker(job);
        let mut size = 1;
        while let Some(games) = self.queue.claim(size) {
            let count = games.end - games.start;
            let mut records = Vec::with_capacity(count as usize);
            let started = Instant::now();
            let halt = worker.play(games.clone(), &mut records).err();
            let fitting = count as f64 * BATCH_TIME.div_duration_f64(started.elapsed());
            size = (fitting as u64).clamp(1, MAX_BATCH.min(2 * size));
            if halt.is_some() {
                self.queue.close();
            }
            let mut next = self.queue.deliver(Batch { games, records, halt });
            while let Some(batch) = next {
                self.update(|ledger| ledger.accept(&batch));
                next = self.queue.folded(batch.games.end);
            }
        }
    }

    /// Changes the ledger, and stops the workers if that ends the run.
    fn update(&self, change: impl FnOnce(&mut Ledger<'a, S>)) {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut ledger);
        if ledger.finish.is_some() {
            self.cancel.cancel();
            self.queue.close();
        }
    }
}
