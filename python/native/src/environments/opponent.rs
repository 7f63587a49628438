//! Waiting for an opponent, in a way that Ctrl-C can end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parlour::{Cancel, Encode, Environments, Error};
use pyo3::prelude::*;

use crate::caller::Caller;
use crate::errors::exception;

/// After this many replies in a row quicker than `SLOW`, an opponent runs on the calling thread.
const QUICK_REPLIES: u32 = 64;
const SLOW: Duration = Duration::from_millis(100);

pub(super) enum Opponent {
    /// A Python player, which gets Ctrl-C as a `KeyboardInterrupt` with no help from us.
    Python(Arc<Caller>),
    /// Runs on another thread while this one checks for signals, until it has proved quick:
    /// starting that thread takes longer than a quick player's move.
    Compiled { cancel: Cancel, quick_replies: u32 },
}

impl Opponent {
    pub(super) fn new<G: Encode>(
        games: &mut Environments<G>,
        python: Option<Arc<Caller>>,
    ) -> Opponent {
        let cancel = Cancel::default();
        games.set_cancel(&cancel);
        python.map_or(Opponent::Compiled { cancel, quick_replies: 0 }, Opponent::Python)
    }

    /// Makes a `change` to `games` with the interpreter released.
    pub(super) fn wait_for<G: Encode>(
        &mut self,
        py: Python<'_>,
        games: &mut Environments<G>,
        change: impl FnOnce(&mut Environments<G>) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let (cancel, quick_replies) = match self {
            Opponent::Python(caller) => return caller.conclude(py.detach(|| change(games))),
            Opponent::Compiled { cancel, quick_replies } => (cancel, quick_replies),
        };
        let start = Instant::now();
        let ending = match *quick_replies {
            QUICK_REPLIES.. => py.detach(|| change(games)).map_err(exception),
            _ => Caller::wait_for(py, cancel.clone(), |_| change(games)),
        };
        *quick_replies =
            if start.elapsed() < SLOW { QUICK_REPLIES.min(*quick_replies + 1) } else { 0 };
        if cancel.is_cancelled() {
            *self = Opponent::new(games, None);
        }
        ending
    }
}
