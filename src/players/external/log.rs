//! Where a bot's standard error goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sha2::{Digest, Sha256};

const MAX_BYTES: u64 = 1 << 20;
const FULL: &[u8] = b"\n[parlour] This log is full, and the rest is left out.\n";

/// A file of bounded size that all the processes of one player share. It is made when first needed,
/// and is open only during a write, since there may be more players than open files allowed.
#[derive(Clone)]
pub(crate) struct Log {
    pub(super) label: Arc<str>,
    path: Arc<Mutex<Option<PathBuf>>>,
}

impl Log {
    /// The log of the player called `label`. Without a `folder` it keeps nothing.
    pub(crate) fn new(folder: Option<&Path>, label: &str) -> Log {
        let path = folder.map(|folder| folder.join(file_name(label)));
        Log { label: label.into(), path: Arc::new(Mutex::new(path)) }
    }

    pub(super) fn write(&self, bytes: &[u8]) {
        let mut path = self.path.lock().unwrap_or_else(PoisonError::into_inner);
        // A log that cannot be written is no reason to stop a run.
        path.take_if(|path| append(path, bytes).is_ok_and(|is_full| is_full));
    }
}

/// Adds what there is room for, and says whether the log is now full.
fn append(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    let open = || File::options().create(true).append(true).open(path);
    let make_folder = || path.parent().map_or(Ok(()), fs::create_dir_all);
    let mut file = open().or_else(|_| make_folder().and_then(|()| open()))?;
    // A resumed run goes on with the same log, and the same bound.
    match (MAX_BYTES - FULL.len() as u64).checked_sub(file.metadata()?.len()) {
        Some(room) if room >= bytes.len() as u64 => file.write_all(bytes).map(|()| false),
        Some(room) => file.write_all(&[&bytes[..room as usize], FULL].concat()).map(|()| true),
        None => Ok(true),
    }
}

/// The label itself where every file system can take it, or else what is left of it and a hash.
fn file_name(label: &str) -> String {
    const MOST_CHARACTERS: usize = 40;
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
    let stem: String = label.chars().take(MOST_CHARACTERS).map(plain).collect();
    if stem == label {
        return format!("{stem}.log");
    }
    let hash: String =
        Sha256::digest(label)[..4].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{stem}-{hash}.log")
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn any_labels_give_plain_and_distinct_file_names() {
        let long = "x".repeat(199);
        let (long_a, long_b) = (format!("{long}a"), format!("{long}b"));
        let labels = ["ann", "Ann", "../ann", "__/ann", "___ann", "é", "è", "..", &long_a, &long_b];
        let names = labels.map(file_name);
        assert_eq!(names[0], "ann.log");
        assert!(names.iter().map(|name| name.to_lowercase()).all_unique());
        for stem in names.iter().map(|name| name.strip_suffix(".log").unwrap()) {
            assert!(stem.len() < 60 && !stem.contains(['/', '.']), "{stem}");
        }
    }

    #[test]
    fn a_log_that_is_opened_again_keeps_its_bound() {
        let folder = tempfile::tempdir().unwrap();
        for _ in 0..3 {
            Log::new(Some(folder.path()), "ann").write(&vec![b'x'; 700_000]);
        }
        let log = fs::read(folder.path().join("ann.log")).unwrap();
        assert_eq!(log.len() as u64, MAX_BYTES);
        assert!(log.ends_with(FULL));
    }
}
