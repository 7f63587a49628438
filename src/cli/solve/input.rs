//! Positions from arguments, a file or standard input, each with the place that it came from.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use itertools::Itertools;

use super::in_order::TICK;
use crate::cancel::Cancel;
use crate::cli::console::Console;
use crate::error::{Error, Result};
use crate::games::connect4::NotationError;
use crate::games::connect4::positions::{Entry, Fault, Line, Reader};
use crate::lab::Monitor;
use crate::text::{self, counted};

const MAX_FILE_BYTES: u64 = 64 << 20;
const CHUNK_BYTES: usize = 1 << 20;
/// The lines that are held as positions at a time.
const MAX_BATCH: usize = 1 << 18;

/// A position, or why there is none, and the number of its line or argument.
pub(crate) struct Item {
    pub(crate) number: u64,
    pub(crate) entry: Result<Entry, Fault>,
}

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
        console: &Console,
        cancel: &Cancel,
        mut take: impl FnMut(Vec<Item>) -> Result<()>,
    ) -> Result<()> {
        let (mut reader, mut numbers) = (Reader::default(), 1..);
        let mut take_text = |text: &str| {
            if text.contains('\0') {
                let fault = "this is not text; save a spreadsheet as CSV, and unpack an archive";
                return Err(Error::failed(fault).within(self.name()));
            }
            let items = text.lines().zip(&mut numbers).filter_map(|(line, number)| {
                match reader.read(line) {
                    Line::Position(entry) => return Some(Item { number, entry }),
                    Line::Title => console.note(&format!("line {number} is taken for a title")),
                    Line::HeaderWithoutScore => console.note(&format!(
                        "line {number} names no column 'score', so no score is checked"
                    )),
                    Line::Blank => {}
                }
                None
            });
            items.chunks(MAX_BATCH).into_iter().try_for_each(|batch| take(batch.collect()))
        };
        match self {
            Source::Arguments(arguments) => {
                let item = |(moves, number): (&String, _)| Item {
                    number,
                    entry: Entry::new(moves.trim()),
                };
                take(arguments.iter().zip(1..).map(item).collect())
            }
            Source::File(path) => take_text(&text::read_file(path, MAX_FILE_BYTES)?),
            Source::StandardInput => {
                if io::stdin().is_terminal() {
                    console.note("waiting for positions, one a line, such as 4453; Ctrl-D ends");
                }
                let chunks = read_in_background();
                while !cancel.is_cancelled() {
                    match chunks.recv_timeout(TICK) {
                        Ok(chunk) => take_text(&chunk?)?,
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => return Ok(()),
                    }
                }
                Err(Error::interrupted("interrupted"))
            }
        }
    }

    fn name(&self) -> String {
        match self {
            Source::Arguments(_) => "the arguments".to_owned(),
            Source::File(path) => path.display().to_string(),
            Source::StandardInput => "standard input".to_owned(),
        }
    }

    fn place(&self, number: u64) -> String {
        match self {
            Source::Arguments(_) => format!("argument {number}"),
            Source::File(path) => format!("{}, line {number}", path.display()),
            Source::StandardInput => format!("line {number}"),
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
    while pending.len() as u64 <= MAX_FILE_BYTES {
        let fresh = match input.read(&mut buffer) {
            Ok(0) if pending.is_empty() => return Ok(None),
            Ok(0) => return Ok(Some(text::decode(&std::mem::take(pending)))),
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

/// Reports each position that fails, and in the end whether any did.
pub(crate) struct Complaints<'a> {
    source: &'a Source,
    console: &'a Console,
    refused: u64,
    contradicted: u64,
    counts_from_zero: bool,
}

impl<'a> Complaints<'a> {
    pub(crate) fn new(source: &'a Source, console: &'a Console) -> Complaints<'a> {
        Complaints { source, console, refused: 0, contradicted: 0, counts_from_zero: false }
    }

    pub(crate) fn refuse(&mut self, number: u64, fault: &Fault) {
        self.refused += 1;
        self.counts_from_zero |=
            matches!(fault, Fault::Moves { cause: NotationError::CountsFromZero { .. }, .. });
        let is_argument = matches!(self.source, Source::Arguments(_));
        let error = Error::failed(fault).within(self.source.place(number));
        self.console.error(&match fault {
            Fault::Moves { moves, .. } if is_argument && Path::new(moves).is_file() => {
                error.advise("To read positions from that file, put --file before it.")
            }
            _ => error,
        });
    }

    pub(crate) fn contradict(&mut self, number: u64, contradiction: &str) {
        self.contradicted += 1;
        self.console.error(&Error::failed(contradiction).within(self.source.place(number)));
    }

    /// An error unless all went well, given that `accepted` positions were not refused.
    pub(crate) fn verdict(&self, accepted: u64) -> Result<()> {
        let total = counted(accepted + self.refused, "position");
        let error = Error::failed(match (self.refused, self.contradicted) {
            (0, 0) if accepted > 0 => return Ok(()),
            (0, 0) => format!("found no position in {}; write one a line", self.source.name()),
            (refused, 0) => format!("{refused} of {total} refused"),
            (0, wrong) => format!("{wrong} of {total} did not score as expected"),
            (refused, wrong) => {
                format!("{refused} of {total} refused, and {wrong} did not score as expected")
            }
        });
        Err(match self.counts_from_zero && accepted > 0 {
            true => error.advise("If all the columns count from 0, the others were misread too."),
            false => error,
        })
    }
}
