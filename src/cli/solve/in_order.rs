//! Work done on many threads, and reported in order.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::Crew;

/// How long results and Ctrl-C may wait to be noticed.
pub(super) const TICK: Duration = Duration::from_millis(50);

/// Has each of `workers` take the next of `items`, until all are done or the crew is interrupted.
///
/// At each tick, `report` gets the items that are next in order, with their results: most take
/// less time than waking a thread would. `work` gives `None` if it finds its flag set.
pub(super) fn in_order<W: Send, T: Sync, R: Send + Sync>(
    crew: &Crew,
    workers: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T, &Cancel) -> Option<R> + Sync,
    mut report: impl FnMut(Vec<(&T, &R)>) -> Result<()>,
) -> Result<()> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let (next, stop) = (AtomicUsize::new(0), Cancel::default());
    let work_on_next = &|worker: &mut W| {
        let index = next.fetch_add(1, Ordering::Relaxed);
        results.get(index)?.set(work(worker, &items[index], &stop)?).ok()
    };
    let mut unreported = items.iter().zip(&results).peekable();
    let mut report_ready = || {
        let ready = std::iter::from_fn(|| unreported.next_if(|(_, slot)| slot.get().is_some()));
        report(ready.filter_map(|(item, slot)| Some((item, slot.get()?))).collect())
    };
    crew.pool.in_place_scope(|scope| {
        // Nothing is sent: the channel closes when the last worker leaves.
        let (presence, workers_gone) = mpsc::channel::<()>();
        for worker in workers.iter_mut().take(items.len()) {
            let (presence, stop) = (presence.clone(), &stop);
            scope.spawn(move |_| {
                while !stop.is_cancelled() && work_on_next(worker).is_some() {}
                drop(presence);
            });
        }
        drop(presence);
        let ending = loop {
            let is_done = workers_gone.recv_timeout(TICK) == Err(RecvTimeoutError::Disconnected);
            match report_ready() {
                Ok(()) if crew.interrupt.is_cancelled() => {
                    break Err(Error::interrupted("interrupted"));
                }
                Ok(()) if !is_done => {}
                ending => break ending,
            }
        };
        stop.cancel();
        ending
    })
}
