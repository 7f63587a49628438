//! What a bot can do wrong, in words for whoever runs it and whoever wrote it.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use itertools::Itertools;

use super::excerpt::{excerpt, last_lines, last_words};
use super::process::MAX_LINE_BYTES;
use super::sandbox::Sandbox;
use super::transcript::Transcript;
use crate::game::ForfeitReason;
use crate::text::quoted;

/// It displays as one printable line that could follow the bot's name.
#[derive(Debug)]
pub(super) enum Fault {
    Ended(ExitStatus),
    ClosedOutput,
    OutOfMemory,
    Silent {
        limit: Duration,
        cause: Silence,
    },
    EndlessLine,
    Garbage {
        line: String,
    },
    NotReady {
        line: String,
    },
    NoAction {
        line: String,
    },
    /// It chose an illegal action. Both fields are JSON text.
    Illegal {
        chosen: String,
        legal: String,
    },
    /// It forfeited in its own words, as an adapter does for its agent.
    Admitted {
        reason: ForfeitReason,
        detail: String,
        advice: Option<String>,
    },
}

/// What is known of why an answer did not come.
#[derive(Debug)]
pub(super) enum Silence {
    Unexplained,
    InputUnread,
    UnfinishedLine(String),
    Late,
    Unflushed,
}

impl Fault {
    pub(super) fn reason(&self) -> ForfeitReason {
        match self {
            Fault::Ended(_) | Fault::ClosedOutput | Fault::OutOfMemory => ForfeitReason::Crash,
            Fault::Silent { .. } => ForfeitReason::Timeout,
            Fault::EndlessLine
            | Fault::Garbage { .. }
            | Fault::NotReady { .. }
            | Fault::NoAction { .. } => ForfeitReason::Protocol,
            Fault::Illegal { .. } => ForfeitReason::Illegal,
            Fault::Admitted { reason, .. } => *reason,
        }
    }

    /// One line, for whoever runs the bot. `errors` is the end of its standard error.
    pub(super) fn in_brief(&self, errors: &str) -> String {
        match (self, last_words(errors)) {
            (Fault::Ended(_), Some(last)) => format!("{self}, after '{last}'"),
            _ => self.to_string(),
        }
    }

    /// All that would help the bot's author.
    pub(super) fn in_full(
        &self,
        transcript: Option<Transcript>,
        errors: &str,
        is_sealed: bool,
    ) -> String {
        let brief = self.in_brief(errors);
        let is_crash = self.reason() == ForfeitReason::Crash;
        let seal = (is_sealed && is_crash).then(|| format!("It was sealed: it saw only its own files, could write only in /tmp, and had no network and {} GiB of memory.", Sandbox::MEMORY_BYTES >> 30));
        let exchange = transcript.map(|lines| format!("The last of the exchange:\n{lines}"));
        let errors = Some(last_lines(errors)).filter(|lines| !lines.is_empty());
        let speaks_for_itself = is_crash && errors.is_some();
        let advice = self.advice().filter(|_| !speaks_for_itself).map(str::to_owned);
        let errors = errors.map(|lines| format!("Its standard error:\n{lines}"));
        [Some(brief), exchange, errors, advice, seal].into_iter().flatten().join("\n")
    }

    fn advice(&self) -> Option<&str> {
        Some(match self {
            Fault::Ended(_) | Fault::ClosedOutput => {
                "A bot plays game after game, and ends only when its input does."
            }
            Fault::Silent { cause: Silence::Unflushed, .. } => {
                "Flush the output after each answer: in Python, print(..., flush=True).\n\
                 Read the input a line at a time, and not to its end."
            }
            Fault::Silent { cause: Silence::InputUnread, .. } => {
                "Read each line of standard input, and answer it before reading the next."
            }
            Fault::Silent { cause: Silence::UnfinishedLine(_), .. } | Fault::EndlessLine => {
                "End each answer with a line break."
            }
            Fault::Silent { cause: Silence::Late, .. } => {
                "Answer sooner, or raise the limit: --move-time for a turn, or start_time in a\n\
                 strategy file for a start."
            }
            Fault::Silent { cause: Silence::Unexplained, .. } => {
                "Answer each start and each turn in time, with one line, and flush it."
            }
            Fault::Garbage { .. } => {
                "Write only answers, such as {\"ready\": true} or {\"action\": 4}, to standard output.\n\
                 Print anything else to standard error."
            }
            Fault::NotReady { .. } => {
                "Answer a start with {\"ready\": true}, a turn just once, and an end not at all."
            }
            Fault::NoAction { .. } => {
                "Answer a turn with {\"action\": ...}, a start just once, and an end not at all."
            }
            Fault::Illegal { chosen, legal } if chosen == "0" && !legal.starts_with("[\"") => {
                "Columns and slots count from 1, not from 0. If the bot counts from 0, add 1 to\n\
                 every number that it answers with."
            }
            Fault::Illegal { .. } => {
                "Choose from the turn's \"legal\" list, and write the action just as it is there."
            }
            Fault::Admitted { advice, .. } => return advice.as_deref(),
            Fault::OutOfMemory => return None,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // The supervisor passes a signal on as a shell does, by adding 128.
            Fault::Ended(status) => match status.code() {
                Some(code @ 129..=192) => write!(f, "was ended by signal {}", code - 128),
                Some(code) => write!(f, "ended with exit status {code}"),
                None => write!(f, "was killed"),
            },
            Fault::ClosedOutput => write!(f, "closed its standard output"),
            Fault::OutOfMemory => {
                write!(f, "used more than {} GiB of memory", Sandbox::MEMORY_BYTES >> 30)
            }
            Fault::Silent { limit, cause } => write!(f, "did not answer within {limit:?}{cause}"),
            Fault::EndlessLine => {
                write!(f, "wrote more than {} MiB with no line break", MAX_LINE_BYTES >> 20)
            }
            Fault::Garbage { line } => {
                write!(f, "answered {}, which is not a JSON object", quoted(line))
            }
            Fault::NotReady { line } => {
                write!(f, "answered a start with {}, and not {{\"ready\": true}}", quoted(line))
            }
            Fault::NoAction { line } => {
                write!(f, "answered a turn with {}, which has no \"action\"", quoted(line))
            }
            Fault::Illegal { chosen, legal } => {
                write!(f, "chose {}, but the legal actions were {legal}", excerpt(chosen, 60))
            }
            Fault::Admitted { detail, .. } => f.write_str(&excerpt(detail, 300)),
        }
    }
}

impl fmt::Display for Silence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Silence::Unexplained => Ok(()),
            Silence::InputUnread => write!(f, ", and had not read its input"),
            Silence::UnfinishedLine(line) => {
                write!(f, "; it wrote {} with no line break", quoted(line))
            }
            Silence::Late => write!(f, "; its answer came later"),
            Silence::Unflushed => write!(
                f,
                "; its answer came once its input was closed, so it seems not to flush its output"
            ),
        }
    }
}
