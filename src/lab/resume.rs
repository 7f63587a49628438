//! Picks a run up from its folder.

use std::path::Path;

use super::context::Context;
use super::midway::MidwayFailures;
use super::observer::Observer;
use super::reassembly::{load_context, reassemble};
use super::request::deals_for;
use super::reuse::Earlier;
use super::run::Run;
use crate::error::{Error, Result};
use crate::registry::LoadContext;
use crate::store::{Manifest, RunFolder, RunStatus, Summary, check_rows, check_sheets};
use crate::text::grouped;

impl Run {
    /// The run in `folder`, ready to [`play`](Run::play) on: what `parlour resume` does. `games`
    /// raises its total for each pairing. Damaged rows are set aside, to be played again.
    ///
    /// # Errors
    /// If the folder holds no run or is in use, or if a player has changed since.
    pub fn resume(
        folder: impl AsRef<Path>,
        games: Option<u64>,
        context: &Context<'_>,
    ) -> Result<Run> {
        let (path, Context { registry, cancel, observer, .. }) = (folder.as_ref(), context);
        let executor = context.executor()?;
        // Load once before locking, so that no lock file is left in a folder that holds no run.
        // Load again under the lock, since another process may have written in between.
        Manifest::load(path)?;
        let folder = RunFolder::lock(path, cancel)?;
        let mut manifest = Manifest::load(path)?;
        let within = |error: Error| error.within(format!("cannot resume {}", path.display()));
        if context.is_sealed && !manifest.plan.sealed {
            return Err(within(Error::usage("its bots were not sealed; start a new run")));
        }
        let logs = Some(RunFolder::logs_in(path));
        let loading = LoadContext { logs, cancel: cancel.clone(), ..load_context(&manifest.plan)? };
        let contest = reassemble(&manifest.plan, &manifest.plan.players, &loading, registry)
            .map_err(within)?;
        manifest.plan.absorb_dependencies(&contest.players);
        if let Some(saved) = Manifest::saved_at(path) {
            contest.players.iter().for_each(|player| player.dependencies.resume_from(saved));
        }
        let planned = manifest.plan.deals;
        games.map_or(Ok(()), |games| extend(&mut manifest, games, *observer))?;
        if manifest.status == RunStatus::Finished && manifest.plan.deals == planned {
            let faults = check_sheets(path, &Summary::new(&manifest));
            faults.iter().for_each(|fault| observer.alert(&format!("{fault}. It is made again")));
            // The repair below tells what is wrong with games.csv.
            if faults.is_empty() && check_rows(path, &manifest, cancel).is_ok() {
                observer.note("this run is already finished; --games N would extend it");
                return Ok(Run::new(contest, manifest, Some(folder)));
            }
        }
        if manifest.is_of_format_1() && contest.rules.deals_openings() {
            // Format 1 runs never tested joining midway. The opening must stay now, so only warn.
            let (plan, game) = (&mut manifest.plan, registry.find(&contest.game.name)?);
            let failures = MidwayFailures::among(
                &plan.players,
                (game, &plan.game.spec),
                &loading,
                executor,
                *observer,
            )?;
            plan.caveats.extend(failures.caveats());
        }
        folder.repair(&mut manifest, cancel)?.inspect(|told| observer.alert(told));
        manifest.status = RunStatus::Running;
        let earlier = Earlier::reopen(&manifest.plan, &contest.players, context)?;
        Ok(Run::new(contest, manifest, Some(folder)).reusing(earlier))
    }
}

fn extend(manifest: &mut Manifest, games: u64, observer: &dyn Observer) -> Result<()> {
    let (deals, planned) = (deals_for(games, &manifest.plan, observer)?, manifest.plan.deals);
    if deals < planned {
        let planned = grouped(manifest.plan.games_per_pairing());
        let reason = format!("a run can only grow, and this one has {planned} games");
        return Err(Error::usage(reason).suggest("give --games more than that"));
    }
    if deals > planned && manifest.is_decided() {
        return Err(Error::usage("this comparison has its verdict")
            .suggest("for a closer figure, use simulate"));
    }
    manifest.set_deals(deals);
    Ok(())
}
