//! Standard input, a line at a time: through a line editor at a terminal, and otherwise as it comes.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::system;

/// Far more than any answer needs.
const MAX_LINE_BYTES: usize = 1024;
const CANCEL_POLL: Duration = Duration::from_millis(50);
/// How long the editor waits to tell the Escape key from the start of an arrow key.
const ESCAPE_WAIT_MS: u16 = 100;

pub(super) enum Line {
    /// What was typed, without the spaces at either end.
    Text(String),
    TooLong,
    NotUtf8,
    /// Ctrl-D, after which a terminal may give more, or the end of a pipe.
    End,
}

/// What the line editor needs for one line. A pipe ignores it.
pub(super) struct Request {
    pub(super) prompt: String,
    /// What the up arrow gives first.
    pub(super) suggestion: Option<String>,
    /// Whether the earlier answers are to be forgotten, since another person has sat down.
    pub(super) clears_history: bool,
}

/// Reads on a thread of its own, since a signal does not wake a blocked read.
pub(super) struct Input {
    requests: Sender<Request>,
    lines: Receiver<Result<Line>>,
    cancel: Cancel,
}

impl Input {
    pub(super) fn new(edits_lines: bool, cancel: Cancel) -> Input {
        let ((requests, inbox), (outbox, lines)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut editor = edits_lines.then(new_editor).transpose();
            inbox.iter().try_for_each(|request| {
                outbox.send(match &mut editor {
                    Ok(Some(editor)) => edit_line(editor, request),
                    Ok(None) => read_line(&mut io::stdin().lock()).map_err(unreadable),
                    Err(cause) => Err(unreadable(cause)),
                })
            })
        });
        Input { requests, lines, cancel }
    }

    pub(super) fn next_line(&self, request: Request) -> Result<Line> {
        self.cancel.check()?;
        let restore_terminal = system::save_terminal_mode();
        self.requests.send(request).map_err(unreadable)?;
        while !self.cancel.is_cancelled() {
            match self.lines.recv_timeout(CANCEL_POLL) {
                Ok(line) => return line,
                Err(RecvTimeoutError::Timeout) => {}
                Err(cause) => return Err(unreadable(cause)),
            }
        }
        // The editor is still waiting for a key, with the terminal's echo turned off.
        restore_terminal();
        Err(interrupted())
    }
}

fn interrupted() -> Error {
    Error::interrupted("interrupted")
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot read the input: {cause}"))
}

fn new_editor() -> rustyline::Result<DefaultEditor> {
    // Without bracketed paste, pasted lines answer one question each.
    let config = Config::builder().auto_add_history(true).bracketed_paste(false);
    DefaultEditor::with_config(config.keyseq_timeout(Some(ESCAPE_WAIT_MS)).build())
}

fn edit_line(editor: &mut DefaultEditor, request: Request) -> Result<Line> {
    let Request { prompt, suggestion, clears_history } = request;
    if clears_history {
        editor.clear_history().map_err(unreadable)?;
    }
    suggestion.map(|text| editor.add_history_entry(text)).transpose().map_err(unreadable)?;
    match editor.readline(&prompt) {
        Ok(text) if text.len() > MAX_LINE_BYTES => Ok(Line::TooLong),
        Ok(text) => Ok(Line::Text(text.trim().to_owned())),
        Err(ReadlineError::Eof) => Ok(Line::End),
        Err(ReadlineError::Interrupted) => Err(interrupted()),
        Err(ReadlineError::Io(cause)) if cause.kind() == io::ErrorKind::InvalidData => {
            Ok(Line::NotUtf8)
        }
        Err(cause) => Err(unreadable(cause)),
    }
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
