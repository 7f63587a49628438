//! What a run was, and what to beware of in it, in sentences.

use itertools::Itertools;

use crate::registry::Registry;
use crate::runner::Repeats;
use crate::store::{Disqualified, RunStatus, Summary};
use crate::text::{counted, grouped};

/// The game, the size of the run and its seed.
pub(crate) fn headline(summary: &Summary) -> String {
    let manifest = &summary.manifest;
    let mut games = counted(summary.games(), "game");
    if manifest.status != RunStatus::Finished {
        games = format!("UNFINISHED RUN, {games} of {}", grouped(manifest.games_planned));
    }
    let shard = manifest.plan.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let (spec, seed, turns) = (&manifest.plan.game.spec, summary.seed(), summary.mean_turns());
    format!("{spec}: {games}{shard}, seed {seed}, {turns:.2} turns a game")
}

/// A line for each. `run.json` has the rest of a long reason.
pub(crate) fn disqualifications(summary: &Summary) -> Vec<String> {
    let plan = &summary.manifest.plan;
    let line = |Disqualified { player, reason, .. }: &Disqualified| {
        let was_anchor = plan.tournament().is_some_and(|it| it.anchor.as_ref() == Some(player));
        let aside =
            if was_anchor { " (It was the anchor, so the ratings have a mean of 0.)" } else { "" };
        format!("Disqualified: {player} {}{aside}", reason.lines().next().unwrap_or_default())
    };
    plan.disqualified().iter().map(line).collect()
}

/// What would mislead a reader who saw only the figures, each with its remedy.
pub(crate) fn warnings(summary: &Summary, registry: &Registry) -> Vec<String> {
    let (plan, tally) = (&summary.manifest.plan, &summary.manifest.tally);
    let kind = registry.find(&plan.game.name).ok();
    let mut warnings = plan.caveats.clone();
    if 2 * tally.unfinished > summary.games() {
        let advice = kind.and_then(|kind| kind.unfinished_advice(&plan.game).ok());
        warnings.push(format!(
            "{} of {} were unfinished, and count as a half in scores and Elo: {}",
            grouped(tally.unfinished),
            counted(summary.games(), "game"),
            advice.as_deref().unwrap_or("a limit of the game stopped them")
        ));
    }
    if let repeats @ Repeats { sampled, different, .. } = tally.repeats()
        && are_mostly_repeats(repeats)
    {
        let remedy = match kind.and_then(|kind| kind.variety()) {
            Some(variety) => {
                format!("vary the deals, as with {}:{}", plan.game.name, variety.option)
            }
            None => "vary the deals, or give the players some randomness".to_owned(),
        };
        warnings.push(format!(
            "most games are the same game over again: the first {} hold only {} different. \
             Steady players repeat themselves from one start, so {remedy}",
            grouped(sampled),
            grouped(different)
        ));
    }
    for (player, tally) in summary.players().iter().zip(&tally.players) {
        if let Some((game, fault)) = &tally.first_fault {
            let reasons = tally.forfeits.iter().map(|(reason, n)| format!("{n} {}", reason.name()));
            warnings.push(format!(
                "{} forfeited {} ({}). The first was game {game}{}{fault}",
                player.label,
                counted(player.forfeits, "game"),
                reasons.format(", "),
                if fault.is_empty() { "" } else { ": " }
            ));
        }
    }
    warnings
}

pub(super) fn are_mostly_repeats(repeats: Repeats) -> bool {
    2 * repeats.unique < repeats.sampled
}
