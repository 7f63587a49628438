//! `run.json`: a run's plan and how far it has come.

use std::path::Path;

use serde::ser::Error as _;
use serde::{Deserialize, Serialize, Serializer};

use super::folder::MANIFEST;
use super::plan::{Plan, Record};
use crate::error::{Error, Result};
use crate::runner::{GameRecord, Progress, Streaks, Tally, Thinking};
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
    #[serde(serialize_with = "on_one_line")]
    forfeits_in_a_row: Streaks,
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
        let Progress { tally, open_deal, forfeits_in_a_row, thinking } =
            Progress::new(plan.empty_tally());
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
            forfeits_in_a_row,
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
        if folder.is_file() {
            let file = folder.display();
            return Err(Error::failed(format!("{file} is a file; name the run's folder")));
        }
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
            && [self.timings.thinking.len(), self.forfeits_in_a_row.0.len()]
                == [schedule.players; 2]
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
        Progress {
            tally: self.tally.clone(),
            open_deal: self.open_deal.clone(),
            forfeits_in_a_row: self.forfeits_in_a_row.clone(),
            thinking: self.timings.thinking.clone(),
        }
    }

    pub(crate) fn set_progress(&mut self, progress: Progress) {
        self.games_done = progress.tally.games();
        Progress {
            tally: self.tally,
            open_deal: self.open_deal,
            forfeits_in_a_row: self.forfeits_in_a_row,
            thinking: self.timings.thinking,
        } = progress;
    }

    /// Goes back to `counted`, which was counted from the run's first rows.
    pub(super) fn wind_back(&mut self, mut counted: Progress) {
        let schedule = self.plan.schedule();
        let next = schedule.fixture(counted.games_played(&schedule));
        if !schedule.is_sampled(next.deal) {
            counted.tally.keep_sample_of(&self.tally);
        } else if self.plan.record != Record::Moves {
            // The first deals are compared for repeats, which takes their moves. They are few.
            *self = Manifest::new(self.plan.clone());
            return;
        }
        counted.tally.keep_faults_of(&self.tally, next.game);
        counted.thinking.clone_from(&self.timings.thinking);
        self.llr_path.retain(|&(deals, _)| deals <= counted.tally.deals);
        self.set_progress(counted);
    }

    /// This run under `plan`, which has fewer players. Its whole deals are kept only if they have
    /// been `counted` again without those players.
    pub(crate) fn narrowed(&self, plan: Plan, counted: Option<Progress>) -> Manifest {
        let is_left = self.plan.players_left_in(&plan);
        let mut narrowed = Manifest::new(plan);
        let mut progress = counted.unwrap_or_else(|| narrowed.progress());
        if progress.tally.deals == self.tally.deals {
            progress.tally.keep_sample_of(&self.tally);
            progress.open_deal.clone_from(&self.open_deal);
            self.plan.schedule().keep_games_among(&is_left, &mut progress.open_deal);
            progress.open_deal.truncate(narrowed.plan.schedule().games_per_deal() - 1);
            let streaks = self.forfeits_in_a_row.0.iter().zip(&is_left);
            progress.forfeits_in_a_row.0 =
                streaks.filter_map(|(&it, left)| left.then_some(it)).collect();
        }
        narrowed.set_progress(progress);
        narrowed.add_timings(self);
        narrowed
    }

    /// Adds the games of a finished shard of this run.
    pub(crate) fn absorb(&mut self, shard: &Manifest) {
        self.tally.merge(&shard.tally);
        self.games_done += shard.games_done;
    }

    /// Adds the time spent in `other`, which has all of this run's players.
    pub(super) fn add_timings(&mut self, other: &Manifest) {
        self.timings.seconds += other.timings.seconds;
        self.timings.threads = self.timings.threads.max(other.timings.threads);
        for (player, more) in other.plan.players.iter().zip(&other.timings.thinking) {
            if let Some(index) = self.plan.position_of(&player.label) {
                self.timings.thinking[index].add(more);
            }
        }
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

    pub(crate) fn has_broken_player(&self) -> bool {
        self.forfeits_in_a_row.show_a_broken_player()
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
