//! Writes `games.csv` afresh: after something else has changed it, or without a player's games.

use std::fs;
use std::path::PathBuf;

use super::files;
use super::folder::{GAMES, MANIFEST, RunFolder};
use super::games_ends::is_as_written;
use super::games_writer::GamesWriter;
use super::manifest::Manifest;
use super::plan::{Plan, Record};
use super::recount::{Source, recount};
use crate::error::{Error, Result};
use crate::runner::Progress;
use crate::text::counted;

/// The whole deals that could be read, now in `games.csv`.
struct Rewritten {
    progress: Progress,
    bytes: u64,
    /// Why there are no more of them.
    fault: Option<Error>,
    /// The folder that has the run as it was.
    earlier: PathBuf,
}

impl RunFolder {
    /// Makes `games.csv` and `manifest` agree, and says what it did if they did not. Where rows
    /// are lost, the manifest is wound back, so that those games are played again.
    pub(crate) fn repair(&self, manifest: &mut Manifest) -> Result<Option<String>> {
        let path = self.path().join(GAMES);
        if !has_rows(manifest) {
            manifest.games_csv_bytes = 0;
            return Ok(None);
        }
        if is_as_written(&path, manifest) {
            return Ok(None);
        }
        let Rewritten { progress, bytes, fault, earlier } =
            self.rewrite(manifest, &manifest.plan)?;
        manifest.games_csv_bytes = bytes;
        let what = match fault {
            None => {
                format!("{} was saved by another program, and is written afresh", path.display())
            }
            Some(fault) => {
                manifest.wind_back(progress);
                format!("{fault}. The run goes on after {}", counted(manifest.games_done, "game"))
            }
        };
        Ok(Some(format!("{what}; the files as they were are in {}", earlier.display())))
    }

    /// The run of `manifest` under `plan`, which has fewer players, with all the games that still
    /// count. If any rows are dropped, it also gives the folder that has the run as it was.
    pub(crate) fn narrow(
        &self,
        manifest: &Manifest,
        plan: Plan,
    ) -> Result<(Manifest, Option<PathBuf>)> {
        if !has_rows(manifest) {
            return Ok((manifest.narrowed(plan, None), None));
        }
        let Rewritten { progress, bytes, fault, earlier } = self.rewrite(manifest, &plan)?;
        let mut narrowed = manifest.narrowed(plan, Some(progress));
        narrowed.games_csv_bytes = bytes;
        fault.map_or(Ok((narrowed, Some(earlier))), Err)
    }

    fn rewrite(&self, manifest: &Manifest, plan: &Plan) -> Result<Rewritten> {
        let path = self.path().join(GAMES);
        let (draft, mut progress) = (files::draft_of(&path), Progress::new(plan.empty_tally()));
        let mut writer = GamesWriter::open(draft.clone(), plan, 0)?;
        let fault = match Source::open(self.path(), manifest, plan) {
            Ok(source) => {
                recount(&mut [source], plan, manifest.tally.deals, &mut progress, |deal| {
                    writer.write_deal(deal)
                })?
            }
            Err(_) if !path.exists() => {
                Some(Error::failed(format!("{} is missing", path.display())))
            }
            Err(fault) => Some(fault),
        };
        let adds_up = match fault {
            None => progress.tally.has_same_results(&manifest.tally),
            Some(_) => progress.tally.could_begin(&manifest.tally),
        };
        if !adds_up && plan.players.len() == manifest.plan.players.len() {
            files::remove(&draft)?;
            return Err(Error::failed(format!(
                "{} was changed: its rows do not add up to the totals in {MANIFEST}; put it back \
                 as it was, or move it away to have its games played again",
                path.display()
            )));
        }
        let (bytes, earlier) = (writer.flush()?, self.keep_as_it_is()?);
        fs::rename(&draft, &path).map_err(|cause| Error::file("write", &path, &cause))?;
        Ok(Rewritten { progress, bytes, fault, earlier })
    }

    /// Puts the run into a new folder inside this one, by links where it can.
    fn keep_as_it_is(&self) -> Result<PathBuf> {
        let mut folders = (1..).map(|number| self.path().join(format!("earlier-{number}")));
        let folder =
            folders.find(|folder| fs::symlink_metadata(folder).is_err()).unwrap_or_default();
        for name in [GAMES, MANIFEST].into_iter().filter(|name| self.path().join(name).exists()) {
            let (file, kept) = (self.path().join(name), folder.join(name));
            let link =
                |()| fs::hard_link(&file, &kept).or_else(|_| fs::copy(&file, &kept).map(drop));
            let made = fs::create_dir_all(&folder);
            made.and_then(link).map_err(|cause| Error::file("keep a copy of", &file, &cause))?;
        }
        Ok(folder)
    }
}

fn has_rows(manifest: &Manifest) -> bool {
    manifest.games_done > 0 && manifest.plan.record != Record::None
}
