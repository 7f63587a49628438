//! A worker that measures the luck of each game once it is over, so that no player can see it.

use std::ops::Range;

use super::arena::{Worker, Workload};
use super::record::{GameRecord, LUCK_SCALE};
use super::referee::Halt;
use super::transcript::{MeasureLuck, Transcript};
use crate::cancel::Cancel;

struct MeasuringWorker<'a> {
    worker: Box<dyn Worker + 'a>,
    measure: MeasureLuck<'a>,
    workload: Workload<'a>,
    cancel: &'a Cancel,
}

impl<'a> Workload<'a> {
    pub(crate) fn worker(self, cancel: &'a Cancel) -> Box<dyn Worker + 'a> {
        let Some(measure) = self.luck_by.and_then(|rules| rules.luck_meter()) else {
            return self.arena.worker(self, cancel);
        };
        let worker = self.arena.worker(self.recording_moves(), cancel);
        Box::new(MeasuringWorker { worker, measure, workload: self, cancel })
    }
}

impl Worker for MeasuringWorker<'_> {
    fn play(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt> {
        let Workload { schedule, seed, .. } = self.workload;
        let ending = self.worker.play(games.clone(), records);
        for (place, fixture) in (0..records.len()).zip(schedule.fixtures(games.start)) {
            let transcript = Transcript::new(schedule, seed, fixture.deal, records[place].moves());
            let Some(luck) = (self.measure)(transcript, self.cancel) else {
                records.truncate(place);
                return Err(Halt::Cancelled);
            };
            let luck = luck.map(|luck| (luck * LUCK_SCALE).round() as i32);
            records[place].details.get_or_insert_default().luck = luck;
        }
        ending
    }
}
