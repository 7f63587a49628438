//! The game and the players of a stored run, as they were.

use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::players::external::Sandbox;
use crate::registry::{Contest, LoadContext, Named, PlayerInfo, Registry};
use crate::store::{RunPlan, player_difference};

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
