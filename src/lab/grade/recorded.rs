//! The moves that players really made in a run, each held against perfect play.

use std::path::Path;

use itertools::Itertools;

use super::grades::{Grades, PlayerGrades};
use crate::error::{Error, Result};
use crate::games::connectx::{Shape, State};
use crate::lab::context::Context;
use crate::lab::mark::{Mark, Reply, replies_in};
use crate::lab::replay::{Archive, Replayed};
use crate::lab::solvable::Solvable;
use crate::lab::solver_pool::SolverPool;
use crate::registry::PlayerInfo;
use crate::spec::names;
use crate::store::{RunPlan, Summary};
use crate::text::{counted, grouped};

/// The most games replayed in one batch. It is small, since any beyond the last needed are wasted.
const BATCH: u64 = 64;

/// A run's moves that are still to be marked.
pub(super) struct Recorded {
    /// Its players have no marks yet.
    pub(super) grades: Grades,
    pub(super) turns: Vec<Turn>,
}

pub(super) struct Turn {
    /// Its place among the graded players.
    player: usize,
    position: State,
    reply: Reply,
    origin: (u64, u64),
}

impl Recorded {
    /// The moves of the players with these `labels`, or of all, in as many games as `most` moves allow.
    pub(super) fn read(
        folder: &Path,
        labels: &[String],
        most: u64,
        context: &Context<'_>,
    ) -> Result<Recorded> {
        let archive = Archive::open(folder, context.registry)?;
        let (plan, summary) = (&archive.manifest.plan, Summary::new(&archive.manifest));
        let (within, spec) = (|error: Error| error.within(folder.display()), &plan.game.spec);
        let shape = Solvable::find("grade", spec, context.registry).map_err(within)?.shape(spec)?;
        archive.check_has_moves()?;
        let chosen = choose(plan, labels).map_err(within)?;
        let (mut turns, mut games, mut is_full) = (Vec::new(), 0, false);
        let take = |_: &Replayed<'_>, more: Vec<Turn>| {
            is_full = (turns.len() + more.len()) as u64 > most;
            if is_full {
                let reason = format!("no whole game's moves fit in {}", counted(most, "position"));
                return Err(Error::usage(reason));
            }
            turns.extend(more);
            games += 1;
            Ok(())
        };
        let (executor, observer) = (context.executor()?, context.observer);
        let read =
            archive.each_game(BATCH, executor, observer, |it| turns_of(it, shape, &chosen), take);
        read.or_else(|error| if is_full && !turns.is_empty() { Ok(()) } else { Err(error) })?;
        observer.next_stage();
        if turns.is_empty() {
            return Err(Error::failed(format!("{} holds no move to grade", folder.display())));
        }

        let caveats = caveats(&summary, games, most);
        let blank = |&index: &usize| {
            let PlayerInfo { label, spec, .. } = plan.players[index].clone();
            PlayerGrades { label, spec, marks: Vec::new() }
        };
        let (run, players) = (Some(folder.to_owned()), chosen.iter().map(blank).collect());
        Ok(Recorded { grades: Grades { seed: Some(plan.seed), run, players, caveats }, turns })
    }

    /// Adds a mark for each turn, until an error stops it.
    pub(super) fn mark(&mut self, context: &Context<'_>) -> Result<()> {
        let Recorded { grades, turns } = self;
        let mut done = 0;
        SolverPool::shared(turns[0].position.geometry(), context)?.map(
            turns.iter(),
            |mut query, Turn { player, position, reply, origin }| {
                let mark = Mark::new(&mut query, *position, reply.clone())?;
                Ok((*player, Mark { origin: Some(*origin), ..mark }))
            },
            |more| {
                done += more.len() as u64;
                more.into_iter().for_each(|(player, mark)| grades.players[player].marks.push(mark));
                context.observer.progress(done, turns.len() as u64, "");
                Ok(())
            },
        )
    }
}

/// Warnings for the grades of a run, of which only the first `games` fit in `most` positions.
pub(super) fn caveats(summary: &Summary, games: u64, most: u64) -> Vec<String> {
    let (mut caveats, all) = (summary.warnings(), counted(summary.games(), "game"));
    if !summary.is_finished() {
        caveats.push(format!("the run is unfinished, with {all} so far"));
    }
    if games < summary.games() {
        let (games, most) = (grouped(games), counted(most, "position"));
        caveats.push(format!("only the first {games} of the run's {all} fit in {most}"));
    }
    caveats
}

/// The places in `plan` of the players that `labels` name.
pub(super) fn choose(plan: &RunPlan, labels: &[String]) -> Result<Vec<usize>> {
    let known = || plan.players.iter().map(|player| player.label.as_str());
    let find = |label: &String| {
        let by_spec = || plan.players.iter().positions(|it| it.spec == *label).exactly_one().ok();
        let found = known().position(|it| it == label).or_else(by_spec);
        found.ok_or_else(|| Error::usage(names::unknown("player", label, known())))
    };
    match labels {
        [] => Ok((0..plan.players.len()).collect()),
        _ => labels.iter().map(find).process_results(|places| places.unique().collect()),
    }
}

/// The turns that the `chosen` players had in `game`.
fn turns_of(game: &Replayed<'_>, shape: Shape, chosen: &[usize]) -> Result<Vec<Turn>> {
    let turn = |(mover, position, reply)| {
        let player = chosen.iter().position(|&it| it == mover)?;
        Some(Turn { player, position, reply, origin: (game.fixture.game, game.fixture.deal) })
    };
    Ok(replies_in(game, shape)?.into_iter().filter_map(turn).collect())
}
