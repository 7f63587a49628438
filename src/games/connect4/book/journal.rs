//! The scores that a build has found so far, kept so that it can be killed and started again.
//!
//! A line is `moves score checksum`. It is a fact about a position, so one journal serves builds
//! of any root and depth, and a line that is torn or damaged is simply solved again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::key_of;
use super::openings::Opening;
use crate::games::connect4::notation;
use crate::games::connect4::solver::Score;

const HEADER: &str = "parlour connect4 book journal 1\n";

pub(super) struct Journal(File);

impl Journal {
    /// Opens or starts a journal, and gives the scores in it by key.
    pub fn open(path: &Path) -> io::Result<(Journal, BTreeMap<u64, Score>)> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        if let Some(missing) = HEADER.strip_prefix(&*text) {
            file.write_all(missing.as_bytes())?;
        } else if !text.starts_with(HEADER) {
            let cause = format!("its first line is not `{}`", HEADER.trim_end());
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        } else if !text.ends_with('\n') {
            file.write_all(b"\n")?;
        }
        Ok((Journal(file), text.lines().filter_map(parse).collect()))
    }

    /// Writes without a buffer, so that the line outlives the process.
    pub fn record(&mut self, opening: &Opening, score: Score) -> io::Result<()> {
        let fact = format!("{} {score}", notation::digits(&opening.moves));
        self.0.write_all(format!("{fact} {}\n", checksum(&fact)).as_bytes())
    }
}

fn parse(line: &str) -> Option<(u64, Score)> {
    let (fact, _) = line.rsplit_once(' ').filter(|&(fact, sum)| checksum(fact) == sum)?;
    let (moves, score) = fact.split_once(' ')?;
    Some((key_of(&moves.parse().ok()?), Score::checked(score.parse().ok()?)?))
}

fn checksum(fact: &str) -> String {
    format!("{:08x}", crc32fast::hash(fact.as_bytes()))
}
