//! The scores that a build has found so far, kept so that it can be killed and started again.
//!
//! A line is `moves score checksum`. It is a fact about a position, so one journal serves builds
//! of any root and depth, and a line that is torn or damaged is simply solved again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::games::connect4::book::key_of;
use crate::games::connect4::{Board, Classic, Score, State, notation};
use crate::system;

const HEADER: &str = "parlour connect4 book journal 1\n";

pub(super) struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Opens or starts a journal, and gives the scores in it by key.
    pub fn open(path: &Path) -> Result<(Journal, BTreeMap<u64, Score>)> {
        let (file, scores) = open_at_new_line(path).map_err(|cause| {
            Error::failed(format!("cannot use {} as a journal: {cause}", path.display()))
        })?;
        Ok((Journal { file, path: path.to_owned() }, scores))
    }

    /// Adds a line for each score, and waits until they are on the disk.
    pub fn record(&mut self, scores: &[(&State, Score)]) -> Result<()> {
        if scores.is_empty() {
            return Ok(());
        }
        let line = |(state, score): &(&State, Score)| {
            let fact = format!("{} {score}", notation::digits(state.moves()));
            format!("{fact} {}\n", checksum(&fact))
        };
        let written = self.file.write_all(String::from_iter(scores.iter().map(line)).as_bytes());
        let synced = written.and_then(|()| self.file.sync_data());
        synced.map_err(|cause| Error::file("write", &self.path, &cause))
    }
}

fn open_at_new_line(path: &Path) -> io::Result<(File, BTreeMap<u64, Score>)> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    if let Some(missing) = HEADER.strip_prefix(&*text) {
        file.write_all(missing.as_bytes())?;
        file.sync_all()?;
        system::sync_folder(&path.with_file_name("."))?;
    } else if !text.starts_with(HEADER) {
        return Err(io::Error::other(format!("its first line is not `{}`", HEADER.trim_end())));
    } else if !text.ends_with('\n') {
        file.write_all(b"\n")?;
    }
    Ok((file, text.lines().filter_map(parse).collect()))
}

fn parse(line: &str) -> Option<(u64, Score)> {
    let (fact, _) = line.rsplit_once(' ').filter(|&(fact, sum)| checksum(fact) == sum)?;
    let (moves, score) = fact.split_once(' ')?;
    Some((key_of(&moves.parse::<Board>().ok()?), Score::checked(Classic, score.parse().ok()?)?))
}

fn checksum(fact: &str) -> String {
    format!("{:08x}", crc32fast::hash(fact.as_bytes()))
}
