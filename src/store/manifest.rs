//! `run.json`: a run's plan and how far it has come.

use std::path::Path;

use serde::ser::Error as _;
use serde::{Deserialize, Serialize, Serializer};

use super::folder::MANIFEST;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::runner::{GameRecord, Progress, Tally, Thinking};
use crate::stats::Verdict;
use crate::text::read_file;

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 256 << 20;
const MOST_PATH_POINTS: usize = 400;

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
    format: u64,
    pub(crate) version: String,
    pub(crate) status: RunStatus,
    #[serde(flatten)]
    pub(crate) plan: Plan,
    pub(crate) games_planned: u64,
    pub(crate) games_done: u64,
    /// The length of `games.csv` that the tally accounts for. A kill may leave more.
    pub(crate) games_csv_bytes: u64,
    pub(crate) timings: Timings,
    #[serde(serialize_with = "on_one_line")]
    pub(crate) tally: Tally,
    #[serde(serialize_with = "on_one_line")]
    open_deal: Vec<GameRecord>,
    /// The log-likelihood ratio of a comparison after evenly spaced numbers of deals.
    #[serde(serialize_with = "on_one_line")]
    pub(crate) llr_path: Vec<(u64, f64)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// Wall-clock time spent playing, summed over resumptions and shards.
    pub(crate) seconds: f64,
    pub(crate) threads: usize,
    pub(crate) thinking: Vec<Thinking>,
}

fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(S::Error::custom)?.serialize(serializer)
}

impl Manifest {
    /// A run that has played nothing yet.
    pub(crate) fn new(plan: Plan) -> Manifest {
        let Progress { tally, open_deal, thinking } = Progress::new(plan.empty_tally());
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
            llr_path: Vec::new(),
        };
        manifest.set_deals(manifest.plan.deals);
        manifest
    }

    /// Whether `folder` holds a run, in any state.
    pub(crate) fn exists_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    pub(crate) fn load(folder: &Path) -> Result<Manifest> {
        let path = folder.join(MANIFEST);
        if !path.exists() {
            let path = path.display();
            return Err(Error::failed(format!(
                "{path} is missing; name a folder that --out wrote"
            )));
        }
        let text = read_file(&path, MAX_BYTES)?;
        Manifest::parse(&text).map_err(|fault| Error::failed(format!("{} {fault}", path.display())))
    }

    pub(crate) fn parse(text: &str) -> Result<Manifest, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        let unreadable = |cause: serde_json::Error| {
            format!("is {}: {cause}", if cause.is_eof() { "cut short" } else { "damaged" })
        };
        match serde_json::from_str::<Head>(text).map_err(unreadable)?.format {
            FORMAT => {}
            newer @ FORMAT.. => {
                return Err(format!(
                    "has format {newer}, newer than the {FORMAT} that this program reads; upgrade parlour"
                ));
            }
            other => return Err(format!("is damaged: there is no format {other}")),
        }
        let manifest: Manifest = serde_json::from_str(text).map_err(unreadable)?;
        manifest.check().map_err(|fault| format!("is damaged: {fault}"))?;
        Ok(manifest)
    }

    /// Everything downstream indexes and divides by these numbers.
    fn check(&self) -> Result<()> {
        self.plan.check_tables()?;
        self.plan.test().map_or(Ok(()), |test| test.check())?;
        let schedule = self.plan.schedule();
        let (per_deal, share) =
            (schedule.games_per_deal() as u64, schedule.shard.share_of(self.plan.deals));
        let is_sound = self.plan.deals <= Plan::MAX_GAMES.div_ceil(per_deal)
            && self.games_planned == share * per_deal
            && self.tally.deals <= share
            && self.games_done == self.tally.deals * per_deal
            && (self.status != RunStatus::Finished
                || self.tally.deals == share
                || self.is_decided())
            && self.tally.fits(&schedule, self.plan.tournament().is_some())
            && self.timings.thinking.len() == schedule.players
            && (self.open_deal.len() as u64) < per_deal
            && self.open_deal.iter().all(|record| record.outcome.fits(schedule.seats));
        if is_sound { Ok(()) } else { Err(Error::failed("its counts do not add up")) }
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

    /// Adds a finished shard of this run.
    pub(crate) fn absorb(&mut self, shard: &Manifest) {
        self.tally.merge(&shard.tally);
        self.games_done += shard.games_done;
        self.timings.seconds += shard.timings.seconds;
        self.timings.threads = self.timings.threads.max(shard.timings.threads);
        self.timings
            .thinking
            .iter_mut()
            .zip(&shard.timings.thinking)
            .for_each(|(sum, more)| sum.add(more));
    }

    /// The log-likelihood ratio that `tally` gives, if this run is a comparison.
    pub(crate) fn llr(&self, tally: &Tally) -> Option<f64> {
        let (test, scores) = (self.plan.test()?, &tally.players.first()?.half_points);
        let possible_scores: u32 =
            if self.plan.seats == crate::runner::Seats::Rotate { 5 } else { 3 };
        Some(test.llr((0..possible_scores).map(|score| scores.count(score.into()))))
    }

    pub(crate) fn verdict(&self) -> Option<Verdict> {
        Some(self.plan.test()?.verdict(self.llr(&self.tally)?))
    }

    /// Whether this is a comparison that needs no more games.
    pub(crate) fn is_decided(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict != Verdict::Undecided)
    }

    /// Adds a point to the path. When it grows long, every other point is dropped.
    pub(crate) fn trace_llr(&mut self, deals: u64, llr: f64) {
        let spacing = self.llr_path.first().map_or(1, |&(first, _)| first.max(1));
        if deals.is_multiple_of(spacing) {
            self.llr_path.push((deals, llr));
        }
        if self.llr_path.len() >= MOST_PATH_POINTS {
            self.llr_path.retain(|(deals, _)| deals.is_multiple_of(spacing.saturating_mul(2)));
        }
    }
}
