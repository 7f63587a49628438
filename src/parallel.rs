//! Work done on many threads, and taken in order.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::Result;

/// How long results and an interruption may wait to be noticed.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// Runs `work` on each of `items` in `pool`. Each thread makes its own worker with `start`.
///
/// `take` gets the results in order on the calling thread, at least once a tick, and in batches
/// because most items take less time than waking a thread. Work runs at most `window` items ahead
/// of it. The error of the earliest failing item ends the work, and is returned.
///
/// `stop` should be a [child](Cancel::child) of the flag that interrupts the work, since it is also
/// set after an error, for workers that watch it.
pub(crate) fn map_in_order<T, W, R: Send>(
    pool: &rayon::ThreadPool,
    stop: &Cancel,
    (items, window): (impl Iterator<Item = T> + Send, usize),
    start: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, T) -> Result<R> + Sync,
    mut take: impl FnMut(Vec<R>) -> Result<()>,
) -> Result<()> {
    let threads = pool.current_num_threads().min(items.size_hint().1.unwrap_or(usize::MAX));
    let (items, slots) = (Mutex::new(items.fuse()), Slots::new(threads, window));
    let next_item = || {
        let mut items = items.lock().ok()?;
        slots.wait_for_room(stop).then(|| items.next())?.map(|item| (slots.reserve(), item))
    };

    pool.in_place_scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|_| {
                let (_presence, mut worker) = (WorkerGuard(&slots), None);
                while let Some((index, item)) = next_item() {
                    slots.fill(index, work(worker.get_or_insert_with(&start), item));
                }
            });
        }
        let mut take_all = || loop {
            let (results, ending) = slots.next_results();
            take(results)?;
            stop.check()?;
            if let Some(ending) = ending {
                return ending;
            }
        };
        let ending = take_all();
        if ending.is_err() {
            stop.cancel();
        }
        ending
    })
}

struct Slots<R> {
    state: Mutex<State<R>>,
    changed: Condvar,
    window: usize,
}

struct State<R> {
    /// A slot for each item that has been begun and not yet taken.
    results: VecDeque<Option<Result<R>>>,
    taken: usize,
    workers: usize,
    is_closed: bool,
}

/// A guard that lowers the count of live workers when its thread finishes or panics.
struct WorkerGuard<'a, R>(&'a Slots<R>);

impl<R> Drop for WorkerGuard<'_, R> {
    fn drop(&mut self) {
        let mut state = self.0.lock();
        state.workers -= 1;
        state.is_closed = true;
        self.0.changed.notify_all();
    }
}

impl<R> Slots<R> {
    fn new(workers: usize, window: usize) -> Slots<R> {
        let state = State { results: VecDeque::new(), taken: 0, workers, is_closed: false };
        Slots { state: Mutex::new(state), changed: Condvar::new(), window }
    }

    /// Says whether another item is to be begun.
    fn wait_for_room(&self, stop: &Cancel) -> bool {
        let mut state = self.lock();
        while !state.is_closed && !stop.is_cancelled() {
            if state.results.len() < self.window {
                return true;
            }
            state =
                self.changed.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
        }
        false
    }

    fn reserve(&self) -> usize {
        let mut state = self.lock();
        let was_due = self.is_due(&state);
        state.results.push_back(None);
        if !was_due && self.is_due(&state) {
            self.changed.notify_all();
        }
        state.taken + state.results.len() - 1
    }

    fn fill(&self, index: usize, result: Result<R>) {
        let mut state = self.lock();
        let (place, was_due) = (index - state.taken, self.is_due(&state));
        state.is_closed |= result.is_err();
        state.results[place] = Some(result);
        if !was_due && self.is_due(&state) {
            self.changed.notify_all();
        }
    }

    /// Whether results should be taken before the tick is up.
    fn is_due(&self, state: &State<R>) -> bool {
        let is_crowded = 2 * state.results.len() >= self.window;
        state.workers == 0 || is_crowded && matches!(state.results.front(), Some(Some(_)))
    }

    /// The results that are next in order, and how the work has ended if it has.
    fn next_results(&self) -> (Vec<R>, Option<Result<()>>) {
        let waited =
            self.changed.wait_timeout_while(self.lock(), TICK, |state| !self.is_due(state));
        let (mut state, mut results) =
            (waited.unwrap_or_else(PoisonError::into_inner).0, Vec::new());
        while let Some(Some(result)) = state.results.pop_front_if(|slot| slot.is_some()) {
            state.taken += 1;
            match result {
                Ok(result) => results.push(result),
                Err(error) => return (results, Some(Err(error))),
            }
        }
        self.changed.notify_all();
        (results, (state.workers == 0).then_some(Ok(())))
    }

    fn lock(&self) -> MutexGuard<'_, State<R>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;
    use crate::error::Error;

    /// Squares the numbers below 5,000 on three threads, failing at every one from `first_bad`.
    fn squares(first_bad: usize) -> (Vec<usize>, Result<()>) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let (mut found, taken) = (Vec::new(), AtomicUsize::new(0));
        let square = |(): &mut (), number: usize| {
            // One window may be with `take` while the next is filled.
            assert!(number < taken.load(SeqCst) + 2 * 16);
            if number < first_bad { Ok(number * number) } else { Err(Error::failed(number)) }
        };
        let ending = map_in_order(
            &pool,
            &Cancel::default(),
            (0..5000, 16),
            || (),
            square,
            |results| {
                taken.fetch_add(results.len(), SeqCst);
                found.extend(results);
                Ok(())
            },
        );
        (found, ending)
    }

    #[test]
    fn results_come_in_order_up_to_the_first_error() {
        let expected = |end: usize| (0..end).map(|number| number * number).collect();
        assert_eq!(squares(usize::MAX), (expected(5000), Ok(())));
        assert_eq!(squares(700), (expected(700), Err(Error::failed(700))));
    }
}
