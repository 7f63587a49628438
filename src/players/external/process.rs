//! A bot's running process, and its three pipes. No call here waits without a limit.

use std::io::{self, Read, Write};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::clock::Clock;
use super::launch::Launch;
use super::log::Log;
use super::sandbox::Sandbox;
use crate::cancel::Cancel;
use crate::parallel::TICK;
use crate::system::{Pipes, Resource, Supervisor};

pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
const KEPT_ERROR_BYTES: usize = 4096;

/// A bot under its supervisor. Dropping it kills the bot and all that the bot has started.
pub(super) struct Process {
    supervisor: Supervisor,
    pipes: Pipes,
    is_stopped: bool,
    unsent: Vec<u8>,
    received: Vec<u8>,
    last_errors: Vec<u8>,
    /// How many more answers to block on before trying to spin-wait again.
    sleeps_due: u32,
    sleeps_after_a_miss: u32,
    /// When its memory was last measured, if that is capped.
    measured_at: Option<Instant>,
    pub(super) log: Log,
}

/// Why no line came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NoLine {
    OutputClosed,
    TooLong,
    TimedOut,
    OutOfMemory,
    Cancelled,
}

impl Process {
    pub(super) fn spawn(launch: &Launch, log: Log) -> io::Result<Process> {
        let (supervisor, pipes) = Supervisor::spawn(|command| launch.describe(command))?;
        Ok(Process {
            supervisor,
            pipes,
            is_stopped: false,
            unsent: Vec::new(),
            received: Vec::new(),
            last_errors: Vec::new(),
            sleeps_due: 0,
            sleeps_after_a_miss: 0,
            measured_at: launch.is_sealed().then(Instant::now),
            log,
        })
    }

    /// Writes what the pipe will take now, and the rest during later waits.
    pub(super) fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend_from_slice(bytes);
        self.write_input();
    }

    /// The next line, once all that was sent has been written.
    pub(super) fn receive(&mut self, limit: Duration, cancel: &Cancel) -> Result<Vec<u8>, NoLine> {
        self.look_for_a_quick_answer();
        self.wait_for(limit, cancel, |process| match process.line_length() {
            _ if process.is_over_its_memory() => Some(Err(NoLine::OutOfMemory)),
            Some(_) if !process.unsent.is_empty() => None,
            Some(length) => Some(Ok(process.received.drain(..length).collect())),
            None if process.received.len() > MAX_LINE_BYTES => Some(Err(NoLine::TooLong)),
            None => process.pipes.output.is_none().then_some(Err(NoLine::OutputClosed)),
        })?
    }

    /// Closes the bot's input, which asks it to end.
    pub(super) fn close_input(&mut self) {
        self.pipes.input = None;
        self.unsent.clear();
    }

    /// Whether the bot ends by itself within `limit`.
    pub(super) fn ends_within(&mut self, limit: Duration, cancel: &Cancel) -> bool {
        self.wait_for(limit, cancel, |process| process.pipes.errors.is_none().then_some(())).is_ok()
    }

    /// Lets the bot deal with what it was sent. That is quicker than waiting for it to exit.
    pub(super) fn wait_until_idle(&mut self, limit: Duration) {
        const MOMENT: Duration = Duration::from_micros(100);
        let started = Instant::now();
        while started.elapsed() < limit
            && self.pipes.errors.is_some()
            && (self.has_unread_input() || self.supervisor.activity().wants_a_core)
        {
            self.pump(MOMENT);
        }
    }

    /// Gives the bot time to save what it has learnt, and less when the run is being stopped.
    pub(super) fn dismiss(mut self, cancel: &Cancel) {
        const TIME_TO_END: Duration = Duration::from_secs(2);
        const TIME_TO_END_IN_HASTE: Duration = Duration::from_millis(200);
        self.close_input();
        if !self.ends_within(TIME_TO_END, cancel) && cancel.is_cancelled() {
            self.ends_within(TIME_TO_END_IN_HASTE, &Cancel::default());
        }
    }

    /// Kills whatever is left of the bot, and gives the status that its supervisor passed on.
    pub(super) fn stop(&mut self) -> ExitStatus {
        const TIME_TO_TIDY: Duration = Duration::from_secs(2);
        if !std::mem::replace(&mut self.is_stopped, true) {
            self.supervisor.terminate();
            self.ends_within(TIME_TO_TIDY, &Cancel::default());
        }
        self.supervisor.kill()
    }

    /// What ran out, if the way in which a stopped bot ended shows it.
    pub(super) fn shortage(&self) -> Option<Resource> {
        self.supervisor.shortage()
    }

    pub(super) fn has_unread_input(&self) -> bool {
        !self.unsent.is_empty() || self.pipes.has_unread_input()
    }

    /// What the bot has written that has not been taken as a line.
    pub(super) fn pending_output(&self) -> &[u8] {
        &self.received
    }

    /// The end of what the bot has written to standard error.
    pub(super) fn last_errors(&self) -> String {
        String::from_utf8_lossy(&self.last_errors).into_owned()
    }

    /// Spin-waits briefly, since waking a sleeping core takes longer than a quick bot's answer. On
    /// a busy machine spinning costs more than it saves, so misses cause exponential backoff.
    fn look_for_a_quick_answer(&mut self) {
        const MOMENT: Duration = Duration::from_micros(300);
        const MOST_SLEEPS: u32 = 255;
        if let Some(fewer) = self.sleeps_due.checked_sub(1) {
            self.sleeps_due = fewer;
            return;
        }
        let started = Instant::now();
        while self.line_length().is_none() && started.elapsed() < MOMENT {
            std::thread::yield_now();
            self.pump(Duration::ZERO);
        }
        self.sleeps_after_a_miss = if started.elapsed() < MOMENT {
            self.sleeps_after_a_miss / 2
        } else {
            self.sleeps_due = self.sleeps_after_a_miss;
            MOST_SLEEPS.min(4 * self.sleeps_after_a_miss + 3)
        };
    }

    /// The sandbox caps the private memory of each process. This counts them all, and what they share.
    fn is_over_its_memory(&mut self) -> bool {
        let Some(then) = self.measured_at.as_mut().filter(|then| then.elapsed() > TICK) else {
            return false;
        };
        *then = Instant::now();
        self.supervisor.uses_more_than(Sandbox::MEMORY_BYTES)
    }

    fn line_length(&self) -> Option<usize> {
        self.received.iter().position(|&byte| byte == b'\n').map(|at| at + 1)
    }

    /// Keeps the pipes flowing until `found` gives something.
    fn wait_for<T>(
        &mut self,
        limit: Duration,
        cancel: &Cancel,
        found: impl Fn(&mut Process) -> Option<T>,
    ) -> Result<T, NoLine> {
        let mut clock = Clock::start(limit);
        loop {
            if let Some(found) = found(self) {
                return Ok(found);
            }
            if cancel.is_cancelled() {
                return Err(NoLine::Cancelled);
            }
            let Some(wait) = clock.next_wait(|| self.supervisor.activity()) else {
                // An answer that came while the clock was being read is in time.
                self.pump(Duration::ZERO);
                return found(self).ok_or(NoLine::TimedOut);
            };
            self.pump(wait);
        }
    }

    /// Moves bytes through each pipe that is ready within `timeout`.
    fn pump(&mut self, timeout: Duration) {
        let has_room = self.received.len() <= MAX_LINE_BYTES;
        let wanted = [!self.unsent.is_empty(), has_room, true];
        let [input, output, errors] = self.pipes.poll(wanted, timeout);
        if input {
            self.write_input();
        }
        if output {
            self.received.extend_from_slice(read(&mut self.pipes.output, &mut [0; 1 << 13]));
        }
        if errors {
            self.read_errors();
        }
    }

    fn write_input(&mut self) {
        match self.pipes.input.as_mut().map(|input| input.write(&self.unsent)) {
            Some(Ok(written)) => drop(self.unsent.drain(..written)),
            Some(Err(error)) if is_passing(&error) => {}
            // The bot has closed its input. What it writes, or how it ends, will tell more.
            _ => self.close_input(),
        }
    }

    #[inline(never)] // Its buffer stays off the stack of a bot that writes no errors.
    fn read_errors(&mut self) {
        let mut buffer = [0; 1 << 16];
        let bytes = read(&mut self.pipes.errors, &mut buffer);
        if !bytes.is_empty() {
            self.log.write(bytes);
            self.last_errors.extend_from_slice(bytes);
            self.last_errors.drain(..self.last_errors.len().saturating_sub(KEPT_ERROR_BYTES));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Reads from a pipe that is ready, and closes it at its end.
fn read<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(length @ 1..)) => return &buffer[..length],
        Some(Err(error)) if is_passing(&error) => {}
        _ => *pipe = None,
    }
    &[]
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}
