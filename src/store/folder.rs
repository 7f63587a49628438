//! A run folder that this process, and no other, may write.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::checksum::Checksums;
use super::games_encoder::GamesEncoder;
use super::games_writer::GamesWriter;
use super::lock::Lock;
use super::manifest::{Manifest, RunStatus};
use super::plan::Record;
use super::summary::Summary;
use super::{files, open_deal, pages};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::{RowEncoder, Rows};
use crate::system;
use crate::text::shell_word;

pub(super) const MANIFEST: &str = "run.json";
pub(super) const GAMES: &str = "games.csv";
pub(super) const CROSS_TABLE: &str = "crosstable.csv";
pub(super) const OPEN_DEAL: &str = "open-deal.rows";
/// A file of this name is the run's only if its plan asks for one. Otherwise it is the user's.
pub(crate) const ROUNDS: &str = "rounds.csv";
const LOCK: &str = ".lock";
const LOGS: &str = "logs";
/// Where a run is put together before it takes the place of the folder's own.
const STAGE: &str = ".stage";
const UNFINISHED: &str = "UNFINISHED.txt";
/// The files that are made from the manifest, and that go stale when it changes.
const DERIVED: [&str; 8] = [
    "summary.csv",
    "seats.csv",
    "lengths.csv",
    "openings.csv",
    "pairings.csv",
    "ratings.csv",
    CROSS_TABLE,
    "report.html",
];

pub(crate) struct RunFolder {
    path: PathBuf,
    /// `games.csv`, while it is being written.
    games: Option<File>,
    /// Its length when it was last synced between checkpoints.
    synced_bytes: u64,
    /// The rows that the saved manifest accounts for.
    committed: Option<Checksums>,
    lock: Lock,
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
    pub(crate) fn create(path: &Path, force: bool, cancel: &Cancel) -> Result<RunFolder> {
        let folder = RunFolder::claim(path, force, cancel)?;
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
        cancel: &Cancel,
        write: impl FnOnce(&mut RunFolder) -> Result<()>,
    ) -> Result<()> {
        let (folder, stage) = (RunFolder::claim(path, force, cancel)?, path.join(STAGE));
        let move_in = |name| {
            let (staged, file) = (stage.join(name), path.join(name));
            let moved = if staged.exists() { fs::rename(staged, &file) } else { Ok(()) };
            moved.map_err(|cause| Error::file("write", &file, &cause))
        };
        // A leftover staging folder does no harm, and the next attempt clears it.
        let remove_stage = || drop(fs::remove_dir_all(&stage));
        let written =
            RunFolder::create(&stage, true, cancel).and_then(|mut staged| write(&mut staged));
        written.inspect_err(|_| remove_stage())?;
        folder.clear()?;
        files_of_a_run().try_for_each(move_in)?;
        remove_stage();
        system::sync_folder(path).map_err(|cause| Error::file("write in", path, &cause))
    }

    fn claim(path: &Path, force: bool, cancel: &Cancel) -> Result<RunFolder> {
        if path.as_os_str().is_empty() {
            return Err(Error::usage("the path of the run folder is empty; name a folder"));
        }
        fs::create_dir_all(path).map_err(|cause| Error::file("make the folder", path, &cause))?;
        // A folder that is not ours is refused before a lock file is left in it.
        if !force && !path.join(LOCK).exists() {
            ensure_empty(path)?;
        }
        let folder = RunFolder::lock(path, cancel)?;
        // A folder that is new must itself outlast a power cut. Its parent need not be readable.
        let _ = system::sync_folder(&path.join(".."));
        if !force {
            ensure_empty(path)?;
        }
        Ok(folder)
    }

    pub(crate) fn lock(path: &Path, cancel: &Cancel) -> Result<RunFolder> {
        let lock = Lock::try_acquire(&path.join(LOCK), cancel);
        let Some(lock) = lock.map_err(|cause| Error::file("write in", path, &cause))? else {
            cancel.check()?;
            return Err(Error::failed(format!(
                "{} is in use by another run; wait for it to end, or choose another folder",
                path.display()
            )));
        };
        Ok(RunFolder { path: path.to_owned(), games: None, synced_bytes: 0, committed: None, lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the files of an earlier run, and no others.
    fn clear(&self) -> Result<()> {
        self.remove(Manifest::load(&self.path).is_ok_and(|it| it.plan.rounds).then_some(ROUNDS))?;
        self.remove(files_of_a_run().rev().chain([UNFINISHED, OPEN_DEAL]))?;
        pages::remove_from(&self.path)?;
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

    /// Gets ready to add games to those that `manifest` accounts for, whose rows must be sound.
    /// It gives the writer for their rows, if the run has any.
    pub(crate) fn start(&mut self, manifest: &mut Manifest) -> Result<Option<GamesWriter>> {
        let listed = manifest.upgrade();
        let (path, plan) = (self.path.join(GAMES), &manifest.plan.clone());
        self.games = None;
        self.remove(plan.rounds.then_some(ROUNDS))?;
        let mut writer = match manifest.games_csv_checksums.clone().filter(|_| manifest.has_rows())
        {
            Some(checksums) => {
                Some(GamesWriter::open(path, plan, manifest.games_played(), checksums)?)
            }
            None if plan.record == Record::None => None,
            None => {
                // The manifest goes first, so that a run killed at any later moment can be resumed.
                if !Manifest::exists_in(&self.path) {
                    self.checkpoint(manifest)?;
                }
                Some(GamesWriter::create(path, plan)?)
            }
        };

        let (schedule, mut progress, mut rows) =
            (plan.schedule(), manifest.progress(), Rows::default());
        if let Some(writer) = &mut writer {
            GamesEncoder::new(plan).encode(&schedule, manifest.games_played(), &listed, &mut rows);
            writer.write(&rows)?;
            manifest.set_checksums(Some(writer.checksums()?));
            self.games = Some(writer.handle()?);
        }
        progress.add(&schedule, &listed);
        manifest.set_progress(progress);
        self.checkpoint(manifest)?;

        let notice = "This run is not finished. 'parlour resume' on this folder finishes it.\n";
        let path = self.path.join(UNFINISHED);
        fs::write(&path, notice).map_err(|cause| Error::file("write", &path, &cause))?;
        pages::remove_from(&self.path)?;
        self.remove(DERIVED.into_iter().chain([OPEN_DEAL])).map(|()| writer)
    }

    /// Waits until the rows written so far are on the disk.
    pub(crate) fn sync_rows(&self) -> Result<()> {
        let synced = self.games.as_ref().map_or(Ok(()), File::sync_data);
        synced.map_err(|cause| Error::file("write", &self.path.join(GAMES), &cause))
    }

    /// Syncs the rows if many have gathered, so that the end of a fast run need not wait for them.
    pub(crate) fn write_behind(&mut self) -> Result<()> {
        const MANY_BYTES: u64 = 4 << 20;
        let written = self.games.as_ref().and_then(|file| file.metadata().ok());
        match written.map(|file| file.len()) {
            Some(bytes) if bytes.abs_diff(self.synced_bytes) > MANY_BYTES => {
                self.synced_bytes = bytes;
                self.sync_rows()
            }
            _ => Ok(()),
        }
    }

    /// Saves `manifest`, once the rows that it accounts for are on the disk.
    pub(crate) fn checkpoint(&mut self, manifest: &Manifest) -> Result<()> {
        if self.lock.is_lost() {
            let path = self.path.display();
            return Err(Error::failed(format!(
                "{path} was removed, or another run has taken it over"
            )));
        }
        self.sync_rows()?;
        let json = serde_json::to_string_pretty(manifest).map_err(Error::failed)?;
        files::replace(&self.path.join(MANIFEST), (json + "\n").as_bytes())?;
        self.committed.clone_from(&manifest.games_csv_checksums);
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
        self.set_open_deal_aside(manifest.games_csv_checksums.as_ref())?;
        if status == RunStatus::Finished {
            self.remove([UNFINISHED])?;
        }
        self.checkpoint(manifest)
    }

    /// Goes back to the last checkpoint, after a failure to write.
    pub(crate) fn roll_back(&mut self) {
        if !self.lock.is_lost() {
            // Resuming cuts the file to the same length, so a failure here does no harm.
            let _ = self.set_open_deal_aside(self.committed.as_ref());
        }
    }

    pub(super) fn set_open_deal_aside(&self, checksums: Option<&Checksums>) -> Result<()> {
        checksums.map_or(Ok(()), |checksums| open_deal::set_aside(&self.path, checksums))
    }
}

/// The manifest comes last, so that it is moved in after the files it describes, and removed first.
fn files_of_a_run() -> impl DoubleEndedIterator<Item = &'static str> {
    DERIVED.into_iter().chain([GAMES, MANIFEST])
}

/// Fails if the folder holds anything.
pub(crate) fn ensure_empty(path: &Path) -> Result<()> {
    let entries = fs::read_dir(path).map_err(|cause| Error::file("read", path, &cause))?;
    // A run that is killed in its first moment leaves no more than these.
    let leftovers = [
        path.join(LOCK),
        Lock::lease_of(&path.join(LOCK)),
        path.join(STAGE),
        files::draft_of(&path.join(MANIFEST)),
    ];
    if entries.flatten().all(|entry| leftovers.contains(&entry.path())) {
        return Ok(());
    }
    let resume =
        if path.join(UNFINISHED).exists() { "finish its run with 'parlour resume', " } else { "" };
    let remedy =
        format!("{resume}choose another folder, or add --force to replace the run's files");
    Err(Error::failed(format!("{} is not empty", path.display())).suggest(remedy))
}
