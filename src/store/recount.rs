//! Reads the deals of a run back from its rows, and adds them up again.

use std::path::Path;

use super::games_reader::GamesReader;
use super::manifest::Manifest;
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::runner::{Deal, GameRecord, Ledger, Progress, Schedule};

/// A `games.csv`, read for a plan that may have lost some of its players since.
pub(super) struct Source<'a> {
    reader: GamesReader<'a>,
    /// If it has, the schedule that the rows follow, and whether each of their players is left.
    narrowing: Option<(Schedule, Vec<bool>)>,
}

impl<'a> Source<'a> {
    pub(super) fn open(folder: &Path, manifest: &'a Manifest, plan: &Plan) -> Result<Source<'a>> {
        let narrowing = (manifest.plan.players.len() > plan.players.len()).then(|| {
            let own = Plan { shard: plan.shard, ..manifest.plan.clone() };
            (own.schedule(), own.players_left_in(plan))
        });
        Ok(Source { reader: GamesReader::open(folder, manifest)?, narrowing })
    }

    fn read_deal(
        &mut self,
        schedule: &Schedule,
        nth: u64,
        records: &mut Vec<GameRecord>,
    ) -> Result<()> {
        let Some((own, is_left)) = &self.narrowing else {
            return self.reader.read_deal(schedule, nth, records);
        };
        self.reader.read_deal(own, nth, records)?;
        own.keep_games_among(is_left, records);
        Ok(())
    }
}

/// Takes `deals` deals from the `sources` in turn, gives each to `write` and adds it to
/// `progress`. It stops at a row that cannot be read, and gives the fault.
pub(super) fn recount(
    sources: &mut [Source<'_>],
    plan: &Plan,
    deals: u64,
    progress: &mut Progress,
    mut write: impl FnMut(Deal<'_>) -> Result<()>,
) -> Result<Option<Error>> {
    let (schedule, mut records, mut sink) = (plan.schedule(), Vec::new(), ());
    let mut ledger = Ledger::new(&schedule, progress, &mut sink);
    for (nth, source) in (0..deals).zip((0..sources.len()).cycle()) {
        if let Err(fault) = sources[source].read_deal(&schedule, nth, &mut records) {
            return Ok(Some(fault));
        }
        write(Deal::new(&schedule, nth, &records))?;
        // Only a sink can end a run here, and this one never does.
        let _ = ledger.add(&records);
    }
    Ok(None)
}
