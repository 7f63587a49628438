//! Standard input, a line at a time, whatever it holds.

use std::cell::LazyCell;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// Far more than any answer needs.
const MAX_LINE_BYTES: usize = 1024;
const CANCEL_POLL: Duration = Duration::from_millis(50);

pub(super) enum Line {
    /// What was typed, without the spaces at either end.
    Text(String),
    TooLong,
    NotUtf8,
    /// Ctrl-D, after which a terminal may give more, or the end of a pipe.
    End,
}

/// Reads on a thread of its own, since Ctrl-C does not wake a blocked read.
pub(super) struct Input {
    /// Started by the first question, so that a command that is refused takes no input.
    lines: LazyCell<Receiver<io::Result<Line>>>,
    cancel: Cancel,
}

impl Input {
    pub(super) fn new(cancel: Cancel) -> Input {
        Input { lines: LazyCell::new(start_reading), cancel }
    }

    pub(super) fn next_line(&self) -> Result<Line> {
        let failed = |cause| Error::failed(format!("cannot read the input: {cause}"));
        while !self.cancel.is_cancelled() {
            match self.lines.recv_timeout(CANCEL_POLL) {
                Ok(line) => return line.map_err(failed),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(Line::End),
            }
        }
        Err(interrupted())
    }
}

fn interrupted() -> Error {
    Error::interrupted("interrupted")
}

fn start_reading() -> Receiver<io::Result<Line>> {
    let (sender, lines) = mpsc::sync_channel(0);
    thread::spawn(move || while sender.send(read_line(&mut io::stdin().lock())).is_ok() {});
    lines
}

/// Takes one whole line off `input`, and keeps only the start of a long one in memory.
fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut bytes = Vec::new();
    let length = input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut bytes)?;
    if length == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Line::TooLong);
    }
    Ok(match str::from_utf8(&bytes) {
        Ok("") => Line::End,
        Ok(text) => Line::Text(text.trim_start_matches('\u{feff}').trim().to_owned()),
        Err(_) => Line::NotUtf8,
    })
}
