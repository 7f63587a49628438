//! Where the game's type is erased: once per batch, and never per move.

use std::ops::Range;

use super::record::GameRecord;
use super::referee::Halt;
use super::schedule::{Fixture, Schedule};
use super::transcript::Rules;
use crate::cancel::Cancel;
use crate::error::Error;

/// A game and its players, ready to be played by any number of workers.
pub(crate) trait Arena: Send + Sync {
    /// A worker for the calling thread, with player instances of its own.
    fn worker<'a>(&'a self, workload: Workload<'a>, cancel: &'a Cancel) -> Box<dyn Worker + 'a>;

    /// How many games a worker plays side by side, unless it plays them one after another.
    fn games_in_flight(&self) -> Option<usize>;

    /// Takes a player out, so that those after it move up one place.
    fn remove_player(&mut self, player: usize);
}

/// What the workers of one run are to play.
#[derive(Clone, Copy)]
pub(crate) struct Workload<'a> {
    pub(crate) arena: &'a dyn Arena,
    pub(crate) schedule: &'a Schedule,
    pub(crate) seed: u64,
    /// The deals of the whole run, of which the schedule's shard plays its share.
    pub(crate) deals: u64,
    pub(crate) records_moves: bool,
    pub(crate) earlier: Option<&'a dyn PlayedBefore>,
    /// The rules, if each game's luck is to be measured.
    pub(crate) luck_by: Option<&'a dyn Rules>,
}

impl<'a> Workload<'a> {
    /// Games that are all to be played, and of which only the results are kept.
    pub(crate) fn new(arena: &'a dyn Arena, schedule: &'a Schedule, seed: u64, deals: u64) -> Self {
        Workload {
            arena,
            schedule,
            seed,
            deals,
            records_moves: false,
            earlier: None,
            luck_by: None,
        }
    }

    pub(crate) fn recording_moves(self) -> Self {
        Workload { records_moves: true, ..self }
    }
}

/// Games of a run that an earlier one has played already.
pub(crate) trait PlayedBefore: Sync {
    fn has(&self, fixture: Fixture<'_>) -> bool;

    /// Each game is taken once, and in roughly the order of the run.
    fn take(&self, fixture: Fixture<'_>) -> Result<GameRecord, Error>;
}

pub(crate) trait Worker {
    /// Plays a range of the shard's games, up to any halt, and replaces `records` with theirs.
    fn play(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt>;
}
