//! Picks a run up from its folder.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::context::Context;
use super::midway::MidwayFailures;
use super::observer::Observer;
use super::request::deals_for;
use super::reuse::Earlier;
use super::run::Run;
use crate::error::{Error, Result};
use crate::players::external::Sandbox;
use crate::registry::{Contest, LoadContext, Named, PlayerInfo, Registry};
use crate::store::{
    Manifest, RunFolder, RunPlan, RunStatus, Summary, check_rows, check_sheets, player_difference,
};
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
        // Looked at first so that no lock is left in a stranger's folder, and read again under the
        // lock, since its writer may have gone on in between.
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
                return Ok(Run::new(contest.arena, manifest, Some(folder)));
            }
        }
        if manifest.is_of_format_1() && contest.rules.deals_openings() {
            // Its release did not try the agents, and its games cannot now start otherwise.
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
        Ok(Run::new(contest.arena, manifest, Some(folder)).reusing(earlier))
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

/// Where and how the players of `plan` were loaded.
pub(super) fn load_context(plan: &RunPlan) -> Result<LoadContext> {
    let here = std::env::current_dir().ok();
    Ok(LoadContext {
        // A folder that was moved to another machine looks for its players' files from here.
        folder: plan
            .directory
            .clone()
            .filter(|it| it.is_dir() && Some(it) != here.as_ref())
            .unwrap_or_default(),
        move_time: plan.move_time_ms.map(Duration::from_millis),
        sandbox: plan.sealed.then(Sandbox::new).transpose()?.map(Arc::new),
        revisions: plan.players.iter().map(|it| (it.label.clone(), it.revision)).collect(),
        ..LoadContext::default()
    })
}

/// The game of `plan` with some of its `players`, unless one of them has changed since.
pub(super) fn reassemble(
    plan: &RunPlan,
    players: &[PlayerInfo],
    context: &LoadContext,
    registry: &Registry,
) -> Result<Contest> {
    let named: Vec<Named> = players.iter().map(PlayerInfo::named).collect();
    let resolve = || {
        registry.find(&plan.game.name)?.contest(&plan.game.spec, plan.game.sides, &named, context)
    };
    let contest = resolve().map_err(Error::into_failure)?;
    let of_players =
        || contest.players.iter().zip(players).find_map(|(now, then)| player_difference(now, then));
    match plan.game_difference(&contest.game).or_else(of_players) {
        None => Ok(contest),
        Some(difference) => {
            Err(Error::failed(format!("{difference}; put it back as it was, or start a new run")))
        }
    }
}
