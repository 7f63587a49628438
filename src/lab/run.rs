//! Plays a run to its end, and keeps its folder up to date on the way.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::runner::{Arena, Assignment, Crew, Deal, Finish, Progress, Schedule, Sink, Tally, fold};
use crate::store::{Manifest, Record, RunFolder, RunStatus, Summary};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// Hears how a run is going. `()` hears nothing.
pub(crate) trait Monitor: Sync {
    /// Something that the user would want to know.
    fn note(&self, _text: &str) {}

    /// `done` of `total` games are played, and `status` says more.
    fn progress(&self, _done: u64, _total: u64, _status: &str) {}
}

impl Monitor for () {}

pub(crate) struct Run {
    pub(crate) arena: Box<dyn Arena>,
    pub(crate) manifest: Manifest,
    pub(crate) folder: Option<RunFolder>,
}

impl Run {
    /// Plays the games that remain. However that ends, the manifest has the results so far.
    pub(crate) fn play(&mut self, crew: &Crew, monitor: &dyn Monitor) -> Result<()> {
        match self.attempt(crew, monitor) {
            Finish::Complete => Ok(()),
            Finish::Interrupted => Err(Error::interrupted("interrupted")),
            Finish::Failed(error) => Err(error),
            Finish::Broken { player, reason } => {
                let label = &self.manifest.plan.players[player].label;
                Err(Error::failed(format!("{label} {reason}")))
            }
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary::new(&self.manifest)
    }

    fn attempt(&mut self, crew: &Crew, monitor: &dyn Monitor) -> Finish {
        let Run { arena, manifest, folder } = self;
        manifest.status = RunStatus::Running;
        manifest.timings.threads = crew.threads();
        if let Some(Err(error)) = folder.as_mut().map(|folder| folder.start(manifest)) {
            return Finish::Failed(error);
        }
        let schedule = manifest.plan.schedule();
        let assignment = Assignment {
            arena: arena.as_ref(),
            schedule: &schedule,
            seed: manifest.plan.seed,
            deals: manifest.plan.deals,
            records_moves: manifest.plan.record == Record::Moves,
        };
        let mut progress = manifest.progress();
        let folder = folder.as_mut();
        let mut keeper =
            Keeper { schedule: &schedule, manifest, folder, monitor, saved_at: Instant::now() };
        let finish = fold(assignment, crew, &mut progress, &mut keeper);
        keeper.close(progress, finish)
    }
}

/// Passes deals to the run folder, and saves a checkpoint now and then.
struct Keeper<'a> {
    schedule: &'a Schedule,
    manifest: &'a mut Manifest,
    folder: Option<&'a mut RunFolder>,
    monitor: &'a dyn Monitor,
    saved_at: Instant,
}

impl Keeper<'_> {
    fn update_manifest(&mut self, progress: Progress) {
        let since = std::mem::replace(&mut self.saved_at, Instant::now());
        self.manifest.timings.seconds += (self.saved_at - since).as_secs_f64();
        self.manifest.set_progress(progress);
    }

    fn close(mut self, progress: Progress, finish: Finish) -> Finish {
        self.update_manifest(progress);
        self.manifest.status = match finish {
            Finish::Complete => RunStatus::Finished,
            Finish::Interrupted => RunStatus::Interrupted,
            Finish::Broken { .. } | Finish::Failed(_) => RunStatus::Failed,
        };
        let Some(folder) = self.folder else { return finish };
        let saved = match &finish {
            Finish::Failed(error) => Err(error.clone()),
            _ => folder.finish(self.manifest),
        };
        saved.map(|()| finish).unwrap_or_else(|error| {
            folder.roll_back();
            self.manifest.status = RunStatus::Failed;
            Finish::Failed(error)
        })
    }
}

impl Sink for Keeper<'_> {
    #[inline]
    fn deal(&mut self, deal: Deal<'_>, _tally: &Tally) -> Result<ControlFlow<()>> {
        if let Some(folder) = &mut self.folder {
            folder.write_deal(deal)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self, progress: &Progress) -> Result<()> {
        self.monitor.progress(
            progress.games_played(self.schedule),
            self.manifest.games_planned,
            "",
        );
        if self.saved_at.elapsed() < CHECKPOINT_INTERVAL {
            return Ok(());
        }
        self.update_manifest(progress.clone());
        self.folder.as_mut().map_or(Ok(()), |folder| folder.checkpoint(self.manifest))
    }
}
