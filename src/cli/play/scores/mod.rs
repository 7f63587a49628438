//! The Connect 4 high scores on disk, safe from other sittings and from kills.

mod format;
mod high_scores;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use self::format::{FORMAT, Unreadable};
pub(super) use self::high_scores::Entry;
use self::high_scores::HighScores;
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::store::{Lock, files};
use crate::text;

/// A full table takes about a kilobyte.
const MAX_BYTES: u64 = 1 << 20;
const REMEDY: &str = "name another file with --scores";

pub(super) struct ScoreFile<'a> {
    /// `None` if no file was named and the user has no data directory.
    path: Option<PathBuf>,
    terminal: &'a Terminal<'a>,
}

/// What a file that this version may replace turns out to hold.
enum Contents {
    Sound(HighScores),
    Damaged { cause: String },
}

impl<'a> ScoreFile<'a> {
    /// The file at `path`, or else the usual one. Neither is touched until it is needed.
    pub(super) fn new(path: Option<PathBuf>, terminal: &'a Terminal<'a>) -> ScoreFile<'a> {
        let usual =
            || Some(ProjectDirs::from("", "", "parlour")?.data_dir().join("connect4-scores.json"));
        ScoreFile { path: path.or_else(usual), terminal }
    }

    /// The table as it stands.
    pub(super) fn load(&self) -> Result<HighScores> {
        let path = &self.resolve()?;
        // The file is only ever replaced whole, so looking at a sound one needs no lock.
        match inspect(path)? {
            Contents::Sound(scores) => Ok(scores),
            Contents::Damaged { .. } => self.read_locked(path, &lock(path)?),
        }
    }

    /// Enters a win, and gives its place in the table if it earns one.
    pub(super) fn record(&self, entry: Entry) -> Result<Option<usize>> {
        let path = &self.resolve()?;
        let lock = lock(path)?;
        let mut scores = self.read_locked(path, &lock)?;
        let place = scores.insert(entry);
        if place.is_some() {
            files::replace(path, format::write(&scores).as_bytes())?;
        }
        Ok(place)
    }

    /// The file itself, past any link, so that the link survives and all sittings share a lock.
    fn resolve(&self) -> Result<PathBuf> {
        let homeless = || Error::failed("you have no data directory; name a file with --scores");
        let path = self.path.as_ref().ok_or_else(homeless)?;
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(Error::failed(format!("{} is not a plain file; {REMEDY}", path.display())));
        }
        let Ok(target) = fs::read_link(path) else { return Ok(path.clone()) };
        Ok(fs::canonicalize(path).unwrap_or_else(|_| path.with_file_name("").join(target)))
    }

    /// Reads the table, or sets a damaged file aside and starts a new one.
    fn read_locked(&self, path: &Path, _lock: &Lock) -> Result<HighScores> {
        let cause = match inspect(path)? {
            Contents::Sound(scores) => return Ok(scores),
            Contents::Damaged { cause } => cause,
        };
        let aside = files::set_aside(path)?;
        self.terminal.complain(&Error::failed(format!(
            "{} is damaged ({cause}); it has been set aside as {}, and the high scores start anew",
            path.display(),
            aside.display()
        )));
        Ok(HighScores::default())
    }
}

fn inspect(path: &Path) -> Result<Contents> {
    let text = match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => String::new(),
        Ok(found) if found.len() > MAX_BYTES => {
            return Ok(Contents::Damaged { cause: "it is far too large".to_owned() });
        }
        _ => text::read_file(path, MAX_BYTES)?,
    };
    match format::read(&text) {
        Ok(scores) => Ok(Contents::Sound(scores)),
        Err(Unreadable::Damaged { cause }) => Ok(Contents::Damaged { cause }),
        Err(Unreadable::Newer { format }) => Err(Error::failed(format!(
            "{} has format {format}, and this version reads only {FORMAT}; upgrade parlour, or \
             {REMEDY}",
            path.display()
        ))),
    }
}

/// Waits for other sittings, and holds them off until the result is dropped. The lock is on a
/// file of its own, because each write puts a new file in the table's place.
fn lock(path: &Path) -> Result<Lock> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder, &cause))?;
    }
    let path = path.with_added_extension("lock");
    Lock::acquire(&path).map_err(|cause| Error::file("lock", &path, &cause))
}
