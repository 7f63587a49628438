//! A player's moves in many positions, each held against perfect play.

use super::reply::Examinee;
use crate::error::{Error, Result};
use crate::game_match::Match;
use crate::games::connect4::{Connect4, Solver, Variant};
use crate::games::connectx::State;
use crate::lab::mark::{Mark, Reply};
use crate::lab::observer::Observer;
use crate::parallel::map_in_order;
use crate::registry::Entrant;
use crate::runner::Executor;

/// A player that forfeits this many positions from the start is not asked the rest.
const FORFEIT_LIMIT: usize = 20;
/// How many batches may be graded while an earlier and harder one is still being solved.
const WINDOW: usize = 4096;

/// Adds a mark for each of `positions`, none of which may be over, until an error stops it.
pub(super) fn grade<G: Variant>(
    (entrant, seed): (&Entrant<Connect4<G>>, u64),
    positions: &[State],
    marks: &mut Vec<Mark>,
    executor: &Executor,
    observer: &dyn Observer,
) -> Result<()> {
    let (label, stop) = (&entrant.info.label, executor.interrupt.child());
    let size = entrant.factory.batched().map_or(1, |player| player.size);
    let mark = |player: &mut Examinee<G>, (batch, first): (&[State], u64)| {
        let shape = batch[0].geometry();
        let games = batch.iter().zip(first..).map(|(position, number)| {
            Match::from_state(Connect4::on(G::of(shape)), position.cast(), seed, number)
                .with_cancel(&stop)
        });
        let replies = player.ask(&mut Vec::from_iter(games)).map_err(|it| it.into_error(label))?;
        Solver::lend(shape, |solver| {
            let (mut query, answered) = (solver.until(stop.flag()), batch.iter().zip(replies));
            answered.map(|(&position, reply)| Ok(Mark::new(&mut query, position, reply)?)).collect()
        })
    };
    let batches = positions.chunks(size).zip((0..).step_by(size));
    let new_player = || Examinee::new(&entrant.factory);
    map_in_order(&executor.pool, &stop, (batches, WINDOW), new_player, mark, |more: Vec<Vec<_>>| {
        marks.extend(more.into_iter().flatten());
        observer.progress(marks.len() as u64, positions.len() as u64, "");
        match marks.get(..FORFEIT_LIMIT).filter(|first| first.iter().all(Mark::is_forfeit)) {
            Some([.., Mark { reply: Reply::Forfeit(_, detail), .. }]) => {
                Err(Error::failed(format!(
                    "{label} forfeited each of the first {FORFEIT_LIMIT} positions; on the last: {detail}"
                )))
            }
            _ => Ok(()),
        }
    })
}
