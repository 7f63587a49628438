//! Plays a run to its end, and keeps its folder up to date on the way.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::runner::{Arena, Assignment, Crew, Deal, Finish, Progress, Schedule, Sink, Tally, fold};
use crate::stats::Verdict;
use crate::store::{Manifest, Plan, Record, RunFolder, RunStatus, Summary};

/// Checkpoints start out closer than this, so that a run that is often killed still gets on.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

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

pub(crate) struct Run {
    pub(crate) arena: Box<dyn Arena>,
    pub(crate) manifest: Manifest,
    pub(crate) folder: Option<RunFolder>,
}

impl Run {
    /// Plays the games that remain. However that ends, the manifest has the results so far.
    pub(crate) fn play(&mut self, crew: &Crew, monitor: &dyn Monitor) -> Result<()> {
        // A player that has played before, and now cannot start, more likely lacks its surroundings.
        let is_resumed = self.manifest.games_done > 0;
        while self.manifest.status != RunStatus::Finished {
            match self.attempt(crew, monitor) {
                Finish::Broken { player, reason, gave_up }
                    if self.tolerates_broken_players() && !(gave_up && is_resumed) =>
                {
                    self.disqualify(player, reason, monitor)?;
                }
                finish => conclude(finish, &self.manifest.plan)?,
            }
        }
        Ok(())
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary::new(&self.manifest)
    }

    fn tolerates_broken_players(&self) -> bool {
        self.manifest.plan.tournament().is_some_and(|tournament| !tournament.strict)
    }

    /// Goes on without `player` and its games, so that its free wins count for nobody and the
    /// results are those of a tournament that it never entered.
    fn disqualify(&mut self, player: usize, reason: String, monitor: &dyn Monitor) -> Result<()> {
        let mut plan = self.manifest.plan.clone();
        let label = plan.players[player].label.clone();
        plan.disqualify(player, reason.clone());
        if plan.check_tables().is_err() {
            return Err(Error::failed(format!("{label} {reason}"))
                .advise("Too few players are left to play on."));
        }
        let (manifest, earlier) = match &self.folder {
            Some(folder) => folder.narrow(&self.manifest, plan)?,
            None => (self.manifest.narrowed(plan, None), None),
        };
        monitor.alert(&format!("{label} is disqualified: it {reason}"));
        if let Some(earlier) = earlier {
            monitor.note(&format!(
                "its games no longer count; the run as it was is in {}",
                earlier.display()
            ));
        }
        self.arena.remove_player(player);
        self.manifest = manifest;
        Ok(())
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
            deals: if manifest.is_decided() { 0 } else { manifest.plan.deals },
            records_moves: manifest.plan.record == Record::Moves,
        };
        let mut progress = manifest.progress();
        let folder = folder.as_mut();
        let mut keeper = Keeper {
            schedule: &schedule,
            manifest,
            folder,
            monitor,
            saved_at: Instant::now(),
            interval: Duration::ZERO,
        };
        let finish = fold(assignment, crew, &mut progress, &mut keeper);
        keeper.close(progress, finish)
    }
}

/// The error, if any, that a fold over the players of `plan` ended with.
pub(super) fn conclude(finish: Finish, plan: &Plan) -> Result<()> {
    finish.into_result(|player| &plan.players[player].label)
}

/// Passes deals to the run folder, saves a checkpoint now and then, and ends a decided test.
struct Keeper<'a> {
    schedule: &'a Schedule,
    manifest: &'a mut Manifest,
    folder: Option<&'a mut RunFolder>,
    monitor: &'a dyn Monitor,
    saved_at: Instant,
    interval: Duration,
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
    fn deal(&mut self, deal: Deal<'_>, tally: &Tally) -> Result<ControlFlow<()>> {
        if let Some(folder) = &mut self.folder {
            folder.write_deal(deal)?;
        }
        if let Some(&test) = self.manifest.plan.test()
            && let Some(llr) = self.manifest.llr(tally)
        {
            self.manifest.trace_llr(tally.deals, llr);
            if test.verdict(llr) != Verdict::Undecided {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self, progress: &Progress) -> Result<()> {
        let games = progress.games_played(self.schedule);
        match self.manifest.plan.test().zip(self.manifest.llr(&progress.tally)) {
            Some((test, llr)) => self.monitor.evidence(games, llr, test.bounds()),
            None => self.monitor.progress(games, self.manifest.games_planned, ""),
        }
        if self.saved_at.elapsed() < self.interval {
            return Ok(());
        }
        self.interval = CHECKPOINT_INTERVAL.min(self.interval + CHECKPOINT_INTERVAL / 20);
        self.update_manifest(progress.clone());
        self.folder.as_mut().map_or(Ok(()), |folder| folder.checkpoint(self.manifest))
    }
}
