//! Runs a compiler, or the like, over someone's code.

use std::time::Duration;

use super::excerpt::{last_lines, last_words};
use super::launch::Launch;
use super::log::Log;
use super::process::{NoLine, Process};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

const LIMIT: Duration = Duration::from_secs(60);

/// The lines that the tool prints. If it fails, the error's first line is its chief complaint.
pub(crate) fn run(launch: &Launch, cancel: &Cancel) -> Result<Vec<Vec<u8>>> {
    let mut process = Process::spawn(launch, Log::new(None, ""))
        .map_err(|cause| Error::file("run", &launch.executable, &cause))?;
    process.close_input();
    let mut lines = Vec::new();
    let ending = loop {
        match process.receive(LIMIT, cancel) {
            Ok(line) => lines.push(line),
            Err(ending) => break ending,
        }
    };
    let has_ended = ending == NoLine::OutputClosed && process.ends_within(LIMIT, cancel);
    cancel.check()?;
    if !has_ended {
        return Err(Error::failed(format!("it takes more than {LIMIT:?}, or too much memory")));
    }
    if process.stop().success() {
        return Ok(lines);
    }
    let errors = process.last_errors();
    let is_complaint = |line: &&str| line.contains("error:") || line.contains("undefined");
    let complaint = errors.lines().find(is_complaint).and_then(last_words);
    let complaint = complaint.or_else(|| last_words(&errors)).unwrap_or_default();
    Err(Error::failed(complaint).elaborate(last_lines(&errors)))
}
