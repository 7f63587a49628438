//! The thread that called from Python, on which every Python player runs.
//!
//! Only there does a player get Ctrl-C, its debugger, and settings such as `torch.no_grad`. Nor is it
//! ever called from two threads at once.

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use parlour::{Cancel, Error, ForfeitReason, Stop};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::errors::exception;

pyo3::import_exception!(parlour._turn, Forfeit);

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    /// Whether this thread is in a job, as it is when a player starts an experiment of its own.
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
pub(crate) struct Caller {
    /// The calling thread and its job queue, which `None` closes. If absent, jobs run in place.
    thread: Option<(ThreadId, Sender<Option<Job>>)>,
    pub(crate) cancel: Cancel,
    /// The exception that ends the work.
    raised: Mutex<Option<PyErr>>,
    /// Whether a player's exception only loses its game.
    forgives: AtomicBool,
}

impl Caller {
    /// Does `work` on another thread, while this one runs its jobs and looks for signals.
    pub(crate) fn wait_for<T: Send>(
        py: Python<'_>,
        cancel: Cancel,
        work: impl FnOnce(&Arc<Caller>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let (sender, jobs) = mpsc::channel();
        let thread = Some((thread::current().id(), sender.clone()));
        let caller = &Arc::new(Caller { thread, cancel, ..Caller::default() });
        let ending = py.detach(move || {
            thread::scope(|scope| {
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    let ending = panic::catch_unwind(AssertUnwindSafe(|| work(caller)));
                    let _ = sender.send(None);
                    ending
                })?;
                caller.serve(&jobs);
                io::Result::Ok(worker.join().flatten())
            })
        })?;
        // The work may have stopped for a Ctrl-C that Python has yet to raise.
        py.check_signals().unwrap_or_else(|error| caller.raise(error));
        caller.conclude(ending.unwrap_or_else(|panic| panic::resume_unwind(panic)))
    }

    fn serve(&self, jobs: &Receiver<Option<Job>>) {
        let mut last_look = Instant::now();
        loop {
            match jobs.recv_timeout(SIGNAL_INTERVAL) {
                Ok(Some(job)) => {
                    let was_busy = IS_BUSY.replace(true);
                    job();
                    IS_BUSY.set(was_busy);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Ok(None) | Err(RecvTimeoutError::Disconnected) => return,
            }
            if last_look.elapsed() >= SIGNAL_INTERVAL {
                last_look = Instant::now();
                Python::attach(|py| py.check_signals()).unwrap_or_else(|error| self.raise(error));
            }
        }
    }

    /// Whether this thread is free to become a worker.
    pub(crate) fn can_be_lent() -> bool {
        !IS_BUSY.get()
    }

    /// Has the calling thread run `job`, and does not wait for it.
    pub(crate) fn send(&self, job: Job) {
        match &self.thread {
            Some((id, queue)) if *id != thread::current().id() => drop(queue.send(Some(job))),
            _ => job(),
        }
    }

    /// Puts a `question` to a player, on the calling thread.
    pub(crate) fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        question: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Stop> {
        if self.thread.as_ref().is_none_or(|(id, _)| *id == thread::current().id()) {
            return self.ask_here(question);
        }
        let (caller, (reply, answer)) = (self.clone(), mpsc::sync_channel(1));
        self.send(Box::new(move || drop(reply.send(caller.ask_here(question)))));
        answer.recv().unwrap_or_else(|_| Err(Stop::cancelled()))
    }

    fn ask_here<T>(&self, question: impl FnOnce(Python<'_>) -> PyResult<T>) -> Result<T, Stop> {
        if self.has_raised() {
            return Err(Stop::cancelled());
        }
        Python::attach(|py| {
            question(py).map_err(|error| {
                self.forfeit_for(py, &error).unwrap_or_else(|| {
                    self.raise(error);
                    Stop::cancelled()
                })
            })
        })
    }

    fn forfeit_for(&self, py: Python<'_>, error: &PyErr) -> Option<Stop> {
        if !error.is_instance_of::<Forfeit>(py) {
            let is_forgiven =
                self.forgives.load(Ordering::Relaxed) && error.is_instance_of::<PyException>(py);
            return is_forgiven
                .then(|| Stop::forfeit(ForfeitReason::Crash, format!("raised {error}")));
        }
        let text = |name| error.value(py).getattr(name).ok()?.extract::<String>().ok();
        Some(Stop::forfeit(serde_json::from_value(text("reason")?.into()).ok()?, text("detail")?))
    }

    /// Runs `trial` with a player's exceptions counted as forfeits, instead of being raised.
    pub(crate) fn forgiving<T>(&self, trial: impl FnOnce() -> T) -> T {
        self.forgives.store(true, Ordering::Relaxed);
        let ending = trial();
        self.forgives.store(false, Ordering::Relaxed);
        ending
    }

    fn raise(&self, error: PyErr) {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
        self.cancel.cancel();
    }

    pub(crate) fn has_raised(&self) -> bool {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// Converts `ending` for Python. An exception that stopped the work takes precedence over it.
    pub(crate) fn conclude<T>(&self, ending: Result<T, Error>) -> PyResult<T> {
        let raised = self.raised.lock().unwrap_or_else(PoisonError::into_inner).take();
        raised.map_or_else(|| ending.map_err(exception), Err)
    }
}
