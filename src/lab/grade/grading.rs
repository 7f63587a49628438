//! What to grade, on which positions, and where to keep the marks.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::grader::grade;
use super::report::Grades;
use super::sample::{Phase, sample};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::connect4::positions::{Options, Problems, Purpose, Solution, Source};
use crate::games::connect4::{Connect4, Solver, State};
use crate::lab::context::Context;
use crate::lab::midway::MidwayFailures;
use crate::lab::solve::relay_to;
use crate::registry::{Entrant, LoadContext, Named, PositionsFile};
use crate::store::{RunFolder, files};
use crate::text::grouped;

const POSITIONS_FILE: &str = "positions.csv";

/// A Connect 4 player's moves held against perfect play: what `parlour grade` does.
///
/// ```
/// use parlour::{Context, Grading, Phase, Registry};
///
/// let grading = Grading::new("perfect").positions(30).phases([Phase::End]).seed(1);
/// let grades = grading.run_in(&Context::new(&Registry::builtin()))?;
/// assert_eq!((grades.positions(), grades.blunder_rate().value), (30, 0.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Grading {
    player: String,
    count: u64,
    phases: Vec<Phase>,
    file: Option<PositionsFile>,
    seed: Option<u64>,
    move_time: Option<Duration>,
    out: Option<PathBuf>,
    force: bool,
}

impl Grading {
    pub(crate) const DEFAULT_POSITIONS: u64 = 600;
    /// Every mark is kept until the end, at about a kilobyte each while they are written.
    pub(crate) const MAX_POSITIONS: u64 = 1_000_000;

    /// Grades the player with this spec on 600 random positions.
    pub fn new(player: impl Into<String>) -> Grading {
        let (player, count) = (player.into(), Grading::DEFAULT_POSITIONS);
        let (phases, file, seed, move_time, out, force) = Default::default();
        Grading { player, count, phases, file, seed, move_time, out, force }
    }

    /// Sets the number of random positions, which may be up to a million.
    pub fn positions(self, count: u64) -> Grading {
        Grading { count, ..self }
    }

    /// Takes the random positions from these phases in turn. None stands for all three.
    pub fn phases(self, phases: impl IntoIterator<Item = Phase>) -> Grading {
        Grading { phases: phases.into_iter().sorted().dedup().collect(), ..self }
    }

    /// Uses the positions of a file in place of random ones, and checks any answers that it holds.
    pub fn file(self, file: PositionsFile) -> Grading {
        Grading { file: Some(file), ..self }
    }

    /// Sets the seed of the positions and of the player's dice.
    pub fn seed(self, seed: u64) -> Grading {
        Grading { seed: Some(seed), ..self }
    }

    /// Sets the time that an outside program has for a move, which is 10 seconds by default.
    pub fn move_time(self, move_time: Duration) -> Grading {
        Grading { move_time: Some(move_time), ..self }
    }

    /// Writes `positions.csv`, with a row for each position, in this folder.
    pub fn out(self, folder: impl Into<PathBuf>) -> Grading {
        Grading { out: Some(folder.into()), ..self }
    }

    /// Sets whether that folder is used even if it holds something.
    pub fn force(self, force: bool) -> Grading {
        Grading { force, ..self }
    }

    /// Grades the player.
    ///
    /// # Errors
    /// If it is cancelled, the player cannot play, or a row of the file is wrong.
    pub fn run_in(&self, context: &Context<'_>) -> Result<Grades> {
        let mut kept = None;
        self.run_with(context, |grades| {
            kept = Some(grades.clone());
            Ok(())
        })?;
        Ok(kept.expect("a grading with no position is an error"))
    }

    /// The same, but `take` gets the grades, even if they are of a part and an error follows.
    ///
    /// # Errors
    /// As [`run_in`](Grading::run_in), or those of `take`.
    pub fn run_with(
        &self,
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<()> {
        if !(1..=Grading::MAX_POSITIONS).contains(&self.count) {
            let (most, count) = (grouped(Grading::MAX_POSITIONS), grouped(self.count));
            return Err(Error::usage(format!("positions must be 1 to {most}, not {count}")));
        }
        let logs = self.out.as_deref().map(RunFolder::logs_in);
        let loading = LoadContext { move_time: self.move_time, logs, ..LoadContext::default() };
        let (kind, player) = (context.registry.kind("connect4")?, Named::new(&self.player)?);
        let entrant = kind.entrant(&Connect4::default(), &player, &loading)?;
        Solver::prepare_to_lend().map_err(Error::failed)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let grade = |positions: &[State]| self.grade((&entrant, seed), positions, context, take);

        let Some(PositionsFile { path, column, from_zero }) = self.file.clone() else {
            let phases = if self.phases.is_empty() { &Phase::ALL[..] } else { &self.phases };
            return grade(&sample(self.count, phases, seed)).map(drop);
        };
        let options = Options { column, from_zero, purpose: Purpose::Grade };
        let (source, tell) = (Source::file(path), relay_to(context.observer));
        let mut problems = Problems::new(&source, &tell);
        let entries =
            problems.read_all(&options, Grading::MAX_POSITIONS as usize, &context.cancel)?;
        if !entries.is_empty() {
            let grades = grade(&entries.iter().map(|(_, entry)| entry.state).collect_vec())?;
            for ((place, entry), mark) in entries.iter().zip(grades.marks) {
                let solution = Solution { score: mark.score, columns: None, best: Some(mark.best) };
                problems.check(*place, entry, &solution);
            }
        }
        problems.finish()
    }

    fn grade(
        &self,
        (entrant, seed): (&Entrant<Connect4>, u64),
        positions: &[State],
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<Grades> {
        let (executor, observer) = (context.executor()?, context.observer);
        let file = self.out.as_deref().map(|out| claim(out, self.force)).transpose()?;
        let (game, players) = (context.registry.find("connect4")?, [entrant.info.clone()]);
        let loading = LoadContext { move_time: self.move_time, ..LoadContext::default() };
        let failures = MidwayFailures::among(&players, game, &loading, executor, observer)?;
        let (caveats, mut marks) = (failures.caveats(), Vec::new());
        let ending = match grade((entrant, seed), positions, &mut marks, executor, observer) {
            Err(error) if !error.is_interrupted() => {
                return Err(caveats.iter().fold(error, Error::elaborate));
            }
            ending => ending,
        };
        let (label, spec) = (entrant.info.label.clone(), entrant.info.spec.clone());
        let grades = Grades { label, spec, seed, marks, caveats };
        if !grades.marks.is_empty() {
            let save = |file| files::replace(file, &grades.positions_sheet().to_csv(true));
            file.as_deref().map_or(Ok(()), save).and(take(&grades))?;
            file.inspect(|file| observer.note(&format!("wrote {}", file.display())));
        }
        let (done, all) = (grouped(grades.positions()), grouped(positions.len() as u64));
        ending.map_err(|_| {
            Error::interrupted(format!("interrupted after {done} of {all} positions"))
        })?;
        Ok(grades)
    }
}

/// Makes `folder` ready before any work is done, and gives the path of the file to write in it.
fn claim(folder: &Path, force: bool) -> Result<PathBuf> {
    if folder.as_os_str().is_empty() {
        return Err(Error::usage("the output path is empty").suggest("name a folder after --out"));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, &cause))?;
    let mut contents = fs::read_dir(folder).map_err(|cause| Error::file("read", folder, &cause))?;
    if !force && contents.next().is_some() {
        let remedy = format!("choose another folder, or add --force to replace {POSITIONS_FILE}");
        return Err(Error::failed(format!("{} is not empty", folder.display())).suggest(remedy));
    }
    tempfile::tempfile_in(folder).map_err(|cause| Error::file("write in", folder, &cause))?;
    Ok(folder.join(POSITIONS_FILE))
}
