//! Takes the batches of a run in order. This is the only work that workers cannot share.

use std::ops::ControlFlow::{self, Break, Continue};

use super::batch::{Batch, Results, Rows};
use super::progress::Progress;
use super::record::GameRecord;
use super::referee::Halt;
use super::schedule::{Fixture, Schedule};
use super::streaks::MOST_FORFEITS_IN_A_ROW;
use super::tally::Tally;
use crate::error::{Error, Result};

/// Where the games of a run go, in order. Its methods hold up every worker, so they must be quick.
pub(crate) trait Sink: Send {
    /// Whether [`game`](Sink::game) and [`deal`](Sink::deal) are to be called.
    fn sees_each_game(&self) -> bool {
        false
    }

    fn game(&mut self, _fixture: Fixture<'_>, _record: &GameRecord) {}

    /// Called for each game that is forfeited, whether or not the sink sees each game.
    fn forfeit(&mut self, _fixture: Fixture<'_>, _record: &GameRecord) {}

    /// A deal has just been added to `tally`. Says whether to go on.
    fn deal(&mut self, _tally: &Tally) -> ControlFlow<()> {
        Continue(())
    }

    /// Takes the encoded rows of the games that have just been added.
    fn write(&mut self, _rows: &Rows) -> Result<()> {
        Ok(())
    }

    /// The streak that shows a player to be broken, and ends the run.
    fn most_forfeits_in_a_row(&self) -> u32 {
        MOST_FORFEITS_IN_A_ROW
    }
}

/// Why a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    /// Every game was played, or the sink had seen enough.
    Complete,
    Interrupted,
    /// A player cannot go on. `reason` follows its name in a sentence.
    Broken {
        player: usize,
        reason: String,
        /// Whether it aborted, as when it cannot start, rather than forfeiting too many games.
        gave_up: bool,
    },
    /// The sink, the game's own code or the machine failed.
    Failed(Error),
}

impl Finish {
    /// The end that a halt in the game of `fixture` brings.
    pub(crate) fn of_halt(halt: Halt, fixture: Fixture<'_>) -> Finish {
        match halt {
            Halt::Cancelled => Finish::Interrupted,
            Halt::Failed(error) => Finish::Failed(error),
            Halt::Aborted { seat, detail } => Finish::Broken {
                player: fixture.lineup.player(seat),
                reason: format!("cannot play: {detail}"),
                gave_up: true,
            },
        }
    }

    pub(crate) fn into_result<'a>(self, label: impl FnOnce(usize) -> &'a String) -> Result<()> {
        match self {
            Finish::Complete => Ok(()),
            Finish::Interrupted => Err(Error::interrupted("interrupted")),
            Finish::Broken { player, reason, .. } => {
                Err(Error::failed(format!("{} {reason}", label(player))))
            }
            Finish::Failed(error) => Err(error),
        }
    }
}

pub(super) struct Ledger<'a, S> {
    pub(super) schedule: &'a Schedule,
    pub(super) progress: &'a mut Progress,
    pub(super) sink: &'a mut S,
    pub(super) finish: Option<Finish>,
}

impl<S: Sink> Ledger<'_, S> {
    /// Takes the next batch, unless the run has ended.
    pub(super) fn accept(&mut self, batch: &mut Batch) {
        if self.finish.is_some() {
            return;
        }
        let stop = match &batch.results {
            Results::Counted(deals) => {
                self.progress.merge(deals);
                None
            }
            Results::Records(records) => self.add(batch.games.start, records).break_value(),
        };

        let played = self.progress.games_played(self.schedule);
        batch.rows.truncate((played - batch.games.start) as usize);
        let halt = || Some(Finish::of_halt(batch.halt.clone()?, self.schedule.fixture(played)));
        self.finish = match self.sink.write(&batch.rows) {
            Ok(()) => stop.or_else(halt),
            Err(error) => Some(Finish::Failed(error)),
        };
    }

    /// Adds the `records` that follow the first `skipped` games, up to any that ends the run.
    fn add(&mut self, mut skipped: u64, mut records: &[GameRecord]) -> ControlFlow<Finish> {
        let (schedule, sees_each_game) = (self.schedule, self.sink.sees_each_game());
        let per_deal = schedule.games_per_deal() as u64;
        while !records.is_empty() {
            let due = (per_deal - skipped % per_deal) as usize;
            let mut count = if sees_each_game { due.min(records.len()) } else { records.len() };
            let broken = self.find_broken_player(skipped, &records[..count]);
            count = broken.as_ref().map_or(count, |(played, _)| *played);

            self.progress.add(schedule, &records[..count]);
            if sees_each_game {
                for (record, fixture) in records[..count].iter().zip(schedule.fixtures(skipped)) {
                    self.sink.game(fixture, record);
                }
                if count == due {
                    self.sink.deal(&self.progress.tally).map_break(|()| Finish::Complete)?;
                }
            }
            if let Some((_, finish)) = broken {
                return Break(finish);
            }
            (skipped, records) = (skipped + count as u64, &records[count..]);
        }
        Continue(())
    }

    /// The first player to forfeit too many games in a row, and how many records lead up to that.
    fn find_broken_player(
        &mut self,
        skipped: u64,
        records: &[GameRecord],
    ) -> Option<(usize, Finish)> {
        let streaks = &mut self.progress.forfeits_in_a_row;
        if streaks.are_all_zero() && !records.iter().any(GameRecord::is_forfeit) {
            return None;
        }
        let most = self.sink.most_forfeits_in_a_row();
        let games = records.iter().zip(self.schedule.fixtures(skipped));
        games.zip(1..).find_map(|((record, fixture), played)| {
            if record.is_forfeit() {
                self.sink.forfeit(fixture, record);
            }
            let (player, reason) = streaks.note(fixture.lineup, record, most)?;
            Some((played, Finish::Broken { player, reason, gave_up: false }))
        })
    }
}
