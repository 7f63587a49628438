//! The games of a run folder, played through again and checked against their record.

use std::ops::ControlFlow;
use std::path::Path;

use super::resume::reassemble;
use super::run::{Monitor, conclude};
use crate::dice::Dealer;
use crate::error::{Error, Result};
use crate::game::{Seat, Status};
use crate::registry::Registry;
use crate::runner::{
    Assignment, Crew, Deal, Detail, Finish, Fixture, GameRecord, Job, Ledger, Progress, Rules,
    Schedule, Sink, Tally, Transcript, fold,
};
use crate::store::{GamesReader, Manifest, Record, RunStatus};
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
    pub(crate) transcript: Transcript,
}

impl<'a> Archive<'a> {
    pub(crate) fn open(folder: &'a Path, registry: &'a Registry) -> Result<Archive<'a>> {
        let manifest = Manifest::load(folder)?;
        // Recorded moves need no player, so a run opens even when its bots are gone.
        let game = reassemble(&manifest.plan, &[], None, registry)?;
        Ok(Archive {
            folder,
            registry,
            schedule: manifest.plan.schedule(),
            manifest,
            rules: game.rules,
        })
    }

    pub(crate) fn label(&self, fixture: Fixture<'_>, seat: Seat) -> &str {
        &self.manifest.plan.players[fixture.lineup.player(seat)].label
    }

    fn reader(&self) -> Result<Option<GamesReader<'_>>> {
        let has_rows = self.manifest.plan.record != Record::None && self.manifest.games_done > 0;
        has_rows.then(|| GamesReader::open(self.folder, &self.manifest)).transpose()
    }

    /// Game number `game`, from its moves or else from its seed.
    pub(crate) fn game(&self, game: u64, detail: Detail, crew: &Crew) -> Result<Replayed<'_>> {
        let nth = self.schedule.place_of(game).filter(|&nth| nth < self.manifest.games_done);
        let nth = nth.ok_or_else(|| self.no_such_game(game))?;
        let fixture = self.schedule.fixture(nth);
        let row = self.reader()?.map(|mut reader| reader.find(fixture)).transpose()?;
        let checked = match row {
            Some(row) if self.manifest.plan.record == Record::Moves => {
                self.check(fixture, row, None, detail)
            }
            row => self.check(fixture, self.play_again(nth, crew)?, row.as_ref(), detail),
        };
        checked.map_err(Error::failed)
    }

    fn no_such_game(&self, game: u64) -> Error {
        let held = match self
            .manifest
            .games_done
            .checked_sub(1)
            .map(|nth| self.schedule.fixture(nth).game)
        {
            None => "no games".to_owned(),
            Some(_) if let Some(shard) = self.manifest.plan.shard => {
                format!("only shard {shard}; merge the shards first")
            }
            Some(last) => format!("games 0 to {last}"),
        };
        Error::usage(format!("there is no game {game}: {} holds {held}", self.folder.display()))
    }

    fn players(&self) -> Result<crate::registry::Contest> {
        let plan = &self.manifest.plan;
        let place = "the moves were not recorded, and the games cannot be played again";
        reassemble(plan, &plan.players, None, self.registry).map_err(|error| error.within(place))
    }

    fn play_again(&self, nth: u64, crew: &Crew) -> Result<GameRecord> {
        let (seed, cancel) = (self.manifest.plan.seed, &crew.interrupt);
        let job = Job { schedule: &self.schedule, seed, records_moves: true, cancel };
        let mut records = Vec::new();
        if let Err(halt) = self.players()?.arena.worker(job).play(nth..nth + 1, &mut records) {
            conclude(Finish::of_halt(halt, self.schedule.fixture(nth)), &self.manifest.plan)?;
        }
        Ok(records.swap_remove(0))
    }

    /// Follows the moves of `record`. If it was played again, `row` is what it must agree with.
    fn check<'s>(
        &self,
        fixture: Fixture<'s>,
        record: GameRecord,
        row: Option<&GameRecord>,
        detail: Detail,
    ) -> Result<Replayed<'s>, String> {
        let game = fixture.game;
        let result = |it: &GameRecord| (it.outcome, it.turns, it.scoreboard());
        if let Some(row) = row.filter(|&row| result(row) != result(&record)) {
            return Err(format!(
                "game {game} is recorded as {}, but played again from its seed it is {}; \
                 games.csv was changed, or a player does not repeat itself and needs --record moves",
                row.describe(),
                record.describe()
            ));
        }
        let dealer = Dealer::new(self.manifest.plan.seed, fixture.deal);
        let transcript = self.rules.follow(dealer, record.moves(), detail);
        let transcript =
            transcript.map_err(|fault| format!("game {game} breaks the rules: {fault}"))?;
        let ends_alike = match transcript.status {
            Status::Over(outcome) => outcome == record.outcome,
            Status::ToMove(_) => record.outcome.forfeit().is_some(),
        };
        if !ends_alike
            || (transcript.turns, transcript.scoreboard) != (record.turns, record.scoreboard())
        {
            return Err(format!(
                "game {game} is recorded as {}, but its moves do not lead there",
                record.describe()
            ));
        }
        Ok(Replayed { fixture, record, transcript })
    }

    /// Passes every game to `visit` in order, and then checks that they add up to the tally.
    pub(crate) fn each_game(
        &self,
        detail: Detail,
        crew: &Crew,
        monitor: &dyn Monitor,
        visit: impl FnMut(&Replayed<'_>) -> Result<()> + Send,
    ) -> Result<()> {
        let plan = &self.manifest.plan;
        let mut progress = Progress::new(plan.empty_tally());
        let mut checker = Checker { archive: self, detail, monitor, visit, rows: None };
        let mut reader = self.reader()?;
        let finish = match &mut reader {
            Some(reader) if plan.record == Record::Moves => self.read_all(
                reader,
                Ledger::new(&self.schedule, &mut progress, &mut checker),
                crew,
            )?,
            rows => {
                checker.rows = rows.as_mut();
                let (contest, schedule) = (self.players()?, &self.schedule);
                let deals = self
                    .manifest
                    .tally
                    .deals
                    .checked_sub(1)
                    .map_or(0, |last| schedule.shard.deal(last) + 1);
                let arena = contest.arena.as_ref();
                let assignment =
                    Assignment { arena, schedule, seed: plan.seed, deals, records_moves: true };
                fold(assignment, crew, &mut progress, &mut checker)
            }
        };
        // A run that a broken player ended ends so again, at the same game.
        if !matches!(finish, Finish::Broken { .. })
            || progress.tally.deals < self.manifest.tally.deals
        {
            conclude(finish, plan)?;
        }
        if let Some(reader) = reader.as_mut().filter(|_| self.manifest.status != RunStatus::Running)
        {
            reader.end()?;
        }
        self.check_totals(&progress.tally)
    }

    fn read_all(
        &self,
        reader: &mut GamesReader<'_>,
        mut ledger: Ledger<'_, impl Sink>,
        crew: &Crew,
    ) -> Result<Finish> {
        let mut records = Vec::new();
        for nth in 0..self.manifest.tally.deals {
            reader.read_deal(&self.schedule, nth, &mut records)?;
            if let ControlFlow::Break(finish) = ledger.add(&records) {
                return Ok(finish);
            }
            if crew.interrupt.is_cancelled() {
                return Ok(Finish::Interrupted);
            }
            if nth % 1024 == 0 {
                ledger.tick();
            }
        }
        Ok(Finish::Complete)
    }

    fn check_totals(&self, found: &Tally) -> Result<()> {
        if found.has_same_results(&self.manifest.tally) {
            return Ok(());
        }
        Err(Error::failed(format!(
            "the {} do not add up to the tally in {}/run.json, which counts {}; it was changed, \
             or a player does not repeat itself and needs --record moves",
            counted(found.games(), "game"),
            self.folder.display(),
            grouped(self.manifest.games_done)
        )))
    }
}

struct Checker<'a, 'r, V> {
    archive: &'a Archive<'a>,
    detail: Detail,
    monitor: &'a dyn Monitor,
    visit: V,
    /// The rows that games must agree with, where they are played again.
    rows: Option<&'a mut GamesReader<'r>>,
}

impl<V: FnMut(&Replayed<'_>) -> Result<()> + Send> Sink for Checker<'_, '_, V> {
    fn deal(&mut self, deal: Deal<'_>, _tally: &Tally) -> Result<ControlFlow<()>> {
        for (game, lineup, record) in deal.games() {
            let fixture = Fixture { game, deal: deal.number, lineup };
            let row = self.rows.as_mut().map(|rows| rows.read(fixture)).transpose()?;
            let checked = self.archive.check(fixture, record.clone(), row.as_ref(), self.detail);
            (self.visit)(&checked.map_err(|fault| {
                Error::failed(fault).within(self.archive.folder.join("games.csv").display())
            })?)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self, progress: &Progress) -> Result<()> {
        self.monitor.progress(progress.tally.games(), self.archive.manifest.games_done, "");
        Ok(())
    }
}
