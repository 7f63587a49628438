//! The worst moves that each player made in some games of Connect 4.

use std::cmp::Reverse;

use itertools::Itertools;

use super::context::Context;
use super::mark::{Blunder, Mark, Reply, replies_in, result_of};
use super::replay::Replayed;
use super::solvable::Solvable;
use super::solver_pool::SolverPool;
use crate::error::Result;
use crate::games::connect4::{Solver, render};
use crate::report::html::{Figure, Section};
use crate::store::RunPlan;
use crate::text::{counted, either};

const SHOWN: usize = 4;

/// A section for each player of `plan`, from its own list of `games`. Other games have none.
pub(super) fn worst_moves(
    plan: &RunPlan,
    games: &[Vec<&Replayed<'_>>],
    context: &Context<'_>,
) -> Result<Vec<Option<Section>>> {
    let Ok(game) = Solvable::find("report", &plan.game.spec, context.registry) else {
        return Ok(games.iter().map(|_| None).collect());
    };
    let shape = game.shape(&plan.game.spec)?;
    let first_solved = (0..).find(|&plies| Solver::is_quick(shape, plies)).unwrap_or_default();
    let mut turns = Vec::new();
    for (player, games) in games.iter().enumerate() {
        let replies = games.iter().map(|game| replies_in(game, shape)).flatten_ok();
        let own = replies.filter_ok(|(mover, position, reply)| {
            *mover == player
                && matches!(reply, Reply::Move(_))
                && position.moves().len() >= first_solved
        });
        turns.extend(own.try_collect::<_, Vec<_>, _>()?);
    }
    let mut marks = Vec::new();
    SolverPool::shared(shape, context)?.map(
        turns.iter(),
        |mut query, (player, position, reply)| {
            Ok((*player, Mark::new(&mut query, *position, reply.clone())?))
        },
        |more| {
            marks.extend(more);
            context.observer.progress(marks.len() as u64, turns.len() as u64, "moves graded");
            Ok(())
        },
    )?;
    let marks = marks.into_iter().into_group_map();
    let section = |(player, games): (usize, &Vec<_>)| {
        Some(section(marks.get(&player)?, games.len(), first_solved))
    };
    Ok(games.iter().enumerate().map(section).collect())
}

/// Shows the worst blunder of each kind in turn, simplest kind first, as each needs its own fix.
fn section(marks: &[Mark], games: usize, first_solved: usize) -> Section {
    let blunders = marks.iter().filter(|mark| mark.is_blunder()).collect_vec();
    let of_kind = |kind: Blunder| {
        let alike = blunders.iter().filter(move |mark| mark.blunder() == Some(kind));
        alike
            .unique_by(|mark| *mark.position.board())
            .sorted_by_key(|mark| Reverse(mark.loss()))
            .enumerate()
    };
    let worst = Blunder::ALL.into_iter().flat_map(of_kind).sorted_by_key(|(turn, _)| *turn);
    let position = |(_, mark): (usize, &&Mark)| (explain(mark), render::diagram(&mark.position));
    let which = match first_solved {
        0 => String::new(),
        plies => {
            format!(" from move {} on, before which this board is too large to solve,", plies + 1)
        }
    };
    Section {
        title: "Worst mistakes".to_owned(),
        caption: format!(
            "Its moves in {}, the lost ones first,{which} were held against perfect play. Of those {}, {} \
             threw away a win or a draw. Columns count from 1 here.",
            counted(games as u64, "game"),
            counted(marks.len() as u64, "move"),
            blunders.len()
        ),
        figures: vec![Figure::Positions(worst.take(SHOWN).map(position).collect())],
    }
}

fn explain(mark: &Mark) -> String {
    let best = either(mark.best.iter().map(|column| column.number()).sorted());
    let (before, after) = (result_of(mark.score), mark.achieved.map_or("loss", result_of));
    let lesson = match mark.blunder() {
        Some(Blunder::MissedWin) => format!("Column {best} would have won at once."),
        Some(Blunder::MissedBlock) => {
            format!("The opponent could then win at once; column {best} was needed.")
        }
        Some(Blunder::UnderThreat) => {
            format!("The opponent could then win on top of that disc; column {best} was best.")
        }
        _ => format!("Column {best} was best, which takes looking further ahead."),
    };
    let (seat, played) = (mark.position.board().to_move(), mark.column().map(|it| it.number()));
    format!(
        "As {}, it played column {}, and turned a {before} into a {after}. {lesson}",
        render::colour(seat),
        played.unwrap_or_default()
    )
}
