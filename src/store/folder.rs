//! A run folder that this process, and no other, may write.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::files;
use super::games_writer::GamesWriter;
use super::manifest::{Manifest, RunStatus};
use super::plan::Record;
use super::summary::Summary;
use crate::error::{Error, Result};
use crate::runner::Deal;
use crate::text::shell_word;

pub(super) const MANIFEST: &str = "run.json";
pub(super) const GAMES: &str = "games.csv";
pub(super) const CROSS_TABLE: &str = "crosstable.csv";
const LOCK: &str = ".lock";
const LOGS: &str = "logs";
/// Where a run is put together before it takes the place of the folder's own.
const STAGE: &str = ".stage";
const UNFINISHED: &str = "UNFINISHED.txt";
/// The files that are made from the manifest, and that go stale when it changes.
const DERIVED: [&str; 7] = [
    "summary.csv",
    "seats.csv",
    "lengths.csv",
    "pairings.csv",
    "ratings.csv",
    CROSS_TABLE,
    "report.html",
];

pub(crate) struct RunFolder {
    path: PathBuf,
    games: Option<GamesWriter>,
    /// The length of `games.csv` that the saved manifest accounts for.
    committed: u64,
    /// The system releases this lock however the process ends.
    _lock: File,
}

impl RunFolder {
    /// Where the outside programs of the run in `path` leave their logs.
    pub(crate) fn logs_in(path: &Path) -> PathBuf {
        path.join(LOGS)
    }

    /// The command that goes on with the run in `path`, ready to paste into a shell.
    pub(crate) fn resume_command(path: &Path) -> String {
        format!("parlour resume {}", shell_word(&path.to_string_lossy()))
    }

    /// Whether `path` holds any file that a run there would replace.
    pub(crate) fn has_files_of_a_run(path: &Path) -> bool {
        files_of_a_run().any(|name| path.join(name).exists())
    }

    /// Takes `path` for a new run. It must hold nothing, unless `force` removes an earlier run.
    pub(crate) fn create(path: &Path, force: bool) -> Result<RunFolder> {
        let folder = RunFolder::claim(path, force)?;
        if force {
            folder.clear()?;
        }
        Ok(folder)
    }

    /// As [`create`](Self::create), for a run that `write` finishes in one go. An earlier run
    /// stays as it is unless that succeeds.
    pub(super) fn create_whole(
        path: &Path,
        force: bool,
        write: impl FnOnce(&mut RunFolder) -> Result<()>,
    ) -> Result<()> {
        let (folder, stage) = (RunFolder::claim(path, force)?, path.join(STAGE));
        let move_in = |name| {
            let (staged, file) = (stage.join(name), path.join(name));
            let moved = if staged.exists() { fs::rename(staged, &file) } else { Ok(()) };
            moved.map_err(|cause| Error::file("write", &file, &cause))
        };
        // A stage that stays behind does no harm, and the next try clears it.
        let remove_stage = || drop(fs::remove_dir_all(&stage));
        let written = RunFolder::create(&stage, true).and_then(|mut staged| write(&mut staged));
        written.inspect_err(|_| remove_stage())?;
        folder.clear()?;
        files_of_a_run().try_for_each(move_in)?;
        remove_stage();
        Ok(())
    }

    fn claim(path: &Path, force: bool) -> Result<RunFolder> {
        if path.as_os_str().is_empty() {
            return Err(Error::usage("the path of the run folder is empty; name a folder"));
        }
        fs::create_dir_all(path).map_err(|cause| Error::file("make the folder", path, &cause))?;
        // A folder that is not ours is refused before a lock file is left in it.
        if !force && !path.join(LOCK).exists() {
            ensure_empty(path)?;
        }
        let folder = RunFolder::lock(path)?;
        if !force {
            ensure_empty(path)?;
        }
        Ok(folder)
    }

    pub(crate) fn lock(path: &Path) -> Result<RunFolder> {
        let failed = |cause| Error::file("write in", path, &cause);
        let lock =
            File::options().create(true).append(true).open(path.join(LOCK)).map_err(failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::failed(format!(
                "{} is in use by another run; wait for it to end, or choose another folder",
                path.display()
            ))),
            // Some cluster file systems have no locks, and runs must still work there.
            Ok(()) | Err(TryLockError::Error(_)) => {
                Ok(RunFolder { path: path.to_owned(), games: None, committed: 0, _lock: lock })
            }
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the files of an earlier run, and no others.
    fn clear(&self) -> Result<()> {
        self.remove(files_of_a_run().rev().chain([UNFINISHED]))?;
        let logs = fs::read_dir(RunFolder::logs_in(&self.path)).into_iter().flatten().flatten();
        let is_log = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "log");
        logs.map(|entry| entry.path()).filter(is_log).try_for_each(|log| files::remove(&log))
    }

    fn remove<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<()> {
        names.into_iter().map(|name| self.path.join(name)).try_for_each(|path| {
            files::remove(&files::draft_of(&path))?;
            files::remove(&path)
        })
    }

    /// Gets ready to add games to those that `manifest` accounts for.
    pub(crate) fn start(&mut self, manifest: &mut Manifest) -> Result<()> {
        self.games = None;
        self.committed = manifest.games_csv_bytes;
        // The manifest goes first, so that a run killed at any later moment can be resumed.
        self.checkpoint(manifest)?;
        let notice = "This run is not finished. 'parlour resume' on this folder finishes it.\n";
        files::replace(&self.path.join(UNFINISHED), notice.as_bytes())?;
        self.remove(DERIVED)?;
        if manifest.plan.record != Record::None {
            let games = GamesWriter::open(self.path.join(GAMES), &manifest.plan, self.committed)?;
            self.games = Some(games);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn write_deal(&mut self, deal: Deal<'_>) -> Result<()> {
        self.games.as_mut().map_or(Ok(()), |games| games.write_deal(deal))
    }

    /// Saves `manifest`, which must account for just the deals written so far.
    pub(crate) fn checkpoint(&mut self, manifest: &mut Manifest) -> Result<()> {
        if let Some(games) = &mut self.games {
            manifest.games_csv_bytes = games.flush()?;
        }
        let json = serde_json::to_string_pretty(manifest).map_err(Error::failed)?;
        files::replace(&self.path.join(MANIFEST), (json + "\n").as_bytes())?;
        self.committed = manifest.games_csv_bytes;
        Ok(())
    }

    /// Saves the run as it ends. The manifest says `finished` only once all else is in place.
    pub(crate) fn finish(&mut self, manifest: &mut Manifest) -> Result<()> {
        let status = std::mem::replace(&mut manifest.status, RunStatus::Running);
        let saved = self.checkpoint(manifest);
        manifest.status = status;
        saved?;
        for (name, sheet) in Summary::new(manifest).sheets() {
            files::replace(&self.path.join(name), &sheet.to_csv(true))?;
        }
        if status == RunStatus::Finished {
            self.remove([UNFINISHED])?;
        }
        self.checkpoint(manifest)
    }

    /// Goes back to the last checkpoint, after a failure to write.
    pub(crate) fn roll_back(&mut self) {
        if let Some(games) = self.games.take() {
            games.abandon(self.committed);
        }
    }
}

/// The manifest is last, so that it comes after the files that it vouches for, and goes before them.
fn files_of_a_run() -> impl DoubleEndedIterator<Item = &'static str> {
    DERIVED.into_iter().chain([GAMES, MANIFEST])
}

/// Fails if the folder holds anything.
pub(crate) fn ensure_empty(path: &Path) -> Result<()> {
    let entries = fs::read_dir(path).map_err(|cause| Error::file("read", path, &cause))?;
    // A run that is killed in its first moment leaves no more than these.
    let leftovers = [path.join(LOCK), path.join(STAGE), files::draft_of(&path.join(MANIFEST))];
    if entries.flatten().all(|entry| leftovers.contains(&entry.path())) {
        return Ok(());
    }
    let resume =
        if path.join(UNFINISHED).exists() { "finish its run with 'parlour resume', " } else { "" };
    Err(Error::failed(format!(
        "{} is not empty; {resume}choose another folder, or add --force to replace the run's files",
        path.display()
    )))
}
