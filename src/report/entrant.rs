//! What one entrant's page says of its results. It never gives the seed, which a later run may reuse.

use std::time::Duration;

use itertools::Itertools;

use super::figures::{duration, percent};
use super::html::{Figure, Page, Section};
use super::names::Names;
use super::tables::Columns;
use super::verdict::with_interval;
use super::words;
use crate::game::ForfeitReason;
use crate::store::Summary;
use crate::text::{counted, grouped};

pub(crate) fn page(summary: &Summary, label: &str, names: &Names, title: Option<&str>) -> Page {
    let plan = &summary.manifest.plan;
    let (mut verdict, mut sections) = (Vec::new(), Vec::new());
    let disqualified = plan.disqualified().iter().find(|it| it.player == label);
    let index = plan.position_of(label);
    if let Some(entrant) = disqualified {
        verdict.push(format!("{label} is disqualified, and has no rating."));
        verdict.push(format!("It {}", entrant.brief_reason()));
        sections.extend(entrant.reason.split_once('\n').map(|(_, details)| Section {
            title: "What went wrong".to_owned(),
            caption: "'parlour check' shows whether a mended bot plays.".to_owned(),
            figures: vec![Figure::Text(details.to_owned())],
        }));
    }
    if let Some(index) = index.filter(|_| summary.games() > 0) {
        verdict.extend(results(summary, index));
        sections.extend(opponents(summary, index, names));
    }
    let info =
        index.map(|index| &plan.players[index]).or(disqualified.and_then(|it| it.info.as_ref()));
    verdict.extend(info.and_then(|it| Some(format!("It was run as {}.", it.submission.as_ref()?))));
    verdict.extend(
        names.stand_in(label).map(|name| format!("The report for everyone calls it {name}.")),
    );

    let caveats = plan.caveats.iter().filter(|it| plan.subject_of(it).is_none_or(|it| it == label));
    Page {
        title: title.map_or(label.to_owned(), |title| format!("{title}: {label}")),
        headline: words::extent(summary),
        verdict,
        warnings: caveats.cloned().chain(summary.warnings_of_games()).collect(),
        sections,
        command: None,
    }
}

fn results(summary: &Summary, index: usize) -> Vec<String> {
    let (player, plan) = (&summary.players()[index], &summary.manifest.plan);
    let mut sentences = Vec::new();
    if summary.ratings.is_some() {
        let rank = summary.ranking().iter().take_while(|&&it| it != index).count() + 1;
        let (label, all, rating) = (&player.label, plan.players.len(), with_interval(player.elo));
        sentences.push(format!("{label} is ranked {rank} of {all}, at {rating}."));
        let origin =
            if plan.anchor().is_some() { "The anchor" } else { "The mean of all the players" };
        let bound = player
            .bound
            .map(|_| " This one is only a bound, since some player won or lost everything.");
        sentences.push(format!(
            "{origin} is rated 0. Ranks whose ratings are close may be in either order.{}",
            bound.unwrap_or_default()
        ));
    }
    let [wins, draws, losses] = [player.wins, player.draws, player.losses].map(grouped);
    let (games, score) = (counted(player.games, "game"), percent(player.score_rate));
    let unfinished = (player.unfinished > 0)
        .then(|| format!(", with {} unfinished", grouped(player.unfinished)));
    sentences.push(format!(
        "Of {games} it won {wins}, drew {draws} and lost {losses}{}, for a score of {score}.",
        unfinished.unwrap_or_default()
    ));
    let limit = plan.players[index].options.get("move_time_ms").and_then(|it| it.as_u64());
    let limit =
        limit.map(|it| format!(", and the limit for a move was {:?}", Duration::from_millis(it)));
    let time = player.seconds_per_turn.map(duration);
    sentences
        .extend(time.map(|time| format!("It took {time} a turn{}.", limit.unwrap_or_default())));
    sentences
}

fn opponents(summary: &Summary, index: usize, names: &Names) -> Option<Section> {
    let label = |index: usize| &summary.players()[index].label;
    let met = summary.ranking().into_iter().filter_map(|other| {
        Some((names.as_told_to(label(index), label(other)), summary.head_to_head(index, other)?))
    });
    let met = met.collect_vec();
    let table = Columns::of(&met)
        .add("Opponent", |(name, _)| name.clone())
        .add("Score", |(_, it)| percent(it.score_rate()))
        .add("Wins", |(_, it)| grouped(it.wins))
        .add_if_any("Draws", |(_, it)| it.draws)
        .add("Losses", |(_, it)| grouped(it.losses))
        .add_if_any("Unfinished", |(_, it)| it.unfinished)
        .build();
    (!met.is_empty()).then(|| Section {
        title: "Against each opponent".to_owned(),
        caption: "The strongest comes first. A draw scores half.".to_owned(),
        figures: vec![Figure::Table(table)],
    })
}

pub(crate) fn fault_heading(reason: ForfeitReason) -> &'static str {
    match reason {
        ForfeitReason::Illegal => "Illegal moves",
        ForfeitReason::Timeout => "Timeouts",
        ForfeitReason::Crash => "Crashes",
        ForfeitReason::Protocol => "Answers that could not be read",
    }
}
