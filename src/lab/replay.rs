//! The games of a run folder, played through again and checked against their record.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use super::observer::Observer;
use super::reassembly::{load_context, reassemble};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::{Diagram, Seat, Status};
use crate::parallel::map_in_order;
use crate::registry::{Contest, LoadContext, Registry};
use crate::runner::{
    Detail, Executor, Finish, Fixture, GameRecord, Progress, Rules, Schedule, Step, Tally,
    Transcript, Worker, Workload,
};
use crate::store::{Manifest, Record, RunStatus, Summary, check_rows, check_sheets};
use crate::text::{counted, grouped};

/// A run folder, open for reading.
pub(crate) struct Archive<'a> {
    folder: &'a Path,
    registry: &'a Registry,
    pub(crate) manifest: Manifest,
    schedule: Schedule,
    rules: Box<dyn Rules>,
}

/// One game, known to follow the rules and to end as recorded.
pub(crate) struct Replayed<'a> {
    pub(crate) fixture: Fixture<'a>,
    pub(crate) record: GameRecord,
    /// The actions that the players chose.
    pub(crate) decisions: usize,
}

impl<'a> Archive<'a> {
    pub(crate) fn open(folder: &'a Path, registry: &'a Registry) -> Result<Archive<'a>> {
        let manifest = Manifest::load(folder)?;
        // Recorded moves need no player, so a run opens even when its bots are gone.
        let rules = reassemble(&manifest.plan, &[], &LoadContext::default(), registry)?.rules;
        Ok(Archive { folder, registry, schedule: manifest.plan.schedule(), manifest, rules })
    }

    pub(crate) fn label(&self, fixture: Fixture<'_>, seat: Seat) -> &str {
        &self.manifest.plan.players[fixture.lineup.player(seat)].label
    }

    /// Fails unless every game's moves were recorded, or follow from the seed.
    pub(super) fn check_has_moves(&self) -> Result<()> {
        let plan = &self.manifest.plan;
        let doubt = plan.players.iter().find(|it| !it.repeatable && plan.record != Record::Moves);
        let Some(label) = doubt.map(|player| &player.label) else { return Ok(()) };
        Err(Error::failed(format!("the moves were not recorded, and {label} may not repeat them"))
            .suggest("play the run again with --record moves")
            .within(self.folder.display()))
    }

    /// Game number `game`, from its moves or else from its seed.
    pub(crate) fn game(&self, game: u64, cancel: &Cancel) -> Result<Replayed<'_>> {
        let nth = self.schedule.place_of(game).filter(|&nth| nth < self.manifest.games_done);
        let nth = nth.ok_or_else(|| self.no_such_game(game))?;
        Ok(self.games_at(&[nth], cancel)?.swap_remove(0))
    }

    /// The same for the games at some `places` among the shard's, in ascending order.
    pub(super) fn games_at(&self, places: &[u64], cancel: &Cancel) -> Result<Vec<Replayed<'_>>> {
        let mut reader = self
            .manifest
            .has_rows()
            .then(|| self.manifest.games_reader(self.folder))
            .transpose()?;
        let players = self.players()?;
        let mut worker = players.as_ref().map(|players| self.worker(players, cancel));
        let game = |&nth: &u64| {
            let row = reader.as_mut().map(|reader| reader.read_at(nth, cancel)).transpose()?;
            Ok(self.replay(nth..nth + 1, Vec::from_iter(row), &mut worker)?.swap_remove(0))
        };
        places.iter().map(game).collect()
    }

    /// The first rows of `games.csv`, as many as `most`.
    pub(super) fn first_rows(&self, most: u64) -> Result<Vec<(Fixture<'_>, GameRecord)>> {
        let mut reader = self.manifest.games_reader(self.folder)?;
        let fixtures = self.schedule.fixtures(0).take(most.min(self.manifest.games_done) as usize);
        fixtures.map(|fixture| Ok((fixture, reader.read()?))).collect()
    }

    /// The position that `moves` lead to in `deal`, if they follow the rules.
    pub(super) fn position(&self, deal: u64, moves: &str) -> Option<Diagram> {
        let mut last = None;
        let followed =
            self.rules.follow(self.transcript(deal, moves), Detail::Diagrams, &mut |step| {
                if let Step::Diagram { diagram, .. } = step {
                    last = Some(diagram);
                }
                ControlFlow::Continue(())
            });
        followed.ok().and(last)
    }

    /// Passes each step of `game` to `tell`, until that fails or the work is cancelled.
    pub(crate) fn tell(
        &self,
        game: &Replayed<'_>,
        detail: Detail,
        cancel: &Cancel,
        mut tell: impl FnMut(Step) -> Result<()>,
    ) -> Result<()> {
        let mut told = Ok(());
        let followed = self.rules.follow(
            self.transcript(game.fixture.deal, game.record.moves()),
            detail,
            &mut |step| {
                told = cancel.check().and_then(|()| tell(step));
                if told.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        );
        followed.map_err(Error::failed).and(told)
    }

    /// Checks every game against the rules, and every file against the games.
    pub(crate) fn verify(&self, executor: &Executor, observer: &dyn Observer) -> Result<()> {
        const BATCH: u64 = 512;
        let faults = check_sheets(self.folder, &Summary::new(&self.manifest));
        if !faults.is_empty() {
            return Err(Error::failed(itertools::join(faults, "\n")));
        }
        self.each_game(BATCH, executor, observer, |_| Ok(()), |_, ()| Ok(()))
    }

    /// Has workers check every game and `prepare` what they can of it, in batches of at most
    /// `batch`. Each then goes to `take` in order. In the end they must add up to the tally.
    pub(super) fn each_game<T: Send>(
        &self,
        batch: u64,
        executor: &Executor,
        observer: &dyn Observer,
        prepare: impl Fn(&Replayed<'_>) -> Result<T> + Sync,
        mut take: impl FnMut(&Replayed<'_>, T) -> Result<()>,
    ) -> Result<()> {
        let (games, threads, stop) =
            (self.manifest.games_done, executor.threads(), executor.interrupt.child());
        let has_rows = self.manifest.has_rows() && games > 0;
        let mut reader = has_rows.then(|| self.manifest.games_reader(self.folder)).transpose()?;
        let batch = (games / (32 * threads as u64)).clamp(1, batch);
        let batches = (0..games).step_by(batch as usize).map(|first| {
            let range = first..games.min(first + batch);
            let rows = reader.as_mut().map(|reader| range.clone().map(|_| reader.read()).collect());
            rows.unwrap_or(Ok(Vec::new())).map(|rows| (range, rows))
        });

        let (players, mut progress) =
            (self.players()?, Progress::new(self.manifest.plan.empty_tally()));
        let start = || players.as_ref().map(|players| self.worker(players, &stop));
        let check = |worker: &mut _, batch: Result<_>| {
            let (range, rows) = batch?;
            let games = self.replay(range, rows, worker)?;
            Ok((games.iter().map(&prepare).collect::<Result<Vec<T>>>()?, games))
        };
        map_in_order(&executor.pool, &stop, (batches, 8 * threads), start, check, |batches| {
            for (prepared, games) in batches {
                games.iter().zip(prepared).try_for_each(|(game, prepared)| take(game, prepared))?;
                progress
                    .add(&self.schedule, &Vec::from_iter(games.into_iter().map(|it| it.record)));
            }
            observer.progress(progress.games_played(&self.schedule), games, "");
            Ok(())
        })
        .map_err(|error| self.or_cut_short(error, &executor.interrupt))?;

        if let Some(reader) = reader.as_mut().filter(|_| self.manifest.status != RunStatus::Running)
        {
            reader.end()?;
        }
        self.check_totals(&progress.tally)?;
        self.check_rows(&executor.interrupt)
    }

    /// Fails if `games.csv` is not as it was written.
    pub(super) fn check_rows(&self, cancel: &Cancel) -> Result<()> {
        check_rows(self.folder, &self.manifest, cancel)
    }

    /// Adds a note to `error` if `games.csv` is too short: a truncated row looks like a bad game.
    fn or_cut_short(&self, error: Error, cancel: &Cancel) -> Error {
        let path = self.folder.join("games.csv");
        let (bytes, written) = (path.metadata().map(|it| it.len()), self.manifest.games_csv_bytes);
        match bytes {
            Ok(bytes) if bytes < written && !cancel.is_cancelled() => error.elaborate(format!(
                "{} is cut short, or was saved again: it has {} of the {} that were written.",
                path.display(),
                grouped(bytes),
                counted(written, "byte")
            )),
            _ => error,
        }
    }

    fn no_such_game(&self, game: u64) -> Error {
        let last = self.manifest.games_done.checked_sub(1);
        let held = match (last, self.manifest.plan.shard) {
            (None, _) => "no games".to_owned(),
            (_, Some(shard)) => format!("only shard {shard}; merge the shards first"),
            (Some(last), None) => format!("games 0 to {last}"),
        };
        Error::usage(format!("there is no game {game}: {} holds {held}", self.folder.display()))
    }

    /// The players, if the games must be played again because their moves were not recorded.
    fn players(&self) -> Result<Option<Contest>> {
        let plan = &self.manifest.plan;
        let place = "the moves were not recorded, and the games cannot be played again";
        let players = || {
            reassemble(plan, &plan.players, &load_context(plan)?, self.registry)
                .map_err(|it| it.within(place))
        };
        (plan.record != Record::Moves).then(players).transpose()
    }

    fn worker<'w>(&'w self, players: &'w Contest, cancel: &'w Cancel) -> Box<dyn Worker + 'w> {
        let (arena, plan) = (players.arena.as_ref(), &self.manifest.plan);
        let workload = Workload::new(arena, &self.schedule, plan.seed, plan.deals);
        let luck_by = plan.adjust_luck.then_some(self.rules.as_ref());
        Workload { luck_by, ..workload.recording_moves() }.worker(cancel)
    }

    /// Checks a `range` of the games, from their `rows` or as `worker` plays them again.
    fn replay(
        &self,
        range: Range<u64>,
        mut rows: Vec<GameRecord>,
        worker: &mut Option<Box<dyn Worker + '_>>,
    ) -> Result<Vec<Replayed<'_>>> {
        let mut records = Vec::new();
        match worker.as_mut().map(|worker| worker.play(range.clone(), &mut records)) {
            None => records = std::mem::take(&mut rows),
            Some(Ok(())) => {}
            Some(Err(halt)) => {
                let fixture = self.schedule.fixture(range.start + records.len() as u64);
                self.manifest.plan.conclude(Finish::of_halt(halt, fixture))?;
            }
        }
        let games = records.into_iter().zip(self.schedule.fixtures(range.start)).enumerate();
        let checked =
            games.map(|(at, (record, fixture))| self.check(fixture, record, rows.get(at)));
        checked
            .collect::<Result<_, _>>()
            .map_err(|fault| Error::failed(fault).within(self.folder.join("games.csv").display()))
    }

    pub(super) fn transcript<'t>(&'t self, deal: u64, moves: &'t str) -> Transcript<'t> {
        Transcript::new(&self.schedule, self.manifest.plan.seed, deal, moves)
    }

    /// Follows the moves of `record`. If it was played again, `row` is what it must agree with.
    fn check<'s>(
        &self,
        fixture: Fixture<'s>,
        record: GameRecord,
        row: Option<&GameRecord>,
    ) -> Result<Replayed<'s>, String> {
        let game = fixture.game;
        let result = |it: &GameRecord| (it.outcome, it.turns, it.scoreboard());
        if let Some(row) = row.filter(|&row| result(row) != result(&record)) {
            let (recorded, again) = (row.describe(), record.describe());
            let again = if again == recorded { "scored differently" } else { &again };
            return Err(format!(
                "game {game} is recorded as {recorded}, but played again from its seed it is {again}; \
                 games.csv was changed, or a player does not repeat itself and needs its moves recorded"
            ));
        }

        let transcript = self.transcript(fixture.deal, record.moves());
        let end = self.rules.follow(transcript, Detail::None, &mut |_| ControlFlow::Continue(()));
        let end = end.map_err(|fault| format!("game {game} breaks the rules: {fault}"))?;
        let ends_alike = match end.status {
            Status::Over(outcome) => outcome == record.outcome,
            Status::ToMove(_) => record.is_forfeit(),
        };
        if !ends_alike || (end.turns, end.scoreboard) != (record.turns, record.scoreboard()) {
            let recorded = record.describe();
            return Err(format!(
                "game {game} is recorded as {recorded}, but its moves do not lead there"
            ));
        }
        Ok(Replayed { fixture, record, decisions: end.decisions })
    }

    fn check_totals(&self, found: &Tally) -> Result<()> {
        if found.has_same_results(&self.manifest.tally) {
            return Ok(());
        }
        Err(Error::failed(format!(
            "the {} do not add up to the tally in {}/run.json, which counts {}; it was changed, \
             or a player does not repeat itself and needs its moves recorded",
            counted(found.games(), "game"),
            self.folder.display(),
            grouped(self.manifest.games_done)
        )))
    }
}
