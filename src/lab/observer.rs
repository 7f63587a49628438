//! How an experiment tells of itself while it runs.

use crate::error::Error;

/// Follows an experiment as it runs. `()` hears nothing.
///
/// It is called several times a second, on the thread that runs the experiment, and holds up no
/// game. What qualifies a result is also kept with the result.
pub trait Observer: Sync {
    /// Something that the user would want to know, such as the seed that was chosen.
    fn note(&self, _text: &str) {}

    /// Something has gone wrong, although the work goes on: an entrant is disqualified, say.
    fn alert(&self, _text: &str) {}

    /// One row of a file of positions is wrong. The work goes on, and ends in an error.
    fn bad_row(&self, _error: &Error) {}

    /// `done` of `total` games or positions are finished, and `status` may say more.
    fn progress(&self, _done: u64, _total: u64, _status: &str) {}

    /// The progress that follows is of another piece of work.
    fn next_stage(&self) {}

    /// In place of `progress`, a comparison's log-likelihood ratio stands at `llr` after `games`
    /// games. The test ends at either of its `bounds`.
    fn evidence(&self, _games: u64, _llr: f64, _bounds: (f64, f64)) {}
}

impl Observer for () {}
