//! Grading a Connect 4 player's moves against perfect play.

mod mark;
mod question;
mod report;
mod sample;

use std::sync::atomic::{AtomicUsize, Ordering};

use self::mark::Mark;
use self::question::{Reply, ask};
pub(crate) use self::report::Report;
pub(crate) use self::sample::{Phase, sample};
use super::Monitor;
use crate::dice::Seeds;
use crate::error::{Error, Result};
use crate::games::connect4::{Connect4, Solver, State};
use crate::registry::{Context, Entrant, Named, Registry};
use crate::runner::referee::Referee;
use crate::runner::{Crew, Guarded};

/// A player that forfeits this many positions from the start is not asked the rest.
const PROBATION: usize = 20;

/// A player that is ready to be graded.
pub(crate) struct Exam {
    game: Connect4,
    entrant: Entrant<Connect4>,
    seed: u64,
}

impl Exam {
    pub(crate) fn new(
        registry: &Registry,
        player: &str,
        context: &Context,
        seed: u64,
    ) -> Result<Exam> {
        let game = Connect4::default();
        let entrant = registry.kind("connect4")?.entrant(&game, &Named::new(player)?, context)?;
        Solver::prepare_to_lend().map_err(Error::failed)?;
        Ok(Exam { game, entrant, seed })
    }

    /// Grades the player on `positions`, none of which may be over. If the crew is interrupted,
    /// the report is of those before the first that was not done.
    pub(crate) fn sit(
        &self,
        positions: &[State],
        crew: &Crew,
        monitor: &dyn Monitor,
    ) -> Result<Report> {
        let info = &self.entrant.info;
        let grade = |first, end| {
            let graded = self.grade(positions, first..end, crew, monitor);
            graded.map_err(|error| error.within(format!("{} cannot play", info.label)))
        };
        let mut marks = grade(0, positions.len().min(PROBATION))?;
        if let Some(Mark { reply: Reply::Forfeit(_, detail), .. }) = marks.get(PROBATION - 1)
            && marks.iter().all(Mark::is_forfeit)
        {
            let label = &info.label;
            return Err(Error::failed(format!(
                "{label} forfeited each of the first {PROBATION} positions; on the last: {detail}"
            )));
        }
        marks.extend(grade(marks.len(), positions.len())?);
        Ok(Report { label: info.label.clone(), spec: info.spec.clone(), seed: self.seed, marks })
    }

    fn grade(
        &self,
        positions: &[State],
        range: std::ops::Range<usize>,
        crew: &Crew,
        monitor: &dyn Monitor,
    ) -> Result<Vec<Mark>> {
        let (next, done) = (AtomicUsize::new(range.start), AtomicUsize::new(range.start));
        let (seeds, cancel) = (Seeds::new(self.seed), &crew.interrupt);
        let referee = Referee { game: &self.game, seeds, cancel };
        let shares = crew.pool.broadcast(|_| {
            let (mut player, mut share) = (Guarded::from(&self.entrant.factory), Vec::new());
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && index < range.end
            {
                let reply = ask(&referee, &mut player, index as u64, &positions[index])
                    .inspect_err(|_| next.store(range.end, Ordering::Relaxed))?;
                let Some(mark) = reply.and_then(|reply| {
                    let mark = |solver: &mut Solver| {
                        Mark::new(solver.until(cancel.flag()), positions[index], reply)
                    };
                    Solver::lend(mark).ok()
                }) else {
                    break;
                };
                share.push((index, mark));
                let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                monitor.progress(done as u64, positions.len() as u64, "");
            }
            Ok(share)
        });
        let mut marks = shares.into_iter().collect::<Result<Vec<_>>>()?.concat();
        marks.sort_by_key(|&(index, _)| index);
        let unbroken = marks.into_iter().zip(range).take_while(|((index, _), due)| index == due);
        Ok(unbroken.map(|((_, mark), _)| mark).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::{Column, View, notation};
    use crate::{Cancel, Dice, Player, PlayerKind, Stop};

    /// Plays column 1 even when it is full, and panics on a board of six discs.
    struct Careless;

    impl Player<Connect4> for Careless {
        fn choose(&mut self, view: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
            assert_ne!(view.moves().len(), 6);
            Ok(Column::from_index(0))
        }
    }

    fn sit(positions: &[&str]) -> Result<Report> {
        let mut registry = Registry::builtin();
        registry.add_player(PlayerKind::new("careless", "", |_: &Connect4, _| Ok(|| Careless)));
        let positions: Vec<State> = positions.iter().flat_map(|it| notation::parse(it)).collect();
        let exam = Exam::new(&registry, "careless", &Context::default(), 1)?;
        exam.sit(&positions, &Crew::new(Some(1), Cancel::default())?, &())
    }

    #[test]
    fn a_panic_or_an_illegal_move_is_a_blunder_and_the_exam_goes_on() {
        let report = sit(&["334455", "111111334455", "12121277"]).unwrap().to_json();
        let counts = ["positions", "optimal", "blunders", "forfeits"].map(|name| &report[name]);
        assert_eq!(counts, [3, 1, 2, 2]);
    }

    #[test]
    fn a_player_that_only_forfeits_is_stopped_with_the_reason() {
        let error = sit(&["111111334455"; 30]).err().unwrap().to_string();
        assert!(error.contains("first 20 positions") && error.contains("chose 1"), "{error}");
    }
}
