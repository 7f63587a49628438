//! `run.json`: a run's plan and how far it has come.

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::runner::{Progress, Tally, Thinking};

const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RunStatus {
    /// Still being played, or killed.
    Running,
    Interrupted,
    Failed,
    Finished,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    version: String,
    pub(crate) status: RunStatus,
    #[serde(flatten)]
    pub(crate) plan: Plan,
    pub(crate) games_planned: u64,
    pub(crate) games_done: u64,
    /// The length of `games.csv` that the tally accounts for. A kill may leave more.
    pub(crate) games_csv_bytes: u64,
    pub(crate) timings: Timings,
    pub(crate) tally: Tally,
    open_deal: Vec<crate::runner::GameRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// Wall-clock time spent playing, summed over resumptions and shards.
    pub(crate) seconds: f64,
    pub(crate) threads: usize,
    pub(crate) thinking: Vec<Thinking>,
}

impl Manifest {
    /// A run that has played nothing yet.
    pub(crate) fn new(plan: Plan) -> Manifest {
        let Progress { tally, open_deal, thinking } = Progress::new(Tally::new(&plan.schedule()));
        let mut manifest = Manifest {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            status: RunStatus::Running,
            plan,
            games_planned: 0,
            games_done: 0,
            games_csv_bytes: 0,
            timings: Timings { thinking, ..Timings::default() },
            tally,
            open_deal,
        };
        manifest.set_deals(manifest.plan.deals);
        manifest
    }

    /// Sets the deals of the whole run.
    pub(crate) fn set_deals(&mut self, deals: u64) {
        let schedule = self.plan.schedule();
        self.plan.deals = deals;
        self.games_planned = schedule.shard.share_of(deals) * schedule.games_per_deal() as u64;
    }

    pub(crate) fn progress(&self) -> Progress {
        let (tally, open_deal) = (self.tally.clone(), self.open_deal.clone());
        Progress { tally, open_deal, thinking: self.timings.thinking.clone() }
    }

    pub(crate) fn set_progress(&mut self, progress: Progress) {
        self.games_done = progress.tally.games();
        Progress {
            tally: self.tally,
            open_deal: self.open_deal,
            thinking: self.timings.thinking,
        } = progress;
    }
}
