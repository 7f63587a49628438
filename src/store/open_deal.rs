//! The rows of a half-played deal. They end `games.csv` while a run plays, and wait in a file of
//! their own while it is stopped, so that `games.csv` then agrees with the other files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::checksum::Checksums;
use super::files;
use super::folder::{GAMES, OPEN_DEAL};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// Leaves only the whole deals in `games.csv`.
pub(super) fn set_aside(folder: &Path, checksums: &Checksums) -> Result<()> {
    let Checksums { whole, open, .. } = *checksums;
    let games = open_games(folder, whole.bytes)?;
    let cut =
        |length| games.set_len(length).map_err(|it| Error::file("write", &folder.join(GAMES), &it));
    if games.metadata().is_ok_and(|file| file.len() <= whole.bytes) {
        return Ok(());
    }
    // Drop any rows past the checkpoint first, to free space in case the disk is full.
    cut(open.bytes)?;
    if open.bytes > whole.bytes {
        files::replace_from(&folder.join(OPEN_DEAL), (&games).take(open.bytes - whole.bytes))?;
    }
    cut(whole.bytes)
}

/// Puts the rows back after the whole deals, and says whether they are as they were written.
pub(super) fn bring_back(folder: &Path, checksums: &Checksums, cancel: &Cancel) -> Result<bool> {
    let Checksums { whole, open, .. } = *checksums;
    let failed = |cause| Error::file("write", &folder.join(GAMES), &cause);
    // A kill may have left an earlier deal's rows aside, so check them before copying them back.
    let are_in = |rows: File| whole.leads_to(open, rows, cancel).unwrap_or(false);
    let aside = folder.join(OPEN_DEAL);
    let mut is_sound = are_in(open_games(folder, whole.bytes)?);
    if !is_sound && File::open(&aside).is_ok_and(are_in) {
        let mut games = open_games(folder, whole.bytes)?;
        let copied = File::open(&aside).and_then(|mut rows| io::copy(&mut rows, &mut games));
        copied.and_then(|_| games.sync_data()).map_err(failed)?;
        is_sound = true;
    }
    cancel.check()?;
    files::remove(&aside).map(|()| is_sound)
}

fn open_games(folder: &Path, offset: u64) -> Result<File> {
    let path = folder.join(GAMES);
    let file = File::options().read(true).write(true).open(&path);
    let placed = file.and_then(|mut file| file.seek(SeekFrom::Start(offset)).map(|_| file));
    placed.map_err(|cause| Error::file("write", &path, &cause))
}
