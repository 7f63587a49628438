//! Takes the games of a run in order, and passes on whole deals.

use std::ops::ControlFlow::{self, Break, Continue};

use serde::{Deserialize, Serialize};

use super::queue::Batch;
use super::record::{GameRecord, Thinking};
use super::referee::Halt;
use super::schedule::{Fixture, Lineup, Schedule};
use super::streaks::{MOST_FORFEITS_IN_A_ROW, Streaks};
use super::tally::{Scratch, Tally};
use crate::error::{Error, Result};
use crate::game::Seat;

/// The games of one deal.
#[derive(Clone, Copy)]
pub(crate) struct Deal<'a> {
    pub(crate) number: u64,
    pub(crate) lineups: &'a [Lineup],
    pub(crate) records: &'a [GameRecord],
}

impl<'a> Deal<'a> {
    /// The deal that follows the shard's first `skipped`.
    #[inline]
    pub(crate) fn new(schedule: &'a Schedule, skipped: u64, records: &'a [GameRecord]) -> Deal<'a> {
        let number = schedule.shard.deal(skipped);
        Deal { number, lineups: schedule.lineups(number), records }
    }

    /// Each game with its number in the run.
    #[inline]
    pub(crate) fn games(self) -> impl Iterator<Item = (u64, &'a Lineup, &'a GameRecord)> {
        let first = self.number * self.lineups.len() as u64;
        let games = self.lineups.iter().zip(self.records).enumerate();
        games.map(move |(position, (lineup, record))| (first + position as u64, lineup, record))
    }
}

/// All that a run has played, and all that it needs to go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub(crate) tally: Tally,
    /// The games played so far of the first deal that is not yet in the tally.
    pub(crate) open_deal: Vec<GameRecord>,
    pub(crate) forfeits_in_a_row: Streaks,
    /// Each player's time over the sampled deals.
    pub(crate) thinking: Vec<Thinking>,
}

impl Progress {
    pub(crate) fn new(tally: Tally) -> Progress {
        let thinking = vec![Thinking::default(); tally.players.len()];
        let forfeits_in_a_row = Streaks::new(tally.players.len());
        Progress { tally, open_deal: Vec::new(), forfeits_in_a_row, thinking }
    }

    /// The games played, with those of the open deal.
    pub(crate) fn games_played(&self, schedule: &Schedule) -> u64 {
        self.tally.deals * schedule.games_per_deal() as u64 + self.open_deal.len() as u64
    }
}

/// Where the deals of a run go, in order.
pub(crate) trait Sink: Send {
    /// Takes a deal that has just been added to `tally`, and says whether to go on.
    fn deal(&mut self, _deal: Deal<'_>, _tally: &Tally) -> Result<ControlFlow<()>> {
        Ok(Continue(()))
    }

    /// Called several times a second, between deals.
    fn tick(&mut self, _progress: &Progress) -> Result<()> {
        Ok(())
    }

    /// The streak that shows a player to be broken, and ends the run.
    fn most_forfeits_in_a_row(&self) -> u32 {
        MOST_FORFEITS_IN_A_ROW
    }
}

impl Sink for () {}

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
        /// Whether it said so itself, as when it cannot start, and did not just keep forfeiting.
        gave_up: bool,
    },
    /// The sink failed, or the game itself did.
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

pub(crate) struct Ledger<'a, S> {
    schedule: &'a Schedule,
    progress: &'a mut Progress,
    sink: &'a mut S,
    scratch: Scratch,
    pub(super) finish: Option<Finish>,
}

impl<'a, S: Sink> Ledger<'a, S> {
    pub(crate) fn new(schedule: &'a Schedule, progress: &'a mut Progress, sink: &'a mut S) -> Self {
        Ledger { schedule, progress, sink, scratch: Scratch::new(schedule), finish: None }
    }

    /// Takes the next batch, unless the run has ended.
    pub(super) fn accept(&mut self, batch: &Batch) {
        if self.finish.is_none() {
            self.finish = self.try_accept(batch).break_value();
        }
    }

    pub(crate) fn tick(&mut self) {
        if self.finish.is_none() {
            self.finish = self.sink.tick(self.progress).err().map(Finish::Failed);
        }
    }

    fn try_accept(&mut self, batch: &Batch) -> ControlFlow<Finish> {
        if let Some((played, broken)) = self.find_broken_player(batch) {
            self.add(&batch.records[..played])?;
            return Break(broken);
        }
        self.add(&batch.records)?;
        let Some(halt) = batch.halt.clone() else { return Continue(()) };
        Break(Finish::of_halt(
            halt,
            self.schedule.fixture(self.progress.games_played(self.schedule)),
        ))
    }

    /// The first player to forfeit too many games in a row, and how many records lead up to that.
    fn find_broken_player(&mut self, batch: &Batch) -> Option<(usize, Finish)> {
        let streaks = &mut self.progress.forfeits_in_a_row;
        if streaks.are_all_zero() && batch.records.iter().all(|it| it.outcome.forfeit().is_none()) {
            return None;
        }
        let most = self.sink.most_forfeits_in_a_row();
        let games = batch.records.iter().zip(self.schedule.fixtures(batch.games.start));
        games.zip(1..).find_map(|((record, fixture), played)| {
            let (player, reason) = streaks.note(fixture.lineup, record, most)?;
            Some((played, Finish::Broken { player, reason, gave_up: false }))
        })
    }

    /// Adds the games that come next.
    pub(crate) fn add(&mut self, mut records: &[GameRecord]) -> ControlFlow<Finish> {
        let per_deal = self.schedule.games_per_deal();
        let open_deal = &mut self.progress.open_deal;
        if !open_deal.is_empty() {
            let (needed, rest) = records.split_at(records.len().min(per_deal - open_deal.len()));
            open_deal.extend_from_slice(needed);
            records = rest;
            if open_deal.len() == per_deal {
                let whole = std::mem::take(open_deal);
                self.add_deal(&whole)?;
            }
        }
        let mut deals = records.chunks_exact(per_deal);
        deals.try_for_each(|records| self.add_deal(records))?;
        self.progress.open_deal.extend_from_slice(deals.remainder());
        Continue(())
    }

    #[inline]
    fn add_deal(&mut self, records: &[GameRecord]) -> ControlFlow<Finish> {
        let deal = Deal::new(self.schedule, self.progress.tally.deals, records);
        self.progress.tally.add(deal, self.schedule, &mut self.scratch);
        if self.schedule.is_sampled(deal.number) {
            self.add_thinking(deal);
        }
        match self.sink.deal(deal, &self.progress.tally) {
            Ok(flow) => flow.map_break(|()| Finish::Complete),
            Err(error) => Break(Finish::Failed(error)),
        }
    }

    #[cold]
    fn add_thinking(&mut self, deal: Deal<'_>) {
        for (_, lineup, record) in deal.games() {
            let times = record.details.iter().flat_map(|details| &details.thinking);
            for (seat, time) in Seat::all(self.schedule.seats).zip(times) {
                self.progress.thinking[lineup.player(seat)].add(time);
            }
        }
    }
}
