//! A bot as it is described, before any process runs.

use std::time::Duration;

use super::launch::Launch;
use super::log::Log;

/// All that the instances of one bot have in common.
pub(crate) struct Program {
    /// The name of the game that it is to play.
    pub(crate) game: &'static str,
    pub(crate) launch: Launch,
    pub(crate) limits: TimeLimits,
    pub(crate) log: Log,
    /// Whether a fault is looked into, and told at length for the bot's author.
    pub(crate) explains_faults: bool,
}

/// How long a bot may take to answer.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimits {
    /// To say that it is ready for a game.
    pub(crate) start: Duration,
    /// To make one decision.
    pub(crate) decision: Duration,
}

impl TimeLimits {
    pub(crate) const DEFAULT: TimeLimits =
        TimeLimits { start: Duration::from_secs(15), decision: Duration::from_secs(10) };
}
