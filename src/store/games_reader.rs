//! Reads `games.csv` back, a row at a time, and checks it against the run's schedule.

use std::path::Path;

use super::csv_input::CsvInput;
use super::folder::GAMES;
use super::games_encoder::{columns, lucks};
use super::plan::{Record, RunPlan};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::{ForfeitReason, MAX_SEATS, Outcome, Scoreboard, Seat};
use crate::runner::{Details, Fixture, GameRecord, LUCK_SCALE, Schedule};
use crate::text::{counted, grouped, quoted};

const GAME: usize = 0;
const DEAL: usize = 1;
const OUTCOME: usize = 2;
const WINNER: usize = 3;
const WINNER_SEAT: usize = 4;
const TURNS: usize = 5;
const FIRST_PLAYER: usize = 6;

pub(crate) struct GamesReader<'a> {
    input: CsvInput,
    plan: &'a RunPlan,
    schedule: Schedule,
    /// The games that `run.json` counts.
    games: u64,
    columns: Vec<String>,
    /// The column `forfeit_seat`, whose place depends on the game.
    forfeit_seat: usize,
    /// The rows read so far.
    rows: u64,
}

impl<'a> GamesReader<'a> {
    /// Opens the file of a run that has played `games` games of `schedule`.
    pub(crate) fn open(
        folder: &Path,
        plan: &'a RunPlan,
        schedule: Schedule,
        games: u64,
    ) -> Result<GamesReader<'a>> {
        let (input, columns) = (CsvInput::open(&folder.join(GAMES))?, columns(plan));
        let forfeit_seat = columns.iter().take_while(|name| *name != "forfeit_seat").count();
        let reader = GamesReader { input, plan, schedule, games, columns, forfeit_seat, rows: 0 };
        match (0..).zip(&reader.columns).find(|&(at, name)| reader.input.cell(at) != **name) {
            Some((column, name)) => Err(reader.wrong(column, format!("the heading '{name}'"))),
            None => Ok(reader),
        }
    }

    /// The next game.
    pub(crate) fn read(&mut self) -> Result<GameRecord> {
        self.pass_row()?;
        self.record(self.schedule.fixture(self.rows - 1))
    }

    /// The next game whose players are all among those that `is_left` marks.
    pub(super) fn read_among(&mut self, is_left: &[bool]) -> Result<GameRecord> {
        let skipped =
            self.schedule.fixtures(self.rows).take_while(|it| !it.lineup.is_among(is_left));
        (0..skipped.count()).try_for_each(|_| self.pass_row())?;
        self.read()
    }

    /// The game that follows the shard's first `skipped`, which must not have been passed.
    pub(crate) fn read_at(&mut self, skipped: u64, cancel: &Cancel) -> Result<GameRecord> {
        (self.rows..skipped).try_for_each(|_| cancel.check().and_then(|()| self.pass_row()))?;
        self.read()
    }

    fn pass_row(&mut self) -> Result<()> {
        if self.input.advance()? {
            self.rows += 1;
            return Ok(());
        }
        let (path, rows) = (self.input.path().display(), counted(self.rows, "game"));
        let games = grouped(self.games);
        Err(Error::failed(format!(
            "{path} is cut short: it has {rows}, and run.json counts {games}"
        )))
    }

    /// Checks that no row is left.
    pub(crate) fn end(&mut self) -> Result<()> {
        match self.input.advance()? {
            true => Err(self.input.fault(format!("run.json counts only {} games", self.games))),
            false => Ok(()),
        }
    }

    fn record(&self, fixture: Fixture<'_>) -> Result<GameRecord> {
        let game = &self.plan.game;
        for (column, expected) in [(GAME, fixture.game), (DEAL, fixture.deal)] {
            if self.integer::<u64>(column)? != expected {
                return Err(self
                    .wrong(column, format!("{expected}, as rows go in order with none left out")));
            }
        }
        let outcome = self.outcome()?;
        for seat in Seat::all(game.seats) {
            self.check_label(FIRST_PLAYER + seat.index(), fixture.lineup.player(seat))?;
        }
        if let Some(seat) = outcome.winner() {
            self.check_label(WINNER, fixture.lineup.player(seat))?;
        }
        let scoreboard = game.keeps_score.then(|| self.scoreboard()).transpose()?;
        let moves =
            (self.plan.record == Record::Moves).then(|| self.input.cell(self.forfeit_seat + 2));
        let luck = self.luck()?;
        let details =
            (scoreboard.is_some() || moves.is_some() || self.plan.adjust_luck).then(|| {
                let moves = moves.unwrap_or_default().trim_start_matches('\'').to_owned();
                Box::new(Details {
                    score: scoreboard.map(|it| (it.rounds, it.points)),
                    moves,
                    luck,
                    ..Details::default()
                })
            });
        Ok(GameRecord { outcome, turns: self.integer(TURNS)?, details })
    }

    fn outcome(&self) -> Result<Outcome> {
        let game = &self.plan.game;
        let is = |column, word: &str| self.input.cell(column).eq_ignore_ascii_case(word);
        Ok(if is(OUTCOME, "win") {
            let win = if game.seats > game.sides { Outcome::partners_win } else { Outcome::win };
            win(self.seat(WINNER_SEAT)?)
        } else if is(OUTCOME, "draw") {
            Outcome::DRAW
        } else if is(OUTCOME, "unfinished") {
            Outcome::UNFINISHED
        } else if is(OUTCOME, "forfeit") {
            let column = self.forfeit_seat + 1;
            let reason = ForfeitReason::ALL.into_iter().find(|reason| is(column, reason.name()));
            let reason = reason.ok_or_else(|| self.wrong(column, "the reason for a forfeit"))?;
            Outcome::forfeited(self.seat(self.forfeit_seat)?, reason, game.sides)
        } else {
            return Err(self.wrong(OUTCOME, "win, draw, unfinished or forfeit"));
        })
    }

    fn scoreboard(&self) -> Result<Scoreboard> {
        let rounds = FIRST_PLAYER + self.plan.game.seats;
        let points = (rounds + 1..self.forfeit_seat).map(|column| self.integer(column));
        Ok(Scoreboard::new(self.integer(rounds)?, points.collect::<Result<Vec<i32>>>()?))
    }

    fn luck(&self) -> Result<[i32; MAX_SEATS]> {
        let (mut luck, end) = ([0; MAX_SEATS], self.columns.len());
        for (luck, column) in luck.iter_mut().zip(end - lucks(self.plan)..end) {
            let number = self.input.number(column).filter(|number| number.is_finite());
            let number = number.ok_or_else(|| self.wrong(column, "a number"))?;
            *luck = (number * LUCK_SCALE).round() as i32;
        }
        Ok(luck)
    }

    fn check_label(&self, column: usize, player: usize) -> Result<()> {
        let label = &self.plan.players[player].label;
        match self.input.has_label(column, label) {
            true => Ok(()),
            false => Err(self.wrong(column, quoted(label))),
        }
    }

    fn seat(&self, column: usize) -> Result<Seat> {
        let number: usize = self.integer(column)?;
        let mut seats = Seat::all(self.plan.game.seats);
        seats
            .find(|seat| seat.number() == number)
            .ok_or_else(|| self.wrong(column, "a seat at this table"))
    }

    fn integer<T: std::str::FromStr>(&self, column: usize) -> Result<T> {
        self.input.cell(column).parse().map_err(|_| self.wrong(column, "a whole number"))
    }

    fn wrong(&self, column: usize, expected: impl std::fmt::Display) -> Error {
        let (name, found) = (&self.columns[column], quoted(&self.input.cell(column)));
        self.input.fault(format!(
            "{name} is {found}, but should be {expected}; the file is cut short or was changed"
        ))
    }
}
