//! Reads the games of a run back from its rows, encodes them again and adds them up again.

use super::games_encoder::GamesEncoder;
use super::plan::RunPlan;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::{GameRecord, Progress, RowEncoder, Rows};

/// The games that are held at a time.
const BATCH: u64 = 1024;

pub(super) struct Recount {
    pub(super) progress: Progress,
    /// Why the games ended early.
    pub(super) fault: Option<Error>,
}

/// Counts the first `games` games of `plan`, which `read` gives by their places. `write` gets their
/// rows a batch at a time, with the number of those before.
pub(super) fn recount(
    plan: &RunPlan,
    games: u64,
    cancel: &Cancel,
    mut read: impl FnMut(u64) -> Result<GameRecord>,
    mut write: impl FnMut(&Rows, u64) -> Result<()>,
) -> Result<Recount> {
    let (schedule, encoder) = (plan.schedule(), GamesEncoder::new(plan));
    let mut count = Recount { progress: Progress::new(plan.empty_tally()), fault: None };
    let (mut records, mut rows, mut first) = (Vec::new(), Rows::default(), 0);
    while first < games && count.fault.is_none() {
        cancel.check()?;
        let batch = (first..games.min(first + BATCH)).map(&mut read);
        records
            .extend(batch.map_while(|game| game.map_err(|fault| count.fault = Some(fault)).ok()));
        encoder.encode(&schedule, first, &records, &mut rows);
        write(&rows, first)?;
        count.progress.add(&schedule, &records);
        first += BATCH;
        records.clear();
        rows.truncate(0);
    }
    Ok(count)
}
