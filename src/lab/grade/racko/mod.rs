//! Grading Rack-O players by the chance of winning that their decisions throw away.

mod grades;

use std::path::Path;

pub use self::grades::RackoGrades;
use self::grades::{DECISIONS_FILE, PlayerLosses};
use super::folder::claim;
use super::grading::Grading;
use super::recorded::{caveats, choose};
use crate::error::{Error, Result};
use crate::game::Seat;
use crate::games::racko::Racko;
use crate::lab::builder::RunBuilder;
use crate::lab::context::Context;
use crate::lab::decisions::{Critic, DEFAULT_WORLDS, Decision, PlayedGame, check_worlds};
use crate::lab::replay::{Archive, Replayed};
use crate::lab::request::IfTaken;
use crate::lab::simulation::Simulation;
use crate::lab::tournament::Tournament;
use crate::registry::Registry;
use crate::store::{Manifest, Record, Summary, files};
use crate::text::{counted, grouped};

const DEFAULT_GAMES: u64 = 200;
const MOST_GAMES: u64 = 100_000;
const OPPONENT: &str = "expert";

impl Grading {
    /// Sets the games of Rack-O that each player plays against `expert`, which are 200 by default.
    pub fn games(self, games: u64) -> Grading {
        Grading { games: Some(games), ..self }
    }

    /// Sets the players at the table in those games, which are 2 by default.
    pub fn table(self, players: usize) -> Grading {
        Grading { table: Some(players), ..self }
    }

    /// Sets the worlds in which each doubtful decision of Rack-O is rolled out, 64 by default.
    pub fn worlds(self, worlds: u64) -> Grading {
        Grading { worlds: Some(worlds), ..self }
    }

    /// Whether its game, or that of its run, is Rack-O.
    pub fn is_racko(&self, registry: &Registry) -> bool {
        let is_racko = |spec: &str| registry.kind::<Racko>(spec).is_ok();
        match &self.run {
            Some(run) => Manifest::load(run).is_ok_and(|it| is_racko(&it.plan.game.spec)),
            None => is_racko(self.spec()),
        }
    }

    /// Grades players of Rack-O. The folder of [`out`](Grading::out) gets `decisions.csv`, and the run
    /// in which they played.
    ///
    /// ```
    /// use parlour::{Context, Grading, Registry};
    ///
    /// let grading = Grading::new("random").game("racko").games(10).worlds(2).seed(1);
    /// let grades = grading.run_racko_in(&Context::new(&Registry::builtin()))?;
    /// assert!(grades.losses()[0].1.value > 0.2);
    /// # Ok::<(), parlour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is cancelled, a player cannot play, or the game is another.
    pub fn run_racko_in(&self, context: &Context<'_>) -> Result<RackoGrades> {
        self.check_suits_racko(context.registry)?;
        let grades = match (&self.run, &self.out) {
            (Some(run), out) => {
                out.iter().try_for_each(|out| claim(out, DECISIONS_FILE, self.force))?;
                self.judge(run, context)
            }
            (None, Some(out)) => self.play(out, context).and_then(|()| self.judge(out, context)),
            (None, None) => {
                let folder = tempfile::tempdir().map_err(Error::temporary_file)?;
                self.play(folder.path(), context).and_then(|()| self.judge(folder.path(), context))
            }
        }?;
        if let Some(path) = self.out.as_ref().map(|out| out.join(DECISIONS_FILE)) {
            files::replace(&path, &grades.decisions_sheet().to_csv(true))?;
            context.observer.note(&format!("wrote {}", path.display()));
        }
        Ok(grades)
    }

    fn check_suits_racko(&self, registry: &Registry) -> Result<()> {
        self.count()?;
        check_worlds(self.worlds.unwrap_or(DEFAULT_WORLDS), 1)?;
        let sets_games = self.games.is_some() || self.table.is_some() || self.game.is_some();
        Err(match self.games {
            _ if self.run.is_none() && !self.is_racko(registry) => {
                return registry.kind::<Racko>(self.spec()).map(drop);
            }
            _ if self.file.is_some() || !self.phases.is_empty() => {
                Error::usage("Rack-O is graded on whole games, not on a file or phases")
            }
            _ if self.run.is_some() && sets_games => {
                Error::usage("a run is graded on its own games")
                    .suggest("--positions limits the decisions that are graded")
            }
            _ if self.run.is_none() && self.positions.is_some() => {
                Error::usage("Rack-O is graded on whole games, not on positions")
                    .suggest("give --games")
            }
            Some(games) if !(1..=MOST_GAMES).contains(&games) => Error::usage(format!(
                "games must be 1 to {}, not {}",
                grouped(MOST_GAMES),
                grouped(games)
            )),
            _ => return Ok(()),
        })
    }

    /// Has each player meet the opponent on the same deals, in a run that `folder` keeps.
    fn play(&self, folder: &Path, context: &Context<'_>) -> Result<()> {
        let (games, table) = (self.games.unwrap_or(DEFAULT_GAMES), self.table.unwrap_or(2));
        context.registry.game::<Racko>(self.spec(), table)?;
        let opponents = (1..table).map(|number| format!("opponent {number}={OPPONENT}"));
        match &self.players[..] {
            [only] => {
                let players = [only.clone()].into_iter().chain(opponents);
                self.play_run(Simulation::new(self.spec(), players).games(games), folder, context)
            }
            all => {
                let gauntlet =
                    Tournament::new(self.spec(), all).games(games).table(table).strict(true);
                self.play_run(opponents.fold(gauntlet, Tournament::against), folder, context)
            }
        }
    }

    fn play_run(&self, run: impl RunBuilder, folder: &Path, context: &Context<'_>) -> Result<()> {
        let if_taken = if self.force { IfTaken::Replace } else { IfTaken::Refuse };
        let run =
            run.with(|request| (request.seed, request.move_time) = (self.seed, self.move_time));
        run.out(folder).if_taken(if_taken).record(Record::Moves).run_in(context)?;
        context.observer.next_stage();
        Ok(())
    }

    fn judge(&self, folder: &Path, context: &Context<'_>) -> Result<RackoGrades> {
        let (archive, executor) = (Archive::open(folder, context.registry)?, context.executor()?);
        let (plan, within) =
            (&archive.manifest.plan, |error: Error| error.within(folder.display()));
        archive.check_has_moves()?;
        let (chosen, most) = match self.run {
            Some(_) => (choose(plan, &self.players).map_err(within)?, self.count()?),
            None => ((0..self.players.len()).collect(), Grading::MAX_POSITIONS),
        };
        let game: Racko = context.registry.game(&plan.game.spec, plan.game.sides)?;
        let (worlds, of_limits) = (self.worlds.unwrap_or(DEFAULT_WORLDS), game.warning_of_limits());
        let stop = executor.interrupt.child();
        let critic = Critic::new(&game, worlds, &stop)?;
        let place_of = |played: &Replayed<'_>, seat: Seat| {
            chosen.iter().position(|&player| player == played.fixture.lineup.player(seat))
        };
        let judge = |played: &Replayed<'_>| {
            let is_graded = |seat| place_of(played, seat).is_some();
            critic.clone().judge(&PlayedGame::read(&game, &archive, played)?, is_graded, |_| ())
        };

        let mut players =
            Vec::from_iter(chosen.iter().map(|&it| PlayerLosses::new(&plan.players[it])));
        let (mut games, mut graded) = (0, 0);
        let take = |played: &Replayed<'_>, decisions: Vec<Decision>| {
            graded += decisions.len() as u64;
            if graded > most {
                stop.cancel();
                let reason = format!("no whole game's moves fit in {}", counted(most, "position"));
                return Err(Error::usage(reason));
            }
            for place in Seat::all(plan.game.sides).filter_map(|side| place_of(played, side)) {
                let own = decisions.iter().filter(|it| place_of(played, it.seat) == Some(place));
                players[place].add_game(played.fixture.deal, own.cloned());
            }
            games += 1;
            Ok(())
        };
        let read = archive.each_game(1, executor, context.observer, judge, take);
        read.or_else(|error| if graded > most && games > 0 { Ok(()) } else { Err(error) })?;

        let mut warnings = caveats(&Summary::new(&archive.manifest), games, most);
        warnings.extend(of_limits);
        for idle in players.extract_if(.., |player| player.games() == 0) {
            warnings.push(format!("{} has no game that was graded", idle.label));
        }
        if players.is_empty() {
            return Err(Error::failed(format!("{} holds no move to grade", folder.display())));
        }
        let (game, seed) = (plan.game.spec.clone(), plan.seed);
        Ok(RackoGrades { game, seed, worlds, players, warnings })
    }
}
