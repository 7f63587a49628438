//! How an experiment tells of itself while it runs.

/// Hears how a run is going. `()` hears nothing.
pub(crate) trait Monitor: Sync {
    /// Something that the user would want to know.
    fn note(&self, _text: &str) {}

    /// Something that may mislead whoever reads the results.
    fn warn(&self, _text: &str) {}

    /// Something that has gone wrong, although the work goes on.
    fn alert(&self, _text: &str) {}

    /// `done` of `total` games are played, and `status` says more.
    fn progress(&self, _done: u64, _total: u64, _status: &str) {}

    /// A sequential test stands at `llr` after `games` games, and ends at either of its `bounds`.
    fn evidence(&self, _games: u64, _llr: f64, _bounds: (f64, f64)) {}
}

impl Monitor for () {}
