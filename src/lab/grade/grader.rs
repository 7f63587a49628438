//! A player's moves in many positions, each held against perfect play.

use super::reply::ask;
use crate::error::{Error, Result};
use crate::game_match::Match;
use crate::games::connect4::{Connect4, Solver, Variant};
use crate::games::connectx::State;
use crate::lab::mark::{Mark, Reply};
use crate::lab::observer::Observer;
use crate::parallel::map_in_order;
use crate::registry::Entrant;
use crate::runner::{Executor, Guarded};

/// A player that forfeits this many positions from the start is not asked the rest.
const FORFEIT_LIMIT: usize = 20;
/// How many positions may be graded while an earlier and harder one is still being solved.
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
    let mark = |player: &mut Guarded<Connect4<G>>, (number, &position): (usize, &State)| {
        let shape = position.geometry();
        let game =
            Match::from_state(Connect4::on(G::of(shape)), position.cast(), seed, number as u64);
        let reply = ask(game.with_cancel(&stop), player).map_err(|it| it.into_error(label))?;
        Ok(Solver::lend(shape, |solver| {
            Mark::new(&mut solver.until(stop.flag()), position, reply)
        })?)
    };
    let (numbered, new_player) = (positions.iter().enumerate(), || Guarded::from(&entrant.factory));
    map_in_order(&executor.pool, &stop, (numbered, WINDOW), new_player, mark, |more| {
        marks.extend(more);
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
