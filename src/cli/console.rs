//! Results to standard output; progress, notes and errors to standard error.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Error, ErrorKind, Result};
use crate::lab::Observer;
use crate::text::{grouped, printable, printable_json};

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
        self.print(printable_json(&format!("{json:#}\n")))
    }

    /// Shown even when quiet.
    pub(super) fn error(&self, error: &Error) {
        self.end_progress();
        let prefix = if error.kind() == ErrorKind::Interrupted { "" } else { "error: " };
        self.say(prefix, &error.to_string());
    }

    /// Tells of something that may mislead whoever reads the results.
    pub(super) fn warn(&self, text: &str) {
        if !self.quiet {
            self.say("warning: ", text);
        }
    }

    /// Takes the progress bar away.
    pub(super) fn end_progress(&self) {
        if let Some(bar) = self.bar().take() {
            bar.finish_and_clear();
        }
    }

    /// The bar draws itself only on a terminal.
    fn draw(
        &self,
        template: &str,
        done: u64,
        total: u64,
        message: impl FnOnce(&ProgressBar) -> String,
    ) {
        if self.quiet {
            return;
        }
        let mut slot = self.bar();
        let bar = slot.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let bar = ProgressBar::new(total).with_style(style).with_position(done);
            bar.reset_eta();
            bar
        });
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(message(bar));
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

impl Observer for Console {
    fn note(&self, text: &str) {
        if !self.quiet {
            self.say("note: ", text);
        }
    }

    /// Shown even when quiet.
    fn alert(&self, text: &str) {
        self.say("warning: ", text);
    }

    fn bad_row(&self, error: &Error) {
        self.error(error);
    }

    fn next_stage(&self) {
        self.end_progress();
    }

    /// The bar stands between the bounds.
    fn evidence(&self, games: u64, llr: f64, (lower, upper): (f64, f64)) {
        let status = format!("stronger   LLR {llr:+.2} after {} games", grouped(games));
        let place = (1000.0 * (llr - lower) / (upper - lower)) as u64;
        self.draw("not stronger {wide_bar} {msg}", place, 1000, |_| status);
    }

    fn progress(&self, done: u64, total: u64, status: &str) {
        self.draw("{wide_bar} {human_pos}/{human_len} {msg}", done, total, |bar| match status {
            "" if done == 0 => String::new(),
            "" => format!("{:>4} left", format!("{:#}", indicatif::HumanDuration(bar.eta()))),
            status => printable(status),
        });
    }
}

/// Writes results, as [`Console::print`] does.
impl Write for &Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.beside_bar(|| io::stdout().write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
