//! An outside program in a seat.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::budget::suspected_shortage;
use super::excerpt::{excerpt, text_of};
use super::fault::{Fault, Silence};
use super::log::Log;
use super::pool::{Client, Slot};
use super::process::{NoLine, Process};
use super::program::Program;
use super::protocol::{self, EndMessage, StartMessage, TurnMessage};
use super::transcript::Transcript;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::error::Error;
use crate::game::{Game, GameView, Outcome, Seat};
use crate::player::{Player, Start, Stop};
use crate::system::{self, Resource};

/// How long a bot that has failed is watched, to learn how.
const POST_MORTEM: Duration = Duration::from_secs(1);
const TIME_FOR_LAST_WORDS: Duration = Duration::from_millis(50);
const SIGNAL_LEAD: Duration = Duration::from_millis(50);

/// One instance of a program. It has a process during a game, and leaves it in the pool between.
pub(crate) struct Bot {
    program: Arc<Program>,
    seated: Option<(Process, Slot)>,
    pool: Client,
    /// Whether the program has written any output. Until then, a fault means it cannot play at all.
    has_written: bool,
    cancel: Cancel,
    log: Log,
    /// Whether the game is one of a run, which keeps all that is known of a fault.
    is_in_a_run: bool,
    seat: Seat,
    seats: usize,
    events_sent: usize,
    /// The last message, kept for its allocation.
    message: Vec<u8>,
    transcript: Option<Transcript>,
}

/// Why a bot gave no answer.
enum Failure {
    Stop(Stop),
    /// The machine ran out of something. The text follows the bot's name in a sentence.
    Shortage(Resource, String),
}

impl Bot {
    pub(crate) fn new(program: Arc<Program>) -> Bot {
        Bot {
            transcript: program.explains_faults.then(Transcript::default),
            pool: Client::new(program.clone()),
            log: program.log.clone(),
            is_in_a_run: false,
            program,
            seated: None,
            has_written: false,
            cancel: Cancel::default(),
            seat: Seat::FIRST,
            seats: 0,
            events_sent: 0,
            message: Vec::new(),
        }
    }

    fn spawn(&self) -> Result<Process, Failure> {
        self.pool.spawn().map_err(|cause| match system::shortage_behind(&cause) {
            Some(resource) => Failure::Shortage(resource, format!("could not be started: {cause}")),
            None if cause.kind() == ErrorKind::Unsupported => {
                Failure::Stop(Stop::failed(Error::failed(cause)))
            }
            None => Failure::Stop(Stop::abort(format!("its process cannot be started: {cause}"))),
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
        mut process: Process,
        message: &impl Serialize,
        limit: Duration,
        read: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<(Process, T), Failure> {
        process.log = self.log.clone();
        self.tell(&mut process, message);
        let received = process.receive(limit, &self.cancel);
        self.has_written |= received.is_ok() || !process.pending_output().is_empty();
        if let (Some(transcript), Ok(line)) = (&mut self.transcript, &received) {
            transcript.received(line);
        }
        let fault = match received.map(|line| read(&line)) {
            Ok(Ok(answer)) => return Ok((process, answer)),
            Ok(Err(fault)) => fault,
            Err(NoLine::Cancelled) => return Err(Failure::Stop(Stop::cancelled())),
            Err(NoLine::OutOfMemory) => Fault::OutOfMemory,
            Err(NoLine::TooLong) => Fault::EndlessLine,
            Err(NoLine::TimedOut) => Fault::Silent { limit, cause: self.why_silent(&mut process) },
            Err(NoLine::OutputClosed) if process.ends_within(POST_MORTEM, &self.cancel) => {
                let status = process.stop();
                if status.code().is_none_or(|code| code > 128) {
                    // If the whole job was signalled, the bot may die first. Wait for our signal.
                    std::thread::sleep(SIGNAL_LEAD);
                }
                Fault::Ended(status)
            }
            Err(NoLine::OutputClosed) => Fault::ClosedOutput,
        };
        process.stop();
        let errors = process.last_errors();
        let suspected = || suspected_shortage(&fault, &errors);
        Err(match process.shortage().or_else(suspected) {
            Some(resource) => Failure::Shortage(resource, fault.in_brief(&errors)),
            None => Failure::Stop(self.stop_for(&fault, &errors)),
        })
    }

    /// A sealed process plays one game, so that it can carry nothing to the next.
    fn leave_seat(&self, mut process: Process, slot: Slot) {
        if self.program.launch.is_sealed() {
            process.wait_until_idle(TIME_FOR_LAST_WORDS);
        } else {
            self.pool.release(slot, process);
        }
    }

    fn why_silent(&self, process: &mut Process) -> Silence {
        let pending = process.pending_output();
        if !pending.is_empty() && !pending.contains(&b'\n') {
            return Silence::UnfinishedLine(text_of(pending));
        }
        if process.has_unread_input() {
            return Silence::InputUnread;
        }
        // The remaining checks are slow, so skip them when the run will carry on anyway.
        if self.has_written && !self.program.explains_faults {
            return Silence::Unexplained;
        }
        if process.receive(POST_MORTEM, &self.cancel).is_ok() {
            return Silence::Late;
        }
        // Closing its input makes it exit, which flushes any buffered answer.
        process.close_input();
        process
            .receive(POST_MORTEM, &self.cancel)
            .map_or(Silence::Unexplained, |_| Silence::Unflushed)
    }

    fn stop_for(&mut self, fault: &Fault, errors: &str) -> Stop {
        self.log.remark(&format!("The bot {fault}."));
        let asked = serde_json::from_slice::<Value>(&self.message).unwrap_or_default();
        if let Some(view) = asked.get("view") {
            self.log.remark(&format!("The position was {}", excerpt(&view.to_string(), 2000)));
        }
        let is_sealed = self.program.launch.is_sealed();
        let transcript = self.transcript.as_mut().map(std::mem::take);
        match (self.has_written, transcript) {
            (true, None) if !self.is_in_a_run => {
                Stop::forfeit(fault.reason(), fault.in_brief(errors))
            }
            (true, transcript) => {
                Stop::forfeit(fault.reason(), fault.in_full(transcript, errors, is_sealed))
            }
            (false, transcript) => Stop::abort(format!(
                "at its first start it {}",
                fault.in_full(transcript, errors, is_sealed)
            )),
        }
    }
}

impl Failure {
    fn into_stop(self, label: &str) -> Stop {
        let (resource, what) = match self {
            Failure::Stop(stop) => return stop,
            Failure::Shortage(resource, what) => (resource, what),
        };
        let (lacking, remedy) = match resource {
            Resource::OpenFiles => ("open files", "Raise 'ulimit -n', or use fewer threads"),
            Resource::Tasks => (
                "processes",
                "Raise 'ulimit -u' or the job's limit on processes, or use fewer threads",
            ),
            Resource::Memory => ("memory", "Give the run more memory, or use fewer threads"),
            Resource::AddressSpace => ("memory", "Raise 'ulimit -v' and 'ulimit -d'"),
        };
        let error = Error::failed(format!("the machine is short of {lacking}, and {label} {what}"));
        Stop::failed(error.advise(format!("That game is not counted. {remedy}.")))
    }
}

impl<G: Game> Player<G> for Bot {
    fn begin(&mut self, start: &Start<'_, G>) -> Result<(), Stop> {
        self.cancel = start.cancel().clone();
        (self.seat, self.seats, self.events_sent) = (start.seat(), start.game().seats(), 0);
        (self.log, self.is_in_a_run) = (self.log.of_game(start.id, self.seat), start.id.is_some());
        let limits = self.program.limits;
        let message = StartMessage::new(self.program.game, start, limits.decision);
        // The last game may have been broken off without an end.
        if let Some((process, slot)) = self.seated.take() {
            self.leave_seat(process, slot);
        }
        loop {
            let claimed = self.pool.claim(self.seats, &self.cancel);
            let (mut slot, running) = claimed.ok_or_else(Stop::cancelled)?;
            self.has_written |= running.is_some();
            let process = running.map_or_else(|| self.spawn(), Ok);
            match process.and_then(|it| self.ask(it, &message, limits.start, protocol::read_ready))
            {
                Ok((process, ())) => {
                    slot.settle();
                    self.seated = Some((process, slot));
                    return Ok(());
                }
                // Each process has an address space of its own, so fewer of them would not help.
                Err(Failure::Shortage(lacking, _))
                    if lacking != Resource::AddressSpace && slot.back_off() => {}
                Err(failure) => return Err(failure.into_stop(&self.program.log.label)),
            }
        }
    }

    fn choose(&mut self, view: &G::View<'_>, _dice: &mut Dice) -> Result<G::Action, Stop> {
        let Some((process, slot)) = self.seated.take() else {
            return Err(Stop::abort("it was asked for a move, and no game has begun"));
        };
        let (legal, limit) = (view.legal_actions(), self.program.limits.decision);
        let message = TurnMessage { view, events: self.new_events(view), legal };
        let asked = self.ask(process, &message, limit, |line| protocol::read_action(line, legal));
        let (process, action) =
            asked.map_err(|failure| failure.into_stop(&self.program.log.label))?;
        self.seated = Some((process, slot));
        Ok(action)
    }

    fn end(&mut self, view: &G::View<'_>, outcome: &Outcome) {
        if let Some((mut process, slot)) = self.seated.take() {
            let events = self.new_events(view);
            self.tell(&mut process, &EndMessage::new(view, events, outcome, self.seat, self.seats));
            self.leave_seat(process, slot);
        }
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        // A process that is left in mid-game is of no use to another bot.
        if let Some((process, _slot)) = self.seated.take() {
            process.dismiss(&self.cancel);
        }
        self.pool.leave(&self.cancel);
    }
}
