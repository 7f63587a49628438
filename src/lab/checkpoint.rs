//! Keeps a run's manifest and folder up to date while it is played.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::runner::{Finish, Fixture, Fold, GameRecord, Progress, Rows, Sink, Tally};
use crate::stats::Decision;
use crate::store::{Checksums, Faults, GamesWriter, Manifest, RunFolder, RunPlan, RunStatus};

/// The time between checkpoints grows to this. It starts shorter, so that a run that is often
/// killed still makes progress.
const INTERVAL: Duration = Duration::from_secs(1);
const MOST_PATH_POINTS: usize = 400;

/// Writes a run's rows, and ends a comparison that is decided.
pub(super) struct RunSink<'a> {
    pub(super) plan: &'a RunPlan,
    pub(super) writer: Option<GamesWriter>,
    /// The log-likelihood ratio after evenly spaced numbers of deals.
    pub(super) llr_path: Vec<(u64, f64)>,
    pub(super) faults: Faults,
}

/// A run between two batches.
pub(super) struct Snapshot {
    progress: Progress,
    checksums: Result<Option<Checksums>>,
    llr_path: Vec<(u64, f64)>,
    faults: Faults,
}

impl RunSink<'_> {
    pub(super) fn snapshot(&self, progress: &Progress) -> Snapshot {
        let checksums = self.writer.as_ref().map(GamesWriter::checksums).transpose();
        let (llr_path, faults) = (self.llr_path.clone(), self.faults.clone());
        Snapshot { progress: progress.clone(), checksums, llr_path, faults }
    }

    /// Adds a point to the path. When it grows long, every other point is dropped.
    fn trace(&mut self, deals: u64, llr: f64) {
        let spacing = self.llr_path.first().map_or(1, |&(first, _)| first.max(1));
        if deals.is_multiple_of(spacing) {
            self.llr_path.push((deals, llr));
        }
        if self.llr_path.len() >= MOST_PATH_POINTS {
            self.llr_path.retain(|(deals, _)| deals.is_multiple_of(spacing.saturating_mul(2)));
        }
    }
}

impl Sink for RunSink<'_> {
    fn sees_each_game(&self) -> bool {
        self.plan.test().is_some()
    }

    fn forfeit(&mut self, fixture: Fixture<'_>, record: &GameRecord) {
        self.faults.note(self.plan, fixture, record);
    }

    fn deal(&mut self, tally: &Tally) -> ControlFlow<()> {
        if let Some((test, llr)) = self.plan.test().zip(self.plan.llr(tally)) {
            self.trace(tally.deals, llr);
            if test.decision(llr) != Decision::Undecided {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    fn write(&mut self, rows: &Rows) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.write(rows))
    }
}

pub(super) struct Checkpoints<'a> {
    manifest: &'a mut Manifest,
    folder: Option<&'a mut RunFolder>,
    saved_at: Instant,
    interval: Duration,
}

impl<'a> Checkpoints<'a> {
    pub(super) fn new(manifest: &'a mut Manifest, folder: Option<&'a mut RunFolder>) -> Self {
        if folder.is_some() {
            manifest.plan.update_dependencies();
        }
        Checkpoints { manifest, folder, saved_at: Instant::now(), interval: Duration::ZERO }
    }

    pub(super) fn games_planned(&self) -> u64 {
        self.manifest.games_planned
    }

    /// Saves the run, if that is due.
    pub(super) fn tick(&mut self, fold: &Fold<'_, RunSink<'_>>) -> Result<()> {
        let Some(folder) = &mut self.folder else { return Ok(()) };
        if self.saved_at.elapsed() < self.interval {
            return folder.write_behind();
        }
        self.interval = INTERVAL.min(self.interval + INTERVAL / 20);
        self.update(fold.inspect(|progress, sink| sink.snapshot(progress)))?;
        self.folder.as_mut().map_or(Ok(()), |folder| folder.checkpoint(self.manifest))
    }

    /// Saves the run as it ended, or goes back to the last checkpoint if it cannot be saved.
    pub(super) fn close(mut self, last: Snapshot, finish: Finish) -> Finish {
        let updated = self.update(last);
        self.manifest.status = match finish {
            Finish::Complete => RunStatus::Finished,
            Finish::Interrupted => RunStatus::Interrupted,
            Finish::Broken { .. } | Finish::Failed(_) => RunStatus::Failed,
        };
        let Some(folder) = self.folder else { return finish };
        let Err(error) = updated.and_then(|()| folder.finish(self.manifest)) else { return finish };
        folder.roll_back();
        self.manifest.status = RunStatus::Failed;
        if matches!(finish, Finish::Failed(_)) { finish } else { Finish::Failed(error) }
    }

    fn update(
        &mut self,
        Snapshot { progress, checksums, llr_path, faults }: Snapshot,
    ) -> Result<()> {
        let since = std::mem::replace(&mut self.saved_at, Instant::now());
        self.manifest.timings.seconds += (self.saved_at - since).as_secs_f64();
        self.manifest.set_progress(progress);
        if self.folder.is_some() {
            self.manifest.plan.update_dependencies();
        }
        (self.manifest.llr_path, self.manifest.faults) = (llr_path, faults);
        checksums.map(|checksums| self.manifest.set_checksums(checksums))
    }
}
