//! What the two ends of `games.csv` tell, without a look at the rows between.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::games_writer::columns;
use super::manifest::Manifest;
use super::sheet::csv_line;

/// Whether `games.csv` has its header, and the last row that the manifest counts, just where
/// they were written.
pub(super) fn is_as_written(path: &Path, manifest: &Manifest) -> bool {
    let end = manifest.games_csv_bytes;
    let last_row = || {
        let mut windows = (10..40).step_by(4).map(|bits| end.min(1 << bits));
        windows.find_map(|window| {
            let tail = read(path, end - window, window)?;
            let rows = tail.strip_suffix(b"\n")?;
            Some(rows[rows.iter().rposition(|&byte| byte == b'\n')? + 1..].to_vec())
        })
    };
    let last_game =
        manifest.games_done.checked_sub(1).map(|nth| manifest.plan.schedule().fixture(nth).game);
    has_own_header(path, manifest)
        && last_game.is_some_and(|game| {
            last_row().is_some_and(|row| row.starts_with(format!("{game},").as_bytes()))
        })
}

/// The length of a `games.csv` that begins as it was written, and ends early in mid-row.
pub(super) fn torn_length(path: &Path, manifest: &Manifest) -> Option<u64> {
    let length = fs::metadata(path).ok()?.len();
    // An editor may drop the last line break alone.
    let is_torn = length + 1 < manifest.games_csv_bytes
        && has_own_header(path, manifest)
        && read(path, length.checked_sub(1)?, 1)? != b"\n";
    is_torn.then_some(length)
}

fn has_own_header(path: &Path, manifest: &Manifest) -> bool {
    let header = csv_line(columns(&manifest.plan));
    read(path, 0, header.len() as u64) == Some(header)
}

fn read(path: &Path, from: u64, length: u64) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(from)).ok()?;
    (file.take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some(bytes)
}
