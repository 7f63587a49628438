//! Where a bot's standard error goes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::game::Seat;
use crate::player::GameId;

const MAX_BYTES: u64 = 1 << 20;
const FULL: &[u8] = b"\n[parlour] This log is full, and the rest is left out.\n";

/// Each game's part of a log begins with this and its number.
const HEADING: &str = "[parlour] Game ";

/// A file of bounded size that all the processes of one player share. It is made when first needed,
/// and is open only during a write, since there may be more players than open files allowed.
#[derive(Clone)]
pub(crate) struct Log {
    pub(super) label: Arc<str>,
    /// The line that names the game of whoever writes through this clone, or nothing.
    heading: String,
    file: Arc<Mutex<Option<LogFile>>>,
}

struct LogFile {
    path: PathBuf,
    last_heading: String,
    is_in_mid_line: bool,
}

impl Log {
    /// The log of the player called `label`. Without a `folder` it keeps nothing.
    pub(crate) fn new(folder: Option<&Path>, label: &str) -> Log {
        let file = folder.map(|folder| LogFile {
            path: folder.join(file_name(label)),
            last_heading: String::new(),
            is_in_mid_line: false,
        });
        Log { label: label.into(), heading: String::new(), file: Arc::new(Mutex::new(file)) }
    }

    /// The same log, for what is written from `seat` of `game`.
    pub(super) fn of_game(&self, game: Option<&GameId<'_>>, seat: Seat) -> Log {
        let heading = game.map(|GameId { number, labels }| {
            let others = labels.iter().enumerate().filter(|&(at, _)| at != seat.index());
            let others = others.map(|(_, label)| label).join(", ");
            format!("{HEADING}{number}, in seat {seat} against {others}\n")
        });
        Log { heading: heading.unwrap_or_default(), ..self.clone() }
    }

    /// Adds what the bot has written.
    pub(super) fn write(&self, bytes: &[u8]) {
        self.add(bytes, false);
    }

    /// Adds a line of our own.
    pub(super) fn remark(&self, text: &str) {
        self.add(format!("[parlour] {text}\n").as_bytes(), true);
    }

    fn add(&self, bytes: &[u8], starts_a_line: bool) {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.take_if(|file| {
            let heading = if file.last_heading == self.heading { "" } else { &self.heading };
            let breaks_line = file.is_in_mid_line && (starts_a_line || !heading.is_empty());
            let text = [&b"\n"[..breaks_line.into()], heading.as_bytes(), bytes].concat();
            file.last_heading.clone_from(&self.heading);
            file.is_in_mid_line = !bytes.ends_with(b"\n");
            // A log that cannot be written is no reason to stop a run.
            append(&file.path, &text).is_ok_and(|is_full| is_full)
        });
    }

    /// Copies the log of `label` between two folders, which may be the same, with its games under
    /// the numbers that `renumber` gives them.
    pub(crate) fn carry_over(
        label: &str,
        (from, to): (&Path, &Path),
        renumber: impl Fn(u64) -> Option<u64>,
    ) {
        let Ok(log) = fs::read(from.join(file_name(label))) else { return };
        let renumbered = |line: &[u8]| {
            let (game, rest) = str::from_utf8(line).ok()?.strip_prefix(HEADING)?.split_once(',')?;
            Some(match renumber(game.parse().ok()?) {
                Some(game) => format!("{HEADING}{game},{rest}"),
                None => format!("[parlour] A game that no longer counts,{rest}"),
            })
        };
        let lines = log.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| renumbered(line).map_or_else(|| line.into(), Vec::from));
        let _ = fs::create_dir_all(to)
            .and_then(|()| fs::write(to.join(file_name(label)), lines.concat()));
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
