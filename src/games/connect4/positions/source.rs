//! Positions from arguments, a file or standard input.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{mem, thread};

use itertools::Itertools;

use super::entry::{Entry, Item, Place};
use super::options::Options;
use super::reader::{Batch, MAX_BYTES, Reader};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::parallel::TICK;
use crate::text;

const CHUNK_BYTES: usize = 1 << 20;
/// The lines that are read at a time, and so the most that a layout is recognised from.
const LINES_AT_A_TIME: usize = 2048;
/// The positions that are held before they are handed on.
const MAX_HELD: usize = 1 << 13;

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Arguments(Vec<String>),
    File(PathBuf),
    StandardInput,
}

impl Source {
    /// The file at `path`, where `-` is standard input.
    pub(crate) fn file(path: PathBuf) -> Source {
        if path == Path::new("-") { Source::StandardInput } else { Source::File(path) }
    }

    /// Hands `take` the positions in batches, and never waits for input while it holds any.
    pub(crate) fn read(
        &self,
        options: &Options,
        cancel: &Cancel,
        note: &dyn Fn(&str),
        mut take: impl FnMut(Vec<Item>) -> Result<()>,
    ) -> Result<()> {
        let items_of = |batch: Result<Batch>| {
            let Batch { items, notes } = batch.map_err(|error| error.within(self.name()))?;
            notes.iter().for_each(|text| note(&format!("{}: {text}", self.name())));
            cancel.check().map(|()| items)
        };
        let mut reader = Reader::new(options);
        let mut take_text = |text: &str| {
            let mut held = Vec::new();
            for lines in &text.lines().chunks(LINES_AT_A_TIME) {
                held.extend(items_of(reader.read(lines))?);
                if held.len() >= MAX_HELD {
                    take(mem::take(&mut held))?;
                }
            }
            take(held)
        };
        match self {
            Source::Arguments(arguments) => {
                let item = |(text, number): (&String, _)| Item {
                    place: Place::Argument(number),
                    entry: Entry::from_cell(text.trim(), options.spelling)
                        .and_then(|it| options.purpose.admit(it)),
                };
                return take(arguments.iter().zip(1..).map(item).collect());
            }
            Source::File(path) => take_text(&text::read_file(path, MAX_BYTES)?)?,
            Source::StandardInput => {
                if self.is_typed() {
                    note("waiting for positions, one a line, such as 4453; Ctrl-D ends");
                }
                let chunks = read_in_background();
                loop {
                    match chunks.recv_timeout(TICK) {
                        Ok(chunk) => take_text(&chunk?)?,
                        Err(RecvTimeoutError::Timeout) => cancel.check()?,
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                }
            }
        }
        take(items_of(reader.finish())?)
    }

    /// Whether a person gives the positions one by one, and so wants to hear of each mistake.
    pub(super) fn is_typed(&self) -> bool {
        match self {
            Source::Arguments(_) => true,
            Source::File(_) => false,
            Source::StandardInput => io::stdin().is_terminal(),
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Source::Arguments(_) => "the arguments".to_owned(),
            Source::File(path) => path.display().to_string(),
            Source::StandardInput => "standard input".to_owned(),
        }
    }

    pub(super) fn locate(&self, place: Place) -> String {
        match self {
            Source::File(path) => format!("{}, {place}", path.display()),
            _ => place.to_string(),
        }
    }
}

/// Whole lines of standard input as they arrive. Another thread waits for them, so that this one
/// can notice Ctrl-C.
fn read_in_background() -> Receiver<Result<String>> {
    let (sender, chunks) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let mut pending = Vec::new();
        while let Some(chunk) = next_chunk(&mut io::stdin(), &mut pending).transpose() {
            let has_failed = chunk.is_err();
            if sender.send(chunk).is_err() || has_failed {
                break;
            }
        }
    });
    chunks
}

/// The next whole lines of `input`. What follows the last of them stays in `pending`.
fn next_chunk(input: &mut impl Read, pending: &mut Vec<u8>) -> Result<Option<String>> {
    let mut buffer = vec![0; CHUNK_BYTES];
    while pending.len() as u64 <= MAX_BYTES {
        let fresh = match input.read(&mut buffer) {
            Ok(0) if pending.is_empty() => return Ok(None),
            Ok(0) => return Ok(Some(text::decode(&mem::take(pending)))),
            Ok(length) => &buffer[..length],
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(cause) => return Err(Error::file("read", Path::new("standard input"), &cause)),
        };
        pending.extend(fresh);
        // UTF-16, which is full of zeros, cannot be cut at a byte, and so is read to its end.
        if let Some(rest) = fresh.iter().rev().position(|&byte| byte == b'\n')
            && !pending.contains(&0)
        {
            let lines: Vec<u8> = pending.drain(..pending.len() - rest).collect();
            return Ok(Some(text::decode(&lines)));
        }
    }
    Err(Error::failed("standard input has no end to its line; is it a list of positions?"))
}
