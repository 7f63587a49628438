//! `run.json`: a run's plan and how far it has come.

use std::path::Path;
use std::time::SystemTime;

use serde::ser::Error as _;
use serde::{Deserialize, Serialize, Serializer};

use super::checksum::Checksums;
use super::faults::Faults;
use super::folder::MANIFEST;
use super::games_reader::GamesReader;
use super::plan::{Record, RunPlan};
use crate::error::{Error, Result};
use crate::runner::{GameRecord, OpenDeal, Progress, Streaks, Tally, Thinking};
use crate::stats::Decision;
use crate::text::read_file;

const FORMAT: u64 = 3;
/// The size limit of `run.json`. Only format 1, which listed the open deal's games, can be large.
const MAX_BYTES: u64 = 2 << 30;
const VERSION: &str = env!("CARGO_PKG_VERSION");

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
    pub(crate) plan: RunPlan,
    pub(crate) games_planned: u64,
    pub(crate) games_done: u64,
    /// The length of `games.csv` that the tally accounts for. A kill may leave more.
    pub(crate) games_csv_bytes: u64,
    /// There are none before `games.csv` is begun, and none in format 1.
    #[serde(default, serialize_with = "on_one_line")]
    pub(super) games_csv_checksums: Option<Checksums>,
    pub(crate) timings: Timings,
    #[serde(serialize_with = "on_one_line")]
    pub(crate) tally: Tally,
    #[serde(rename = "open_deal_tally", default, serialize_with = "on_one_line")]
    open_deal: Option<OpenDeal>,
    /// The open deal as format 1 kept it. Its games are added when the run goes on.
    #[serde(rename = "open_deal", default, skip_serializing)]
    listed_games: Vec<GameRecord>,
    #[serde(serialize_with = "on_one_line")]
    forfeits_in_a_row: Streaks,
    /// The log-likelihood ratio of a comparison after evenly spaced numbers of deals.
    #[serde(serialize_with = "on_one_line")]
    pub(crate) llr_path: Vec<(u64, f64)>,
    #[serde(default, skip_serializing_if = "Faults::is_empty", serialize_with = "on_one_line")]
    pub(crate) faults: Faults,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timings {
    /// Wall-clock time spent playing, summed over resumptions and shards.
    pub(crate) seconds: f64,
    pub(crate) threads: usize,
    pub(crate) thinking: Vec<Thinking>,
}

/// The only part of `run.json` that every format is sure to have.
#[derive(Deserialize)]
struct Head {
    format: u64,
}

/// Format 3 only adds to format 2, so a run that needs none of that stays open to earlier releases.
fn format_of(plan: &RunPlan) -> u64 {
    if plan.adjust_luck || plan.rounds { 3 } else { 2 }
}

fn is_newer(text: &str) -> bool {
    serde_json::from_str(text).is_ok_and(|head: Head| head.format > FORMAT)
}

fn on_one_line<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(S::Error::custom)?.serialize(serializer)
}

impl Manifest {
    /// A run that has played nothing yet.
    pub(crate) fn new(plan: RunPlan) -> Manifest {
        let Progress { tally, open_deal, forfeits_in_a_row, thinking } =
            Progress::new(plan.empty_tally());
        let mut manifest = Manifest {
            format: format_of(&plan),
            version: VERSION.to_owned(),
            status: RunStatus::Running,
            plan,
            games_planned: 0,
            games_done: 0,
            games_csv_bytes: 0,
            games_csv_checksums: None,
            timings: Timings { thinking, ..Timings::default() },
            tally,
            open_deal,
            listed_games: Vec::new(),
            forfeits_in_a_row,
            llr_path: Vec::new(),
            faults: Faults::default(),
        };
        manifest.set_deals(manifest.plan.deals);
        manifest
    }

    /// Whether `folder` holds a run, in any state.
    pub(crate) fn exists_in(folder: &Path) -> bool {
        folder.join(MANIFEST).exists()
    }

    /// When the run in `folder` was last saved.
    pub(crate) fn saved_at(folder: &Path) -> Option<SystemTime> {
        folder.join(MANIFEST).metadata().and_then(|file| file.modified()).ok()
    }

    pub(crate) fn load(folder: &Path) -> Result<Manifest> {
        if folder.is_file() {
            let file = folder.display();
            return Err(Error::failed(format!("{file} is a file; name the run's folder")));
        }
        let path = folder.join(MANIFEST);
        if !path.exists() {
            let error = Error::failed(format!("{} is missing", path.display()));
            return Err(error.suggest("name a folder that --out wrote"));
        }
        let text = read_file(&path, MAX_BYTES)?;
        Manifest::parse(&text).map_err(|fault| {
            let error = Error::failed(format!("{} {fault}", path.display()));
            let remedy = "put back a copy of it, or give the run's command again with --force";
            if is_newer(&text) { error } else { error.suggest(remedy) }
        })
    }

    /// Whether the manifest is missing or damaged, rather than too new or out of reach.
    pub(crate) fn is_lost_from(folder: &Path) -> bool {
        let is_damaged = |text: String| !is_newer(&text) && Manifest::parse(&text).is_err();
        let path = folder.join(MANIFEST);
        path.try_exists().is_ok_and(|exists| !exists)
            || read_file(&path, MAX_BYTES).is_ok_and(is_damaged)
    }

    pub(crate) fn parse(text: &str) -> Result<Manifest, String> {
        let unreadable = |cause: serde_json::Error| {
            format!("is {}: {cause}", if cause.is_eof() { "cut short" } else { "damaged" })
        };
        match serde_json::from_str::<Head>(text).map_err(unreadable)?.format {
            1..=FORMAT => {}
            0 => return Err("is damaged: there is no format 0".to_owned()),
            newer => {
                return Err(format!(
                    "has format {newer}, newer than the {FORMAT} that this program reads; upgrade parlour"
                ));
            }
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
        let has_pairs = self.plan.tournament().is_some();
        let is_sound = self.plan.deals <= RunPlan::MAX_GAMES.div_ceil(per_deal)
            && self.games_planned == share * per_deal
            && self.tally.deals <= share
            && self.games_done == self.tally.deals * per_deal
            && (self.status != RunStatus::Finished
                || self.tally.deals == share
                || self.is_decided())
            && self.tally.fits(&schedule, has_pairs)
            && self.tally.adjusted.len() == schedule.players * usize::from(self.plan.adjust_luck)
            && [self.timings.thinking.len(), self.forfeits_in_a_row.0.len()]
                == [schedule.players; 2]
            && self.games_csv_checksums.as_ref().is_none_or(|it| it.fit(self.tally.deals))
            && self.open_deal.as_ref().is_none_or(|it| it.fits(&schedule, has_pairs))
            && self.games_played() + (self.listed_games.len() as u64) < self.games_done + per_deal
            && self.listed_games.iter().all(|record| record.outcome.fits(schedule.seats));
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

    /// The games played, with those of the open deal.
    pub(crate) fn games_played(&self) -> u64 {
        self.games_done + self.open_deal.as_ref().map_or(0, OpenDeal::games)
    }

    /// Whether any row of `games.csv` is accounted for.
    pub(crate) fn has_rows(&self) -> bool {
        self.plan.record != Record::None && self.games_played() > 0
    }

    pub(crate) fn games_reader(&self, folder: &Path) -> Result<GamesReader<'_>> {
        GamesReader::open(folder, &self.plan, self.plan.schedule(), self.games_done)
    }

    pub(crate) fn set_checksums(&mut self, checksums: Option<Checksums>) {
        self.games_csv_bytes = checksums.as_ref().map_or(0, |it| it.whole.bytes);
        self.games_csv_checksums = checksums;
    }

    pub(crate) fn is_of_format_1(&self) -> bool {
        self.format == 1
    }

    /// Whether this release wrote the run's files.
    pub(super) fn is_ours(&self) -> bool {
        self.version == VERSION
    }

    /// Updates the format and version to this release's, and returns the games of a format 1 open
    /// deal, which the caller must add.
    pub(super) fn upgrade(&mut self) -> Vec<GameRecord> {
        (self.format, self.version) = (format_of(&self.plan), VERSION.to_owned());
        std::mem::take(&mut self.listed_games)
    }

    pub(super) fn drop_open_deal(&mut self) {
        self.open_deal = None;
        self.forfeits_in_a_row = Streaks::new(self.plan.players.len());
        self.games_csv_checksums.iter_mut().for_each(|it| it.open = it.whole);
    }

    /// Goes back to `counted`, which was counted from the run's first whole deals.
    pub(super) fn wind_back(&mut self, mut counted: Progress, checksums: Checksums) {
        let schedule = self.plan.schedule();
        let next = schedule.fixture(counted.games_played(&schedule));
        if !schedule.is_sampled(next.deal) {
            counted.tally.keep_sample_of(&self.tally);
        } else if self.plan.record != Record::Moves {
            // The sample of repeats needs moves, which these rows lack. Few are lost by restarting.
            *self = Manifest::new(self.plan.clone());
            return;
        }
        counted.tally.keep_faults_of(&self.tally, next.game);
        counted.thinking.clone_from(&self.timings.thinking);
        self.llr_path.retain(|&(deals, _)| deals <= counted.tally.deals);
        self.listed_games.clear();
        self.set_progress(counted);
        self.set_checksums(Some(checksums));
    }

    /// This run under `plan`, which has fewer players. Its games are kept only if they have been
    /// `counted` again without those players.
    pub(crate) fn narrowed(
        &self,
        plan: RunPlan,
        counted: Option<(Progress, Checksums)>,
    ) -> Manifest {
        let is_left = self.plan.players_left_in(&plan);
        let mut narrowed = Manifest::new(plan);
        if let Some((mut progress, checksums)) = counted {
            if self.plan.record != Record::Moves {
                progress.tally.keep_sample_of(&self.tally);
            }
            let streaks = self.forfeits_in_a_row.0.iter().zip(&is_left);
            progress.forfeits_in_a_row.0 =
                streaks.filter_map(|(&it, left)| left.then_some(it)).collect();
            narrowed.set_progress(progress);
            narrowed.set_checksums(Some(checksums));
        }
        narrowed.faults.clone_from(&self.faults);
        narrowed.add_timings(&self.plan, &self.timings);
        narrowed
    }

    /// Adds the time spent under `plan`, which has all of this run's players.
    pub(super) fn add_timings(&mut self, plan: &RunPlan, timings: &Timings) {
        self.timings.seconds += timings.seconds;
        self.timings.threads = self.timings.threads.max(timings.threads);
        for (player, more) in plan.players.iter().zip(&timings.thinking) {
            if let Some(index) = self.plan.position_of(&player.label) {
                self.timings.thinking[index].add(more);
            }
        }
    }

    /// The log-likelihood ratio that `tally` gives, if this run is a comparison.
    pub(crate) fn llr(&self, tally: &Tally) -> Option<f64> {
        self.plan.llr(tally)
    }

    pub(crate) fn decision(&self) -> Option<Decision> {
        Some(self.plan.test()?.decision(self.llr(&self.tally)?))
    }

    pub(crate) fn has_broken_player(&self) -> bool {
        self.forfeits_in_a_row.show_a_broken_player()
    }

    /// Whether this is a comparison that needs no more games.
    pub(crate) fn is_decided(&self) -> bool {
        self.decision().is_some_and(|decision| decision != Decision::Undecided)
    }
}
