//! Kaggle's ConnectX agents, as outside programs.

use std::time::Duration;

use crate::players::external::{Adapter, TimeLimits};

/// The adapter keeps Kaggle's clock, of 2 s a move and a bank of 60 s. These limits are the most
/// that the clock could allow, for an agent that never returns.
const LIMITS: TimeLimits =
    TimeLimits { start: Duration::from_secs(60), decision: Duration::from_secs(62) };

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "kaggle",
    about: "A Kaggle ConnectX agent, as kaggle:agent.py",
    source: include_str!("adapter.py"),
    limits: LIMITS,
};
