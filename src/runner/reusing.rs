//! A worker that plays only the games that an earlier run has not.

use std::ops::Range;

use itertools::Itertools;

use super::arena::{PlayedBefore, Worker};
use super::record::GameRecord;
use super::referee::Halt;
use super::schedule::Schedule;
use crate::cancel::Cancel;

pub(super) struct ReusingWorker<'a> {
    pub(super) worker: Box<dyn Worker + 'a>,
    pub(super) earlier: &'a dyn PlayedBefore,
    pub(super) schedule: &'a Schedule,
    pub(super) cancel: &'a Cancel,
}

impl Worker for ReusingWorker<'_> {
    fn play(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt> {
        records.clear();
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        let (mut played, fixtures) = (Vec::new(), self.schedule.fixtures(games.start));
        for (is_known, stretch) in &games.zip(fixtures).chunk_by(|(_, it)| self.earlier.has(*it)) {
            if is_known {
                for (_, fixture) in stretch {
                    records.push(self.earlier.take(fixture).map_err(Halt::Failed)?);
                }
            } else if let Some((first, last)) = stretch.map(|it| it.0).minmax().into_option() {
                let ending = self.worker.play(first..last + 1, &mut played);
                records.append(&mut played);
                ending?;
            }
        }
        Ok(())
    }
}
