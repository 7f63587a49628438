//! What a run was, in sentences.

use crate::store::{Disqualified, RunStatus, Summary};
use crate::text::{counted, grouped};

/// The game, the size of the run and its seed.
pub(crate) fn headline(summary: &Summary) -> String {
    let (seed, turns) = (summary.seed(), summary.mean_turns());
    format!("{}, seed {seed}, {turns:.2} turns a game", extent(summary))
}

/// The same for readers who must not learn the seed.
pub(super) fn extent(summary: &Summary) -> String {
    let manifest = &summary.manifest;
    let mut games = counted(summary.games(), "game");
    if manifest.status != RunStatus::Finished {
        games = format!("UNFINISHED RUN, {games} of {}", grouped(manifest.games_planned));
    }
    let shard = manifest.plan.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    format!("{}: {games}{shard}", manifest.plan.game.spec)
}

/// A line for each. `run.json` has the rest of a long reason.
pub(crate) fn disqualifications(summary: &Summary) -> Vec<String> {
    let plan = &summary.manifest.plan;
    let line = |entrant @ Disqualified { player, .. }: &Disqualified| {
        let was_anchor = plan.tournament().is_some_and(|it| it.anchor.as_ref() == Some(player));
        let aside =
            if was_anchor { " (It was the anchor, so the ratings have a mean of 0.)" } else { "" };
        format!("{player} {}{aside}", entrant.brief_reason())
    };
    plan.disqualified().iter().map(line).collect()
}

/// Where to find the openings that a table of at most `shown` has no room for.
pub(super) fn openings_left_out(summary: &Summary, shown: usize) -> Option<String> {
    let more = summary.manifest.tally.openings.len().checked_sub(shown).filter(|&it| it > 0)?;
    Some(format!("The run's openings.csv and its JSON have {} more.", grouped(more as u64)))
}
