//! A page for each entrant of a run, which tells nothing of the others but their games against it.

use itertools::Itertools;

use super::context::Context;
use super::mistakes::worst_moves;
use super::replay::{Archive, Replayed};
use crate::error::Result;
use crate::game::{Seat, SeatResult};
use crate::report::entrant;
use crate::report::html::{Figure, Page, Section};
use crate::report::names::Names;
use crate::store::{Fault, Record, Summary};
use crate::text::counted;

/// Example games come from this many rows of `games.csv`, or the whole first deal if that is more.
const ROWS: u64 = 50_000;
const GAMES_GRADED: usize = 12;
/// The most examples shown for each reason of forfeit. Duplicates are skipped.
const FAULTS_OF_A_KIND: usize = 2;

pub(super) struct Feedback<'a> {
    pub(super) archive: &'a Archive<'a>,
    pub(super) summary: &'a Summary,
    pub(super) names: &'a Names,
    pub(super) title: Option<&'a str>,
}

/// The games that a player's page draws on, by their places in the run.
#[derive(Default)]
struct Choice {
    graded: Vec<u64>,
    shown: Vec<u64>,
}

impl Feedback<'_> {
    /// In the order of the plan's [`entrants`](crate::store::RunPlan::entrants).
    pub(super) fn pages(&self, context: &Context<'_>) -> Result<Vec<Page>> {
        let plan = &self.summary.manifest.plan;
        let choices = self.choose_games(context)?;
        let all = choices.iter().flat_map(|it| it.graded.iter().chain(&it.shown)).copied();
        let places = all.sorted().dedup().collect_vec();
        let replayed = match places.is_empty() {
            true => Vec::new(),
            false => self.archive.games_at(&places, &context.cancel)?,
        };
        let games = |chosen: &[u64]| -> Vec<&Replayed<'_>> {
            chosen
                .iter()
                .flat_map(|place| places.binary_search(place))
                .map(|at| &replayed[at])
                .collect()
        };
        let graded = choices.iter().map(|choice| games(&choice.graded)).collect_vec();
        let mut mistakes = worst_moves(plan, &graded, context)?.into_iter();

        let page = |(index, label): (usize, &str)| {
            let mut page = entrant::page(self.summary, label, self.names, self.title);
            page.sections.splice(..0, self.faults(label));
            page.sections.extend(mistakes.next().flatten());
            for game in choices.get(index).map(|it| games(&it.shown)).unwrap_or_default() {
                let name =
                    |seat| self.names.as_told_to(label, self.archive.label(game.fixture, seat));
                page.sections.push(self.archive.game_section(
                    game,
                    name,
                    Vec::new(),
                    &context.cancel,
                )?);
            }
            Ok(page)
        };
        plan.entrants().enumerate().map(page).collect()
    }

    /// Each player is shown two losses, a win and a draw, as far as it has them.
    fn choose_games(&self, context: &Context<'_>) -> Result<Vec<Choice>> {
        let plan = &self.summary.manifest.plan;
        let can_follow = plan.record == Record::Moves
            || plan.record == Record::Games && plan.players.iter().all(|it| it.repeatable);
        if !can_follow || self.summary.games() == 0 {
            context.observer.note("the run recorded no moves, so the pages show no games");
            return Ok(Vec::new());
        }
        let rows = self.archive.first_rows(ROWS.max(plan.schedule().games_per_deal() as u64))?;
        let mut results = vec![Vec::new(); plan.players.len()];
        for ((fixture, record), place) in
            rows.iter().zip(0..).filter(|((_, it), _)| !it.is_forfeit())
        {
            for seat in Seat::all(plan.game.sides) {
                results[fixture.lineup.player(seat)].push((record.outcome.result(seat), place));
            }
        }
        let choose = |results: Vec<(SeatResult, u64)>| {
            // Games that lie far apart differ in their deal and their opponent.
            let spread = |wanted: SeatResult, count: usize| {
                let alike =
                    results.iter().filter(|(it, _)| *it == wanted).map(|it| it.1).collect_vec();
                let step = (alike.len() / count).max(1) | 1;
                alike.into_iter().step_by(step).take(count)
            };
            let (loss, draw, win) = (SeatResult::Loss, SeatResult::Draw, SeatResult::Win);
            let graded = [loss, draw, win].into_iter().flat_map(|it| spread(it, GAMES_GRADED));
            let shown = [(loss, 2), (win, 1), (draw, 1), (SeatResult::Unfinished, 1), (win, 3)];
            let shown = shown.into_iter().flat_map(|(result, count)| spread(result, count));
            Choice {
                graded: graded.take(GAMES_GRADED).collect(),
                shown: shown.unique().take(3).collect(),
            }
        };
        Ok(results.into_iter().map(choose).collect())
    }

    /// A section for each reason for which `label` forfeited.
    fn faults(&self, label: &str) -> Vec<Section> {
        let manifest = &self.summary.manifest;
        let tally = manifest.plan.position_of(label).map(|index| &manifest.tally.players[index]);
        let example = |fault: &Fault| {
            let others = fault.seats.iter().filter(|other| *other != label).unique();
            let others = others.map(|other| self.names.as_told_to(label, other)).join(", ");
            let seat = fault.seats.iter().position(|it| it == label).map_or(0, |index| index + 1);
            let position =
                fault.moves.as_ref().and_then(|it| self.archive.position(fault.deal, it));
            let caption = format!("This was the position, in seat {seat} against {others}.");
            let position = position.map(|diagram| Figure::Positions(vec![(caption, diagram)]));
            [Figure::Text(format!("The bot {}", fault.explanation))].into_iter().chain(position)
        };
        let faults_by = |reason| manifest.faults.of(label).filter(move |it| it.reason == reason);
        let section = |reason| {
            let count = tally.map(|tally| tally.forfeits.get(&reason).copied().unwrap_or(0));
            let explained = faults_by(reason).filter(|fault| !fault.explanation.is_empty());
            let different = explained.unique_by(|fault| fault.explanation.lines().next_back());
            Section {
                title: entrant::fault_heading(reason).to_owned(),
                caption: match count {
                    Some(count @ 1..) => {
                        format!("It forfeited {} in this way.", counted(count, "game"))
                    }
                    _ => "It forfeited in this way, in games that no longer count.".to_owned(),
                },
                figures: different.take(FAULTS_OF_A_KIND).flat_map(example).collect(),
            }
        };
        manifest.faults.of(label).map(|fault| fault.reason).sorted().dedup().map(section).collect()
    }
}
