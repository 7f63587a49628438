//! Kaggle's ConnectX agents, as outside programs.

use std::time::Duration;

use crate::players::adapter::{Adapter, Function, SERVING, TURN, WIRE};
use crate::players::external::TimeLimits;

/// The adapter keeps Kaggle's clock, of 2 s a move and a bank of 60 s. These limits are the most
/// that the clock could allow, for an agent that never returns.
const LIMITS: TimeLimits =
    TimeLimits { start: Duration::from_secs(60), decision: Duration::from_secs(62) };

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "kaggle",
    about: "A Kaggle ConnectX agent, as kaggle:agent.py, a folder, a .tar.gz, or kaggle:negamax",
    subject: "a Kaggle agent",
    recognises: is_agent,
    modules: &[
        TURN,
        WIRE,
        SERVING,
        ("parlour._connectx", include_str!("../../../../python/parlour/_connectx.py")),
        ("remarks", include_str!("remarks.py")),
        ("calling", include_str!("calling.py")),
        ("mount", include_str!("mount.py")),
        ("siblings", include_str!("siblings.py")),
        ("loader", include_str!("loader.py")),
        ("adapter", include_str!("adapter.py")),
    ],
    main_file: "main.py",
    baselines: &["negamax", "random"],
    limits: LIMITS,
    may_rely_on_start: true,
};

/// An agent takes an observation, and usually a configuration.
fn is_agent(Function { name, required, reads }: &Function) -> bool {
    let takes_an_observation = required.first().is_some_and(|first| first.starts_with("obs"))
        || reads.iter().any(|key| key == "board");
    required.len() <= 2 && (takes_an_observation || ["agent", "my_agent"].contains(&&**name))
}
