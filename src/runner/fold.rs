//! The one loop behind every command that plays many games.
//!
//! Workers play, count and encode batches in any order. Whichever holds the next batch merges it
//! into the ledger. The calling thread keeps time, and does what can wait: progress and checkpoints.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::arena::Workload;
use super::batch::{Batch, Results, RowEncoder, Rows};
use super::executor::Executor;
use super::ledger::{Finish, Ledger, Sink};
use super::progress::Progress;
use super::queue::Queue;
use super::record::GameRecord;
use super::reusing::ReusingWorker;
use crate::cancel::Cancel;
use crate::error::{Error, Result};

const TICK: Duration = Duration::from_millis(50);
/// Long enough to hide the cost of a hand-over, and short enough to share work evenly.
const BATCH_TIME: Duration = Duration::from_millis(2);
const MAX_BATCH: u64 = 4096;
/// A batch holds up to this many times the games in flight, since concurrency drops at its end.
const MOST_FLIGHTS: u64 = 4;

/// The state that the workers share while [`fold`] runs.
pub(crate) struct Fold<'a, S> {
    workload: Workload<'a>,
    encoder: Option<&'a dyn RowEncoder>,
    /// An empty count that workers clone to add up whole deals. `None` if the sink needs each game.
    blank: Option<Progress>,
    queue: Queue,
    ledger: Mutex<Ledger<'a, S>>,
    cancel: Cancel,
}

/// Plays `workload` on from `progress`, and passes the games to `sink` in order, with the rows that
/// `encoder` makes of them. `tick` is called several times a second, while the workers play on.
pub(crate) fn fold<'a, S: Sink>(
    workload: Workload<'a>,
    executor: &Executor,
    progress: &'a mut Progress,
    (sink, encoder): (&'a mut S, Option<&'a dyn RowEncoder>),
    mut tick: impl FnMut(&Fold<'a, S>) -> Result<()>,
) -> Finish {
    let schedule = workload.schedule;
    let (first, per_deal) = (progress.games_played(schedule), schedule.games_per_deal() as u64);
    let end = schedule.shard.share_of(workload.deals) * per_deal;
    let fold = &Fold {
        workload,
        encoder,
        blank: (!sink.sees_each_game()).then(|| Progress::new(progress.tally.blank(schedule))),
        queue: Queue::new(first..end.max(first), per_deal, executor.threads()),
        ledger: Mutex::new(Ledger { schedule, progress, sink, finish: None }),
        cancel: executor.interrupt.child(),
    };

    // Nothing is sent: the channel closes when the last worker is done.
    let (working, all_done) = mpsc::channel::<()>();
    executor.pool.in_place_scope(|scope| {
        for working in std::iter::repeat_n(working, executor.threads()) {
            scope.spawn(move |_| {
                if catch_unwind(AssertUnwindSafe(|| fold.work())).is_err() {
                    fold.fail(Error::failed("the game's own code panicked, as shown above"));
                }
                drop(working);
            });
        }
        loop {
            if executor.interrupt.is_cancelled() {
                fold.cancel.cancel();
            }
            if all_done.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                break;
            }
            if fold.update(|ledger| ledger.finish.is_none()) {
                tick(fold).unwrap_or_else(|error| fold.fail(error));
            }
        }
    });
    fold.update(|ledger| ledger.finish.take()).unwrap_or(Finish::Complete)
}

impl<'a, S: Sink> Fold<'a, S> {
    /// Looks at the run between two batches. Every worker may have to wait for `look`, so it should
    /// copy what it needs and do no more.
    pub(crate) fn inspect<T>(&self, look: impl FnOnce(&Progress, &mut S) -> T) -> T {
        self.update(|ledger| look(ledger.progress, ledger.sink))
    }

    /// The games played so far.
    pub(crate) fn games(&self) -> u64 {
        self.inspect(|progress, _| progress.games_played(self.workload.schedule))
    }

    fn work(&self) {
        let (Workload { schedule, earlier, .. }, cancel) = (self.workload, &self.cancel);
        let mut worker = self.workload.worker(cancel);
        if let Some(earlier) = earlier {
            worker = Box::new(ReusingWorker { worker, earlier, schedule, cancel });
        }
        let in_flight = self.workload.arena.games_in_flight().map(|games| games as u64);
        let least = in_flight.unwrap_or(1);
        let (mut records, mut rows, mut size) = (Vec::new(), Rows::default(), least);
        while let Some(games) = self.queue.claim(least, size) {
            let started = Instant::now();
            let halt = worker.play(games.clone(), &mut records).err();
            let fitting = records.len() as f64 * BATCH_TIME.div_duration_f64(started.elapsed());
            size = match in_flight {
                // Which games share a batch must not depend on the clock.
                Some(games) => (2 * size).min(MOST_FLIGHTS * games),
                None => (fitting as u64).clamp(1, MAX_BATCH.min(2 * size)),
            };
            if halt.is_some() {
                self.queue.close();
            }

            if let Some(encoder) = self.encoder {
                encoder.encode(schedule, games.start, &records, &mut rows);
            }
            let results = self.count(&games, &mut records);
            let batch = Batch { games, results, rows: std::mem::take(&mut rows), halt };
            let mut next = self.queue.deliver(batch);
            while let Some(mut batch) = next {
                self.update(|ledger| ledger.accept(&mut batch));
                next = self.queue.folded(batch.games.end);
                rows = batch.rows;
                rows.truncate(0);
            }
        }
    }

    /// Adds `records` up if their order within the run cannot matter, and otherwise takes them.
    fn count(&self, games: &Range<u64>, records: &mut Vec<GameRecord>) -> Results {
        let schedule = self.workload.schedule;
        let is_whole = |games: u64| games.is_multiple_of(schedule.games_per_deal() as u64);
        match &self.blank {
            Some(blank)
                if !records.is_empty()
                    && is_whole(games.start)
                    && is_whole(records.len() as u64)
                    && !records.iter().any(GameRecord::is_forfeit) =>
            {
                let mut deals = Box::new(blank.clone());
                deals.add_deals(schedule, games.start, records);
                Results::Counted(deals)
            }
            _ => Results::Records(std::mem::take(records)),
        }
    }

    fn fail(&self, error: Error) {
        self.update(|ledger| ledger.finish = Some(Finish::Failed(error)));
    }

    /// Changes the ledger, and stops the workers if that ends the run.
    fn update<T>(&self, change: impl FnOnce(&mut Ledger<'a, S>) -> T) -> T {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut ledger);
        if ledger.finish.is_some() {
            self.cancel.cancel();
            self.queue.close();
        }
        result
    }
}
