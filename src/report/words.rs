//! What a run found, and what to beware of, in sentences.

use itertools::Itertools;

use super::figures::percent;
use crate::registry::Registry;
use crate::store::{PlayerSummary, RunStatus, Summary};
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

/// Who did best, and whether that could be chance.
pub(crate) fn verdict(summary: &Summary) -> String {
    let ranked = summary.players().iter().sorted_by(|a, b| b.score_rate.total_cmp(&a.score_rate));
    let ranked: Vec<&PlayerSummary> = ranked.collect();
    let (best, next) = (ranked[0], ranked[1]);
    if is_repetitive(summary) {
        return "Most of these games are repeats, so the intervals say little about strength."
            .to_owned();
    }
    if summary.unfinished() == summary.games() {
        return "No game was finished, so nobody won.".to_owned();
    }
    let is_clear = match ranked.len() {
        2 => best.scores.is_some_and(|scores| scores.rate().low > 0.5),
        _ => best.win_rate.low > next.win_rate.high,
    };
    if is_clear {
        let score = percent(best.score_rate);
        format!("{} did best, scoring {score}, and its lead is too large to be chance.", best.label)
    } else {
        format!("The gap between {} and {} could be chance.", best.label, next.label)
    }
}

/// What would mislead a reader who saw only the figures, each with its remedy.
pub(crate) fn warnings(summary: &Summary, registry: &Registry) -> Vec<String> {
    let (plan, tally) = (&summary.manifest.plan, &summary.manifest.tally);
    let kind = registry.find(&plan.game.name).ok();
    let mut warnings = Vec::new();
    if 2 * tally.unfinished > summary.games() {
        let advice = kind.and_then(|kind| kind.unfinished_advice(&plan.game).ok());
        warnings.push(format!(
            "{} of {} were unfinished, and count as a half in scores and Elo: {}",
            grouped(tally.unfinished),
            counted(summary.games(), "game"),
            advice.as_deref().unwrap_or("a limit of the game stopped them")
        ));
    }
    if is_repetitive(summary) {
        let remedy = match kind.and_then(|kind| kind.variety()) {
            Some(option) => format!("vary the deals, as with {}:{option}", plan.game.name),
            None => "vary the deals, or give the players some randomness".to_owned(),
        };
        warnings.push(format!(
            "most games are the same game over again: the first {} hold only {} different. \
             Steady players repeat themselves from one start, so {remedy}",
            grouped(tally.sampled_games),
            tally.fingerprints.len()
        ));
    }
    for (player, tally) in summary.players().iter().zip(&tally.players) {
        if let Some((game, fault)) = &tally.first_fault {
            let reasons = tally.forfeits.iter().map(|(reason, n)| format!("{n} {}", reason.name()));
            warnings.push(format!(
                "{} forfeited {} ({}). The first was game {game}: {fault}",
                player.label,
                counted(player.forfeits, "game"),
                reasons.format(", ")
            ));
        }
    }
    warnings
}

fn is_repetitive(summary: &Summary) -> bool {
    let tally = &summary.manifest.tally;
    2 * (tally.fingerprints.len() as u64) < tally.sampled_games
}
