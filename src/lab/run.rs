//! Plays a run to its end, and keeps its folder up to date on the way.

use super::checkpoint::{Checkpoints, RunSink};
use super::context::Context;
use super::observer::Observer;
use super::reuse::Earlier;
use super::rounds::write_rounds;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::registry::Contest;
use crate::runner::{Arena, Executor, Finish, PlayedBefore, RowEncoder, Rules, Workload, fold};
use crate::store::{GamesEncoder, Manifest, Record, Renumbering, RunFolder, RunStatus, Summary};

/// A run that has been [started](crate::RunBuilder::start) or [resumed](Run::resume). It holds the
/// lock on its folder until it is dropped.
pub struct Run {
    pub(super) arena: Box<dyn Arena>,
    rules: Box<dyn Rules>,
    pub(crate) manifest: Manifest,
    pub(crate) folder: Option<RunFolder>,
    /// Whether play has ended early, which sets the rows of a half-played deal aside.
    has_stopped: bool,
    earlier: Option<Earlier>,
}

impl Run {
    pub(super) fn new(contest: Contest, manifest: Manifest, folder: Option<RunFolder>) -> Run {
        let Contest { arena, rules, .. } = contest;
        Run { arena, rules, manifest, folder, has_stopped: false, earlier: None }
    }

    pub(super) fn reusing(self, earlier: Option<Earlier>) -> Run {
        Run { earlier, ..self }
    }

    /// Plays the games that remain. However that ends, the summary and the folder have the results
    /// so far.
    ///
    /// # Errors
    /// If it is cancelled, a player cannot play, or the folder cannot be written.
    pub fn play(&mut self, context: &Context<'_>) -> Result<()> {
        let (executor, observer) = (context.executor()?, context.observer);
        if let Some(folder) = self.folder.as_ref().filter(|_| self.has_stopped) {
            folder
                .repair(&mut self.manifest, &executor.interrupt)?
                .inspect(|told| observer.alert(told));
        }
        self.has_stopped = self.manifest.status != RunStatus::Finished;
        // On resuming, a player that cannot start is an error and is not disqualified: it has
        // played before, so the environment is the likely cause.
        let is_resumed = self.manifest.games_done > 0;
        while self.manifest.status != RunStatus::Finished {
            match self.attempt(executor, observer) {
                Finish::Broken { player, reason, gave_up }
                    if self.tolerates_broken_players() && !(gave_up && is_resumed) =>
                {
                    self.disqualify(player, reason, &executor.interrupt, observer)?;
                }
                finish => self.manifest.plan.conclude(finish)?,
            }
        }
        self.has_stopped = false;
        self.folder.iter().try_for_each(|it| write_rounds(it.path(), &self.manifest.plan, context))
    }

    /// The results so far.
    pub fn summary(&self) -> Summary {
        Summary::new(&self.manifest)
    }

    fn tolerates_broken_players(&self) -> bool {
        self.manifest.plan.tournament().is_some_and(|tournament| !tournament.strict)
    }

    /// Goes on without `player` and its games, so that its free wins count for nobody and the
    /// results are those of a tournament that it never entered.
    fn disqualify(
        &mut self,
        player: usize,
        reason: String,
        cancel: &Cancel,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut plan = self.manifest.plan.clone();
        let label = plan.players[player].label.clone();
        plan.disqualify(player, reason.clone());
        if plan.check_tables().is_err() {
            return Err(Error::failed(format!("{label} {reason}"))
                .elaborate("Too few players are left to play on."));
        }
        let (manifest, earlier) = match &self.folder {
            Some(folder) => folder.narrow(&mut self.manifest, plan, cancel)?,
            None => (self.manifest.narrowed(plan, None), None),
        };
        observer.alert(&format!("{label} is disqualified: it {reason}"));
        if let Some(earlier) = earlier {
            observer.note(&format!(
                "its games no longer count; the run as it was is in {}",
                earlier.display()
            ));
        }
        if let Some(path) = self.folder.as_ref().map(RunFolder::path) {
            let before = &self.manifest.plan;
            Renumbering::new(before, &manifest.plan, |_| true).carry_logs(
                before.entrants(),
                path,
                path,
            );
        }
        self.arena.remove_player(player);
        self.manifest = manifest;
        Ok(())
    }

    fn attempt(&mut self, executor: &Executor, observer: &dyn Observer) -> Finish {
        let Run { arena, rules, manifest, folder, earlier, .. } = self;
        manifest.status = RunStatus::Running;
        manifest.timings.threads = executor.threads();
        let writer = match folder.as_mut().map_or(Ok(None), |folder| folder.start(manifest)) {
            Ok(writer) => writer,
            Err(error) => return Finish::Failed(error),
        };

        let (plan, schedule) = (manifest.plan.clone(), manifest.plan.schedule());
        let earlier = earlier.as_ref().map(|it| it.games_for(&plan, manifest.games_played()));
        let earlier = match earlier.transpose() {
            Ok(earlier) => earlier,
            Err(error) => return Finish::Failed(error),
        };
        let workload = Workload {
            earlier: earlier.as_ref().map(|games| games as &dyn PlayedBefore),
            arena: arena.as_ref(),
            schedule: &schedule,
            seed: plan.seed,
            deals: if manifest.is_decided() { 0 } else { plan.deals },
            records_moves: plan.record == Record::Moves,
            luck_by: plan.adjust_luck.then_some(rules.as_ref()),
        };
        let encoder = writer.is_some().then(|| GamesEncoder::new(&plan));
        let encoder = encoder.as_ref().map(|encoder| encoder as &dyn RowEncoder);
        let mut progress = manifest.progress();
        let (llr_path, faults) = (manifest.llr_path.clone(), manifest.faults.clone());
        let mut sink = RunSink { plan: &plan, writer, llr_path, faults };
        let mut checkpoints = Checkpoints::new(manifest, folder.as_mut());
        let finish = fold(workload, executor, &mut progress, (&mut sink, encoder), |fold| {
            let (games, llr) =
                (fold.games(), fold.inspect(|progress, _| plan.llr(&progress.tally)));
            match plan.test().zip(llr) {
                Some((test, llr)) => observer.evidence(games, llr, test.bounds()),
                None => observer.progress(games, checkpoints.games_planned(), ""),
            }
            checkpoints.tick(fold)
        });
        checkpoints.close(sink.snapshot(&progress), finish)
    }
}
