//! A worker's finished games, counted and encoded in advance to keep the serial work small.

use std::ops::Range;

use super::progress::Progress;
use super::record::GameRecord;
use super::referee::Halt;
use super::schedule::Schedule;

pub(super) struct Batch {
    /// The games that were asked for, by their places in the shard.
    pub(super) games: Range<u64>,
    pub(super) results: Results,
    pub(super) rows: Rows,
    /// Why fewer games were played.
    pub(super) halt: Option<Halt>,
}

pub(super) enum Results {
    /// Whole deals with no forfeit, which the worker has added up.
    Counted(Box<Progress>),
    /// Games that must be looked at one by one.
    Records(Vec<GameRecord>),
}

impl Batch {
    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let results = match &self.results {
            Results::Counted(_) => {
                (self.games.end - self.games.start) as usize * size_of::<GameRecord>()
            }
            Results::Records(records) => records.iter().map(GameRecord::bytes).sum(),
        };
        size_of::<Batch>() + results + self.rows.bytes.len()
    }
}

/// Turns games into the rows of a file. Workers call it side by side.
pub(crate) trait RowEncoder: Sync {
    /// Appends a row for each of the `records` that follow the shard's first `skipped` games.
    fn encode(&self, schedule: &Schedule, skipped: u64, records: &[GameRecord], rows: &mut Rows);
}

/// The encoded rows of some games, end to end.
#[derive(Default)]
pub(crate) struct Rows {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Rows {
    /// Adds the row that `write` appends.
    #[inline]
    pub(crate) fn push(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.ends.push(self.bytes.len());
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes of a range of the rows.
    pub(crate) fn bytes(&self, rows: Range<usize>) -> &[u8] {
        &self.bytes[self.start_of(rows.start)..self.start_of(rows.end)]
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.ends.truncate(rows);
        self.bytes.truncate(self.start_of(self.ends.len()));
    }

    fn start_of(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before])
    }
}
