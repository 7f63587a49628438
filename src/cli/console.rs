//! Results to standard output; progress, notes and errors to standard error.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Error, ErrorKind, Result};
use crate::lab::Monitor;
use crate::text::printable;

pub(super) struct Console {
    quiet: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl Console {
    pub(super) fn new(quiet: bool) -> Console {
        Console { quiet, bar: Mutex::new(None) }
    }

    /// Writes results.
    pub(super) fn print(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.beside_bar(|| {
            let mut out = io::stdout().lock();
            out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(Error::output)
        })
    }

    pub(super) fn print_json(&self, json: &serde_json::Value) -> Result<()> {
        self.print(format!("{json:#}\n"))
    }

    /// Something that may mislead whoever reads the results.
    pub(super) fn warn(&self, text: &str) {
        if !self.quiet {
            self.say("warning: ", text);
        }
    }

    /// Shown even when quiet.
    pub(super) fn error(&self, error: &Error) {
        self.end_progress();
        let prefix = if error.kind() == ErrorKind::Interrupted { "" } else { "error: " };
        self.say(prefix, &error.to_string());
    }

    /// Takes the progress bar away.
    pub(super) fn end_progress(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    fn say(&self, prefix: &str, text: &str) {
        // With standard error gone there is nowhere left to complain.
        let _ = self.beside_bar(|| writeln!(io::stderr(), "{prefix}{}", printable(text)));
    }

    fn beside_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar().as_ref() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn bar(&self) -> std::sync::MutexGuard<'_, Option<ProgressBar>> {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Monitor for Console {
    fn note(&self, text: &str) {
        if !self.quiet {
            self.say("note: ", text);
        }
    }

    /// The bar draws itself only on a terminal.
    fn progress(&self, done: u64, total: u64, status: &str) {
        if self.quiet {
            return;
        }
        let mut slot = self.bar();
        let bar = slot.get_or_insert_with(|| {
            let template = "{wide_bar} {human_pos}/{human_len} {msg}";
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::new(total).with_style(style).with_position(done);
            bar.reset_eta();
            bar
        });
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(match status {
            "" => format!("{:>4} left", format!("{:#}", indicatif::HumanDuration(bar.eta()))),
            status => printable(status),
        });
    }
}
