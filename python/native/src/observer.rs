//! Progress and notes, passed on to `_console.py`.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use parlour::{Error, Observer};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

/// Reports are throttled: each has to take the GIL, and a notebook stores all of its output.
const REPORT_INTERVAL: Duration = Duration::from_millis(200);

pub(crate) struct Relay {
    console: Py<PyAny>,
    last_report: Mutex<Instant>,
}

impl Relay {
    pub(crate) fn new(console: Py<PyAny>) -> Relay {
        Relay { console, last_report: Mutex::new(Instant::now()) }
    }

    fn tell(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) {
        // A closed standard error is no reason to lose a run.
        Python::attach(|py| drop(self.console.call_method1(py, method, arguments)));
    }

    fn report(&self, method: &str, arguments: impl for<'py> PyCallArgs<'py>) {
        let mut last = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if last.elapsed() >= REPORT_INTERVAL {
            self.tell(method, arguments);
            *last = Instant::now();
        }
    }
}

impl Observer for Relay {
    fn note(&self, text: &str) {
        self.tell("note", (text,));
    }

    fn alert(&self, text: &str) {
        self.tell("alert", (text,));
    }

    fn bad_row(&self, error: &Error) {
        self.alert(&error.to_string());
    }

    fn progress(&self, done: u64, total: u64, status: &str) {
        self.report("progress", (done, total, status));
    }

    fn evidence(&self, games: u64, llr: f64, bounds: (f64, f64)) {
        self.report("evidence", (games, llr, bounds));
    }
}
