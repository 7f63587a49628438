//! What to grade, on which positions, and where to keep the marks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use super::folder::{self, POSITIONS_FILE};
use super::grader::grade;
use super::grades::{Grades, PlayerGrades};
use super::recorded::Recorded;
use super::sample::{Phase, sample};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::connect4::positions::{Options, Problems, Purpose, Solution, Source, Spelling};
use crate::games::connect4::{Connect4, Solver, Variant};
use crate::games::connectx::State;
use crate::lab::context::Context;
use crate::lab::midway::MidwayFailures;
use crate::lab::solvable::Solvable;
use crate::lab::solve::relay_to;
use crate::registry::{Entrant, GameKind, LoadContext, Named, PositionsFile, Registry};
use crate::store::RunFolder;
use crate::text::{counted, grouped, quoted};

/// A player's moves held against perfect play: what `parlour grade` does. Rack-O has no perfect play,
/// and is graded by [`run_racko_in`](Grading::run_racko_in).
///
/// ```
/// use parlour::{Context, Grading, Phase, Registry};
///
/// let grading = Grading::new("perfect").positions(30).phases([Phase::End]).seed(1);
/// let grades = grading.run_in(&Context::new(&Registry::builtin()))?;
/// let perfect = &grades.players()[0];
/// assert_eq!((perfect.positions(), perfect.blunder_rate().value), (30, 0.0));
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Grading {
    pub(super) game: Option<String>,
    /// The players' specs, or their labels when a `run` is graded.
    pub(super) players: Vec<String>,
    pub(super) run: Option<PathBuf>,
    pub(super) positions: Option<u64>,
    pub(super) phases: Vec<Phase>,
    pub(super) file: Option<PositionsFile>,
    pub(super) games: Option<u64>,
    pub(super) table: Option<usize>,
    pub(super) worlds: Option<u64>,
    pub(super) seed: Option<u64>,
    pub(super) move_time: Option<Duration>,
    pub(super) out: Option<PathBuf>,
    pub(super) force: bool,
}

impl Grading {
    const DEFAULT_POSITIONS: u64 = 600;
    /// Every mark is kept until the end, at about a kilobyte each while they are written.
    pub(crate) const MAX_POSITIONS: u64 = 1_000_000;

    /// Grades the player with this spec on 600 random positions.
    pub fn new(player: impl Into<String>) -> Grading {
        let (players, (positions, games, table, worlds)) =
            (vec![player.into()], Default::default());
        let (game, run, phases, file, seed, move_time, out, force) = Default::default();
        Grading {
            game,
            players,
            run,
            positions,
            phases,
            file,
            games,
            table,
            worlds,
            seed,
            move_time,
            out,
            force,
        }
    }

    /// Grades the moves that were made in a run folder, by the players with these `labels`, or by
    /// all if there are none. Only [`positions`](Grading::positions), [`worlds`](Grading::worlds),
    /// [`out`](Grading::out) and [`force`](Grading::force) apply to it.
    pub fn of_run(
        folder: impl Into<PathBuf>,
        labels: impl IntoIterator<Item = impl Into<String>>,
    ) -> Grading {
        let (players, run) = (labels.into_iter().map(Into::into).collect(), Some(folder.into()));
        Grading { players, run, ..Grading::new("") }
    }

    /// Sets the spec of the game, which is `connect4` by default, and may be one of `connectx` or `racko`.
    pub fn game(self, spec: impl Into<String>) -> Grading {
        Grading { game: Some(spec.into()), ..self }
    }

    /// Puts the same positions to a second player, and compares the two by a paired test.
    pub fn against(mut self, player: impl Into<String>) -> Grading {
        self.players.push(player.into());
        self
    }

    /// Sets the number of random positions, or the most moves of a run, which may be up to a million.
    pub fn positions(self, count: u64) -> Grading {
        Grading { positions: Some(count), ..self }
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

    /// Writes a folder for `parlour report`, whose `positions.csv` has a row for each position.
    pub fn out(self, folder: impl Into<PathBuf>) -> Grading {
        Grading { out: Some(folder.into()), ..self }
    }

    /// Sets whether that folder is used even if it holds something.
    pub fn force(self, force: bool) -> Grading {
        Grading { force, ..self }
    }

    /// Grades the players.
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
        self.count()?;
        self.check_first_player(context.registry)?;
        if self.games.is_some() || self.table.is_some() || self.worlds.is_some() {
            return Err(Error::usage("games, a table and worlds are settings for grading Rack-O")
                .suggest("add --game racko, or leave them out"));
        }
        if let Some(run) = &self.run {
            return self.grade_run(run, context, take);
        }
        if self.players.len() > 2 {
            let named = self.players.len();
            return Err(Error::usage(format!(
                "one player is graded, or two are compared, not {named}"
            )));
        }
        match Solvable::find("grade", self.spec(), context.registry)? {
            Solvable::Connect4(kind) => self.grade_players(kind, context, take),
            Solvable::ConnectX(kind) => self.grade_players(kind, context, take),
        }
    }

    /// Most experiments take the game first, so it is easily given in the place of a player.
    fn check_first_player(&self, registry: &Registry) -> Result<()> {
        match self.players.first().filter(|_| self.run.is_none()) {
            Some(first) if registry.find(first).is_ok() && !Path::new(first).exists() => {
                Err(Error::usage(format!("{} is a game, and not a player", quoted(first)))
                    .suggest("name the player first, and the game with --game"))
            }
            _ => Ok(()),
        }
    }

    /// The number of random positions, or the most moves of a run.
    pub(super) fn count(&self) -> Result<u64> {
        let most = Grading::MAX_POSITIONS;
        match self
            .positions
            .unwrap_or(self.run.as_ref().map_or(Grading::DEFAULT_POSITIONS, |_| most))
        {
            count if (1..=most).contains(&count) => Ok(count),
            count => Err(Error::usage(format!(
                "positions must be 1 to {}, not {}",
                grouped(most),
                grouped(count)
            ))),
        }
    }

    pub(super) fn spec(&self) -> &str {
        self.game.as_deref().unwrap_or("connect4")
    }

    fn grade_players<G: Variant>(
        &self,
        kind: &GameKind<Connect4<G>>,
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<()> {
        let shape = Solvable::board("grade", self.spec(), context.registry)?;
        let logs = self.out.as_deref().map(RunFolder::logs_in);
        let loading = LoadContext { logs, ..context.loading(self.move_time)? };
        let load = |player| kind.entrant(&Connect4::on(G::of(shape)), player, &loading);
        let entrants: Vec<_> = Named::all(&self.players)?.iter().map(load).try_collect()?;
        context.note_kinds(entrants.iter().map(|entrant| &entrant.info));
        Solver::shared(shape).map_err(Error::failed)?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let grade =
            |positions: &[State]| self.grade((&entrants, &loading, seed), positions, context, take);

        let Some(PositionsFile { path, column, from_zero }) = self.file.clone() else {
            let phases = if self.phases.is_empty() { &Phase::ALL[..] } else { &self.phases };
            return grade(&sample(shape, self.count()?, phases, seed, &context.cancel)?).map(drop);
        };
        let options =
            Options { column, spelling: Spelling { shape, from_zero }, purpose: Purpose::Grade };
        let (source, tell) = (Source::file(path), relay_to(context.observer));
        let mut problems = Problems::new(&source, &tell);
        let entries =
            problems.read_all(&options, Grading::MAX_POSITIONS as usize, &context.cancel)?;
        if !entries.is_empty() {
            let grades = grade(&entries.iter().map(|(_, entry)| *entry.state).collect_vec())?;
            for ((place, entry), mark) in entries.iter().zip(&grades.players[0].marks) {
                let best = Some(mark.best.clone());
                let solution = Solution { score: mark.score, columns: None, best };
                problems.check(*place, entry, &solution);
            }
        }
        problems.finish()
    }

    fn grade<G: Variant>(
        &self,
        (entrants, loading, seed): (&[Entrant<Connect4<G>>], &LoadContext, u64),
        positions: &[State],
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<Grades> {
        let (executor, observer) = (context.executor()?, context.observer);
        self.claim_folder()?;
        let game = (context.registry.find(self.spec())?, self.spec());
        let infos = entrants.iter().map(|entrant| entrant.info.clone()).collect_vec();
        let mut caveats =
            MidwayFailures::among(&infos, game, loading, executor, observer)?.caveats();
        // Random positions repeat only by chance, which the intervals allow for.
        let repeats =
            (positions.len() - positions.iter().map(State::board).unique().count()) as u64;
        if repeats > 0 && self.file.is_some() {
            let repeats = counted(repeats, "row");
            caveats.push(format!("the file has an earlier position again in {repeats}, so the intervals are too narrow"));
        }
        let players = infos.into_iter().map(|it| PlayerGrades {
            label: it.label,
            spec: it.spec,
            marks: Vec::new(),
        });
        let mut grades =
            Grades { seed: Some(seed), run: None, players: players.collect(), caveats };
        let ending = entrants.iter().zip(&mut grades.players).try_for_each(|(entrant, player)| {
            observer.next_stage();
            grade((entrant, seed), positions, &mut player.marks, executor, observer)
        });
        match ending {
            Err(error) if !error.is_interrupted() => {
                Err(grades.caveats.iter().fold(error, Error::elaborate))
            }
            _ => self.conclude(grades, entrants.len() * positions.len(), context, take),
        }
    }

    fn grade_run(
        &self,
        run: &Path,
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<()> {
        if self.file.is_some() || !self.phases.is_empty() || self.game.is_some() {
            return Err(Error::usage(
                "a run is graded on its own game and positions, not on a file or phases",
            ));
        }
        let mut recorded = Recorded::read(run, &self.players, self.count()?, context)?;
        self.claim_folder()?;
        match recorded.mark(context) {
            Err(error) if !error.is_interrupted() => Err(error),
            _ => self.conclude(recorded.grades, recorded.turns.len(), context, take).map(drop),
        }
    }

    fn claim_folder(&self) -> Result<()> {
        self.out.as_deref().map_or(Ok(()), |out| folder::claim(out, POSITIONS_FILE, self.force))
    }

    /// Saves the grades and hands them over. If they fall short of `planned`, they were interrupted.
    fn conclude(
        &self,
        mut grades: Grades,
        planned: usize,
        context: &Context<'_>,
        take: impl FnOnce(&Grades) -> Result<()>,
    ) -> Result<Grades> {
        let done: u64 = grades.players.iter().map(PlayerGrades::positions).sum();
        let interruption = (done < planned as u64).then(|| {
            format!("interrupted after {} of {} positions", grouped(done), grouped(planned as u64))
        });
        for idle in grades.players.extract_if(.., |player| player.marks.is_empty()) {
            grades.caveats.push(format!("{} has no move that was graded", idle.label));
        }
        if done > 0 {
            grades.caveats.extend(interruption.iter().map(|it| format!("the grading was {it}")));
            self.out.as_deref().map_or(Ok(()), |out| grades.save(out)).and(take(&grades))?;
            let wrote = |out: &PathBuf| format!("wrote {}", out.join(POSITIONS_FILE).display());
            self.out.iter().for_each(|out| context.observer.note(&wrote(out)));
        }
        interruption.map_or(Ok(grades), |message| Err(Error::interrupted(message)))
    }
}
