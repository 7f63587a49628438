//! Makes a `games.csv` that something else has changed fit to be written on.

use std::fs;
use std::path::Path;

use super::audit::is_as_written;
use super::files;
use super::folder::{GAMES, RunFolder};
use super::games_reader::GamesReader;
use super::games_writer::GamesWriter;
use super::manifest::Manifest;
use super::plan::Record;
use crate::error::{Error, Result};
use crate::runner::{Deal, Ledger, Progress};
use crate::text::counted;

impl RunFolder {
    /// Makes `games.csv` and `manifest` agree, and says what it did if they did not.
    ///
    /// The rows that can be read are written afresh. If that is not all of them, the manifest is
    /// wound back, so that the rest are played again.
    pub(crate) fn repair(&self, manifest: &mut Manifest) -> Result<Option<String>> {
        let path = self.path().join(GAMES);
        if manifest.games_done == 0 || manifest.plan.record == Record::None {
            manifest.games_csv_bytes = 0;
            return Ok(None);
        }
        if is_as_written(&path, manifest) {
            return Ok(None);
        }
        let (draft, old) = (files::draft_of(&path), path.with_added_extension("old"));
        fs::copy(&path, &old).map_err(|cause| Error::file("keep a copy of", &path, &cause))?;
        let salvage = Salvage::of(self.path(), manifest, &draft)?;
        fs::rename(&draft, &path).map_err(|cause| Error::file("write", &path, &cause))?;

        manifest.games_csv_bytes = salvage.bytes;
        let what = match salvage.fault {
            None => {
                format!("{} was saved by another program, and is written afresh", path.display())
            }
            Some(fault) => {
                wind_back(manifest, salvage.progress);
                format!("{fault}. The run goes on after {}", counted(manifest.games_done, "game"))
            }
        };
        Ok(Some(format!("{what}; the file as it was is {}", old.display())))
    }
}

/// The whole deals that could be read.
struct Salvage {
    progress: Progress,
    /// Their length, as written afresh.
    bytes: u64,
    /// Why there are no more.
    fault: Option<Error>,
}

impl Salvage {
    fn of(folder: &Path, manifest: &Manifest, target: &Path) -> Result<Salvage> {
        let (schedule, mut records) = (manifest.plan.schedule(), Vec::new());
        let (mut progress, mut sink) = (Progress::new(manifest.plan.empty_tally()), ());
        let mut ledger = Ledger::new(&schedule, &mut progress, &mut sink);
        let mut writer = GamesWriter::open(target.to_owned(), &manifest.plan, 0)?;
        let mut reader = GamesReader::open(folder, manifest);
        for nth in 0..manifest.tally.deals {
            let Ok(rows) = &mut reader else { break };
            if let Err(fault) = rows.read_deal(&schedule, nth, &mut records) {
                reader = Err(fault);
                break;
            }
            writer.write_deal(Deal::new(&schedule, nth, &records))?;
            // Only a sink can end a run here, and this one never does.
            let _ = ledger.add(&records);
        }
        Ok(Salvage { bytes: writer.flush()?, fault: reader.err(), progress })
    }
}

fn wind_back(manifest: &mut Manifest, mut progress: Progress) {
    let schedule = manifest.plan.schedule();
    let next = schedule.fixture(progress.games_played(&schedule));
    if schedule.is_sampled(next.deal) {
        // Rows do not hold what is sampled of the first deals, and those are few.
        *manifest = Manifest::new(manifest.plan.clone());
        return;
    }
    progress.tally.complete_from(&manifest.tally, next.game);
    progress.thinking.clone_from(&manifest.timings.thinking);
    manifest.llr_path.retain(|&(deals, _)| deals <= progress.tally.deals);
    manifest.set_progress(progress);
}
