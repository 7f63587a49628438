//! Solving a list of Connect 4 positions, and checking the answers that came with it.

use std::time::Instant;

use super::observer::Observer;
use super::solver_pool::SolverPool;
use crate::error::Result;
use crate::games::connect4::positions::{
    Entry, Item, Message, Options, Problems, Solution, Source,
};
use crate::report::figures;
use crate::text::counted;

/// Which positions to solve, and how far.
pub(crate) struct Solving {
    pub(crate) source: Source,
    pub(crate) options: Options,
    /// Whether to score each column too.
    pub(crate) all_moves: bool,
}

impl Solving {
    /// Hands `take` the solutions in order, without waiting for more input. It is an error, in the
    /// end, if a position was refused or an answer was wrong.
    pub(crate) fn run(
        &self,
        solvers: &SolverPool<'_>,
        observer: &dyn Observer,
        mut take: impl FnMut(&[(Entry, Solution)]) -> Result<()>,
    ) -> Result<()> {
        let tell = relay_to(observer);
        let (started, mut problems) = (Instant::now(), Problems::new(&self.source, &tell));
        let mut solve_batch = |items: Vec<Item>| {
            let mut done = problems.accepted();
            let entries = Vec::from_iter(items.into_iter().filter_map(|it| problems.accept(it)));
            let ending = solvers.map(
                entries.into_iter(),
                |query, (place, entry)| {
                    let solution = Solution::find(
                        query,
                        entry.state.board(),
                        &entry.expected,
                        self.all_moves,
                    )?;
                    Ok((place, entry, solution))
                },
                |ready| {
                    let checked = ready.into_iter().map(|(place, entry, solution)| {
                        problems.check(place, &entry, &solution);
                        (entry, solution)
                    });
                    let solved = Vec::from_iter(checked);
                    done += solved.len() as u64;
                    take(&solved).map(|()| observer.progress(done, problems.accepted(), ""))
                },
            );
            // More may be typed, and a progress bar would be in the way.
            observer.next_stage();
            problems.flush();
            ending
        };
        let note = |text: &str| observer.note(text);
        self.source.read(&self.options, &solvers.executor.interrupt, &note, &mut solve_batch)?;

        let (solved, checked) = (problems.accepted(), problems.checked());
        if checked > 0 || matches!(self.source, Source::File(_)) && solved > 0 {
            let time = figures::duration(started.elapsed().as_secs_f64());
            let (solved, checked) =
                (counted(solved, "position"), counted(checked, "expected score"));
            note(&format!("solved {solved} in {time}, and checked {checked}"));
        }
        problems.finish()
    }
}

/// Passes on to `observer` what the reader of a list has to say.
pub(super) fn relay_to(observer: &dyn Observer) -> impl Fn(Message<'_>) {
    |message| match message {
        Message::Note(text) => observer.note(text),
        Message::Problem(error) => observer.bad_row(error),
    }
}
