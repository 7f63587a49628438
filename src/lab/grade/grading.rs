//! What to grade, on which positions, and where to keep the marks.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::grader::grade;
use super::report::Grades;
use super::sample::{Phase, sample};
use crate::dice::fresh_seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::positions::{Message, Options, Problems, Purpose, Solution, Source};
use crate::games::connect4::{Connect4, Solver, State};
use crate::lab::midway::Misfits;
use crate::lab::monitor::Monitor;
use crate::registry::{AnyGame, Context, Entrant, Named, Registry};
use crate::runner::Crew;
use crate::store::{RunFolder, files};
use crate::text::grouped;

const POSITIONS_FILE: &str = "positions.csv";

#[derive(Clone, Debug)]
pub(crate) struct Grading {
    pub(crate) player: String,
    pub(crate) count: u64,
    pub(crate) phases: Vec<Phase>,
    /// The list that stands in for random positions.
    pub(crate) list: Option<Source>,
    pub(crate) column: Option<String>,
    pub(crate) from_zero: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) force: bool,
}

impl Grading {
    pub(crate) const DEFAULT_POSITIONS: u64 = 600;
    /// Every mark is kept until the end, at about a kilobyte each while they are written.
    pub(crate) const MAX_POSITIONS: u64 = 1_000_000;

    /// Hands `take` the grades, even those of a part if the work is interrupted.
    pub(crate) fn run_with(
        &self,
        registry: &Registry,
        crew: &Crew,
        monitor: &dyn Monitor,
        tell: &dyn Fn(Message<'_>),
        take: &mut dyn FnMut(&Grades) -> Result<()>,
    ) -> Result<()> {
        let logs = self.out.as_deref().map(RunFolder::logs_in);
        let context = Context { move_time: self.move_time, logs, ..Context::default() };
        let (kind, player) = (registry.kind("connect4")?, Named::new(&self.player)?);
        let entrant = kind.entrant(&Connect4::default(), &player, &context)?;
        Solver::prepare_to_lend().map_err(Error::failed)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let mut grade = |positions: &[State]| {
            self.grade((kind, &entrant, seed), positions, crew, monitor, take)
        };

        let Some(source) = &self.list else {
            let phases = Vec::from_iter(self.phases.iter().copied().sorted().dedup());
            let phases = if phases.is_empty() { &Phase::ALL[..] } else { &phases };
            return grade(&sample(self.count, phases, seed)).map(drop);
        };
        let (column, from_zero) = (self.column.clone(), self.from_zero);
        let options = Options { column, from_zero, purpose: Purpose::Grade };
        let mut problems = Problems::new(source, tell);
        let entries =
            problems.read_all(&options, Grading::MAX_POSITIONS as usize, &crew.interrupt)?;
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
        (game, entrant, seed): (&dyn AnyGame, &Entrant<Connect4>, u64),
        positions: &[State],
        crew: &Crew,
        monitor: &dyn Monitor,
        take: &mut dyn FnMut(&Grades) -> Result<()>,
    ) -> Result<Grades> {
        let file = self.out.as_deref().map(|out| claim(out, self.force)).transpose()?;
        let players = std::slice::from_ref(&entrant.info);
        let caveats = Misfits::among(players, game, self.move_time, crew, monitor)?.caveats();
        let mut marks = Vec::new();
        let ending = match grade((entrant, seed), positions, &mut marks, crew, monitor) {
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                return Err(caveats.iter().fold(error, Error::advise));
            }
            ending => ending,
        };
        let (label, spec) = (entrant.info.label.clone(), entrant.info.spec.clone());
        let grades = Grades { label, spec, seed, marks, caveats };
        if !grades.marks.is_empty() {
            let save = |file| files::replace(file, &grades.positions().to_csv(true));
            file.as_deref().map_or(Ok(()), save).and(take(&grades))?;
            file.inspect(|file| monitor.note(&format!("wrote {}", file.display())));
        }
        let (done, all) = (grouped(grades.marks.len() as u64), grouped(positions.len() as u64));
        ending.map_err(|_| {
            Error::interrupted(format!("interrupted after {done} of {all} positions"))
        })?;
        Ok(grades)
    }
}

/// Makes `folder` ready before any work is done, and gives the path of the file to write in it.
fn claim(folder: &Path, force: bool) -> Result<PathBuf> {
    if folder.as_os_str().is_empty() {
        return Err(Error::usage("the path after --out is empty; name a folder"));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, &cause))?;
    let mut contents = fs::read_dir(folder).map_err(|cause| Error::file("read", folder, &cause))?;
    if !force && contents.next().is_some() {
        return Err(Error::failed(format!(
            "{} is not empty; choose another folder, or add --force to replace {POSITIONS_FILE}",
            folder.display()
        )));
    }
    tempfile::tempfile_in(folder).map_err(|cause| Error::file("write in", folder, &cause))?;
    Ok(folder.join(POSITIONS_FILE))
}
