//! An outside program in a seat.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::Program;
use super::fault::{Fault, Silence};
use super::process::{NoLine, Process};
use super::protocol::{self, EndMessage, StartMessage, TurnMessage};
use super::transcript::Transcript;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::game::{Game, GameView, Outcome, Seat};
use crate::player::{Player, Start, Stop};

/// How long a bot that has failed is watched, to learn how.
const POST_MORTEM: Duration = Duration::from_secs(1);
const SIGNAL_LEAD: Duration = Duration::from_millis(50);

/// One instance of a program. Its process starts with its first game, and again after a fault.
pub(crate) struct Bot {
    program: Arc<Program>,
    process: Option<Process>,
    /// Until it has, a fault means that the program cannot play at all.
    has_written: bool,
    cancel: Cancel,
    seat: Seat,
    seats: usize,
    events_sent: usize,
    /// The last message, kept for its allocation.
    message: Vec<u8>,
    transcript: Option<Transcript>,
}

impl Bot {
    pub(crate) fn new(program: Arc<Program>) -> Bot {
        Bot {
            transcript: program.explains_faults.then(Transcript::default),
            program,
            process: None,
            has_written: false,
            cancel: Cancel::default(),
            seat: Seat::FIRST,
            seats: 0,
            events_sent: 0,
            message: Vec::new(),
        }
    }

    fn spawn(&self) -> Result<Process, Stop> {
        Process::spawn(&self.program.launch, self.program.log.clone()).map_err(|cause| {
            let is_crowded = matches!(cause.raw_os_error(), Some(libc::EMFILE | libc::EAGAIN));
            let remedy = if is_crowded { "; use fewer --threads" } else { "" };
            Stop::abort(format!("its process cannot be started: {cause}{remedy}"))
        })
    }

    fn new_events<'v, V: GameView>(&mut self, view: &'v V) -> Vec<impl Serialize + use<'v, V>> {
        let events: Vec<_> = view.public_events().skip(self.events_sent).collect();
        self.events_sent += events.len();
        events
    }

    fn tell(&mut self, process: &mut Process, message: &impl Serialize) {
        self.message.clear();
        serde_json::to_writer(&mut self.message, message).expect("a game serialises as JSON");
        self.message.push(b'\n');
        process.send(&self.message);
        if let Some(transcript) = &mut self.transcript {
            transcript.sent(&self.message);
        }
    }

    /// Sends `message`, and has `read` take the answer. Only a bot that does well keeps its process.
    fn ask<T>(
        &mut self,
        message: &impl Serialize,
        limit: Duration,
        read: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<T, Stop> {
        let mut process = self.process.take().map_or_else(|| self.spawn(), Ok)?;
        self.tell(&mut process, message);
        let received = process.receive(limit, &self.cancel);
        self.has_written |= received.is_ok() || !process.pending_output().is_empty();
        if let (Some(transcript), Ok(line)) = (&mut self.transcript, &received) {
            transcript.received(line);
        }
        let fault = match received.map(|line| read(&line)) {
            Ok(Ok(answer)) => {
                self.process = Some(process);
                return Ok(answer);
            }
            Ok(Err(fault)) => fault,
            Err(NoLine::Cancelled) => return Err(Stop::cancelled()),
            Err(NoLine::TooLong) => Fault::EndlessLine,
            Err(NoLine::TimedOut) => Fault::Silent { limit, cause: self.why_silent(&mut process) },
            Err(NoLine::OutputClosed) if process.ends_within(POST_MORTEM, &self.cancel) => {
                let status = process.stop();
                if status.code().is_none_or(|code| code > 128) {
                    // A signal to the whole job may reach the bot just ahead of the run.
                    std::thread::sleep(SIGNAL_LEAD);
                }
                Fault::Ended(status)
            }
            Err(NoLine::OutputClosed) => Fault::ClosedOutput,
        };
        process.stop();
        Err(self.stop_for(&fault, &process.last_errors()))
    }

    fn why_silent(&self, process: &mut Process) -> Silence {
        let pending = process.pending_output();
        if !pending.is_empty() && !pending.contains(&b'\n') {
            return Silence::UnfinishedLine(protocol::text_of(pending));
        }
        if process.has_unread_input() {
            return Silence::InputUnread;
        }
        // The rest takes time, which a run that will go on does not spend.
        if self.has_written && !self.program.explains_faults {
            return Silence::Unexplained;
        }
        if process.receive(POST_MORTEM, &self.cancel).is_ok() {
            return Silence::Late;
        }
        // A program that ends writes out what it has buffered.
        process.close_input();
        process
            .receive(POST_MORTEM, &self.cancel)
            .map_or(Silence::Unexplained, |_| Silence::Unflushed)
    }

    fn stop_for(&mut self, fault: &Fault, errors: &str) -> Stop {
        self.program.log.write(format!("[parlour] The bot {fault}.\n").as_bytes());
        let transcript = self.transcript.as_mut().map(std::mem::take);
        match (self.has_written, transcript) {
            (true, None) => Stop::forfeit(fault.reason(), fault.in_brief(errors)),
            (true, transcript) => Stop::forfeit(fault.reason(), fault.in_full(transcript, errors)),
            (false, transcript) => {
                Stop::abort(format!("at its first start it {}", fault.in_full(transcript, errors)))
            }
        }
    }
}

impl<G: Game> Player<G> for Bot {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.cancel = start.cancel().clone();
        (self.seat, self.seats, self.events_sent) = (start.seat(), start.game().seats(), 0);
        let limits = self.program.limits;
        let message = StartMessage::new(self.program.game, start, limits.decision);
        self.ask(&message, limits.start, protocol::read_ready)
    }

    fn choose(&mut self, view: &G::View<'_>, _dice: &mut Dice) -> Result<G::Action, Stop> {
        let legal = view.legal_actions();
        let message = TurnMessage { view, events: self.new_events(view), legal };
        self.ask(&message, self.program.limits.decision, |line| protocol::read_action(line, legal))
    }

    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        if let Some(mut process) = self.process.take() {
            let events = self.new_events(view);
            self.tell(&mut process, &EndMessage::new(view, events, outcome, self.seat, self.seats));
            self.process = Some(process);
        }
    }
}

impl Drop for Bot {
    /// Gives the bot time to save what it has learnt, and less when the run is being stopped.
    fn drop(&mut self) {
        const TIME_TO_END: Duration = Duration::from_secs(2);
        const TIME_TO_END_IN_HASTE: Duration = Duration::from_millis(200);
        if let Some(process) = &mut self.process {
            process.close_input();
            if !process.ends_within(TIME_TO_END, &self.cancel) && self.cancel.is_cancelled() {
                process.ends_within(TIME_TO_END_IN_HASTE, &Cancel::default());
            }
        }
    }
}
