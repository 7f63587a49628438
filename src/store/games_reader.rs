//! Reads `games.csv` back, a row at a time, and checks it against the run's schedule.

use std::path::Path;

use super::csv_input::CsvInput;
use super::folder::GAMES;
use super::games_ends::torn_length;
use super::games_writer::columns;
use super::manifest::Manifest;
use crate::error::{Error, Result};
use crate::game::{ForfeitReason, Outcome, Scoreboard, Seat};
use crate::runner::{Details, Fixture, GameRecord, Schedule};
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
    manifest: &'a Manifest,
    columns: Vec<String>,
    /// The column `forfeit_seat`, whose place depends on the game.
    forfeit_seat: usize,
    /// The rows read so far.
    rows: u64,
    /// The file's length, if it was cut in mid-row. What is left of that row may look sound.
    torn_at: Option<u64>,
}

impl<'a> GamesReader<'a> {
    pub(crate) fn open(folder: &Path, manifest: &'a Manifest) -> Result<GamesReader<'a>> {
        let columns = columns(&manifest.plan);
        let forfeit_seat = columns.iter().take_while(|name| *name != "forfeit_seat").count();
        Ok(GamesReader {
            input: CsvInput::open(&folder.join(GAMES), &columns)?,
            manifest,
            columns,
            forfeit_seat,
            rows: 0,
            torn_at: torn_length(&folder.join(GAMES), manifest),
        })
    }

    /// The next row, which must be that of `fixture`.
    pub(crate) fn read(&mut self, fixture: Fixture<'_>) -> Result<GameRecord> {
        if !self.advance()? {
            return Err(self.cut_short(fixture));
        }
        self.record(fixture)
    }

    /// The row of `fixture`, wherever it is in the rest of the file.
    pub(crate) fn find(&mut self, fixture: Fixture<'_>) -> Result<GameRecord> {
        while self.advance()? {
            if self.input.integer(GAME) == Some(fixture.game) {
                return self.record(fixture);
            }
        }
        Err(self.cut_short(fixture))
    }

    /// Replaces `records` with the games of the shard's deal `nth`, which must come next.
    pub(crate) fn read_deal(
        &mut self,
        schedule: &Schedule,
        nth: u64,
        records: &mut Vec<GameRecord>,
    ) -> Result<()> {
        records.clear();
        let games = schedule.games_per_deal();
        for fixture in schedule.fixtures(nth * games as u64).take(games) {
            records.push(self.read(fixture)?);
        }
        Ok(())
    }

    /// Checks that no row is left.
    pub(crate) fn end(&mut self) -> Result<()> {
        match self.advance()? {
            true => {
                Err(self.fault(format!("run.json counts only {} games", self.manifest.games_done)))
            }
            false => Ok(()),
        }
    }

    /// An error about the row last read.
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        self.input.fault(cause)
    }

    fn advance(&mut self) -> Result<bool> {
        let has_row = self.input.advance()? && Some(self.input.bytes_read()) != self.torn_at;
        self.rows += u64::from(has_row);
        Ok(has_row)
    }

    fn cut_short(&self, fixture: Fixture<'_>) -> Error {
        let (path, games) = (self.input.path().display(), self.manifest.games_done);
        Error::failed(match self.rows < games {
            true => format!(
                "{path} is cut short: it has {}, and run.json counts {}",
                counted(self.rows, "game"),
                grouped(games)
            ),
            false => format!("{path} was changed: it lacks game {}", fixture.game),
        })
    }

    fn record(&self, fixture: Fixture<'_>) -> Result<GameRecord> {
        let game = &self.manifest.plan.game;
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
            self.columns.get(self.forfeit_seat + 2).map(|_| self.input.cell(self.forfeit_seat + 2));
        let details = (scoreboard.is_some() || moves.is_some()).then(|| {
            let moves = moves.unwrap_or_default().trim_start_matches('\'').to_owned();
            Box::new(Details {
                score: scoreboard.map(|it| (it.rounds, it.points)),
                moves,
                ..Details::default()
            })
        });
        Ok(GameRecord { outcome, turns: self.integer(TURNS)?, details })
    }

    fn outcome(&self) -> Result<Outcome> {
        let game = &self.manifest.plan.game;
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
        let rounds = FIRST_PLAYER + self.manifest.plan.game.seats;
        let points = (rounds + 1..self.forfeit_seat).map(|column| self.integer(column));
        Ok(Scoreboard::new(self.integer(rounds)?, points.collect::<Result<Vec<i32>>>()?))
    }

    fn check_label(&self, column: usize, player: usize) -> Result<()> {
        let label = &self.manifest.plan.players[player].label;
        match self.input.has_label(column, label) {
            true => Ok(()),
            false => Err(self.wrong(column, quoted(label))),
        }
    }

    fn seat(&self, column: usize) -> Result<Seat> {
        let number: usize = self.integer(column)?;
        let mut seats = Seat::all(self.manifest.plan.game.seats);
        seats
            .find(|seat| seat.number() == number)
            .ok_or_else(|| self.wrong(column, "a seat at this table"))
    }

    fn integer<T: std::str::FromStr>(&self, column: usize) -> Result<T> {
        self.input.integer(column).ok_or_else(|| self.wrong(column, "a whole number"))
    }

    fn wrong(&self, column: usize, expected: impl std::fmt::Display) -> Error {
        let (name, found) = (&self.columns[column], quoted(self.input.cell(column)));
        self.fault(format!(
            "{name} is {found}, but should be {expected}; the file is cut short or was changed"
        ))
    }
}
