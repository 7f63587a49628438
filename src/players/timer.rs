use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::player::Stop;
use crate::spec::{Param, Settings};

/// Tells a search when its time is up, and when the run is stopping.
#[derive(Clone, Debug)]
pub(crate) struct Timer {
    allowance: Option<Duration>,
    deadline: Option<Instant>,
    cancel: Cancel,
}

impl Timer {
    /// The option that [`Timer::new`] reads.
    pub(crate) fn param() -> Param {
        let about = "Milliseconds per move, in place of the default budget";
        Param::integer("millis", 1..=3_600_000, about).clock()
    }

    pub(crate) fn new(settings: &Settings) -> Timer {
        let millis = settings.is_given("millis").then(|| settings.integer("millis"));
        let allowance = millis.map(Duration::from_millis);
        Timer { allowance, deadline: None, cancel: Cancel::default() }
    }

    pub(crate) fn watch(&mut self, cancel: &Cancel) {
        self.cancel = cancel.clone();
    }

    /// Starts the time for one move.
    pub(crate) fn start(&mut self) {
        self.deadline = self.allowance.map(|allowance| Instant::now() + allowance);
    }

    /// Whether the move is due. It is an error to go on at all once the run is stopping.
    pub(crate) fn is_up(&self) -> Result<bool, Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::cancelled());
        }
        Ok(self.deadline.is_some_and(|deadline| Instant::now() >= deadline))
    }
}
