//! The messages and answers that `docs/reference/protocol.md` describes.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::excerpt::{excerpt, text_of};
use super::fault::Fault;
use crate::game::{ForfeitReason, Game, Outcome, Seat, SeatResult};
use crate::player::Start;

/// Adding a key or a kind of event leaves the version as it is. Any other change raises it.
pub(crate) const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename = "start")]
pub(super) struct StartMessage<'a, G> {
    protocol: u32,
    game: &'a str,
    rules: &'a G,
    seats: usize,
    seat: Seat,
    move_time_ms: u64,
    seed: u32,
}

impl<'a, G: Game> StartMessage<'a, G> {
    pub(super) fn new(game: &'a str, start: &'a Start<'_, G>, move_time: Duration) -> Self {
        StartMessage {
            protocol: VERSION,
            game,
            rules: start.game(),
            seats: start.game().seats(),
            seat: start.seat(),
            move_time_ms: move_time.as_millis() as u64,
            seed: start.seed(),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "turn")]
pub(super) struct TurnMessage<'a, View, Event, Action> {
    pub(super) view: &'a View,
    pub(super) events: Vec<Event>,
    pub(super) legal: &'a [Action],
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "end")]
pub(super) struct EndMessage<'a, View, Event> {
    view: &'a View,
    events: Vec<Event>,
    outcome: &'static str,
    result: SeatResult,
    results: Vec<SeatResult>,
}

impl<'a, View, Event> EndMessage<'a, View, Event> {
    pub(super) fn new(
        view: &'a View,
        events: Vec<Event>,
        outcome: &Outcome,
        seat: Seat,
        seats: usize,
    ) -> Self {
        EndMessage {
            view,
            events,
            outcome: outcome.ending().name(),
            result: outcome.result(seat),
            results: Seat::all(seats).map(|seat| outcome.result(seat)).collect(),
        }
    }
}

/// What the parsers make of `line`, as either kind of answer.
#[cfg(any(test, fuzzing))]
pub(crate) fn read_any<A: Copy + Serialize>(
    line: &[u8],
    legal: &[A],
) -> (Result<(), String>, Result<A, String>) {
    let words = |fault: Fault| fault.to_string();
    (read_ready(line).map_err(words), read_action(line, legal).map_err(words))
}

/// Reads the answer to a [`StartMessage`].
pub(super) fn read_ready(line: &[u8]) -> Result<(), Fault> {
    let answer = read_object(line)?;
    match answer.get("ready") {
        Some(Value::Bool(true)) => Ok(()),
        _ => Err(Fault::NotReady { line: text_of(line) }),
    }
}

/// Reads the answer to a [`TurnMessage`].
pub(super) fn read_action<A: Copy + Serialize>(line: &[u8], legal: &[A]) -> Result<A, Fault> {
    let answer = read_object(line)?;
    let chosen = answer.get("action").filter(|action| !action.is_null());
    let chosen = chosen.ok_or_else(|| Fault::NoAction { line: text_of(line) })?;
    // Some languages can only write 4 as 4.0.
    let is_chosen =
        |action: Value| action == *chosen || chosen.is_f64() && action.as_f64() == chosen.as_f64();
    let found = legal.iter().find(|action| serde_json::to_value(action).is_ok_and(is_chosen));
    found.copied().ok_or_else(|| Fault::Illegal {
        chosen: chosen.to_string(),
        legal: json!(legal).to_string(),
    })
}

fn read_object(line: &[u8]) -> Result<Map<String, Value>, Fault> {
    let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let answer: Map<String, Value> =
        serde_json::from_slice(json).map_err(|_| Fault::Garbage { line: text_of(line) })?;
    match answer.get("forfeit").map(ForfeitReason::deserialize) {
        Some(Ok(reason)) => {
            let detail = answer.get("detail").and_then(Value::as_str).unwrap_or("gave up");
            let advice = answer.get("advice").and_then(Value::as_str).map(|it| excerpt(it, 300));
            Err(Fault::Admitted { reason, detail: detail.to_owned(), advice })
        }
        _ => Ok(answer),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(line: &[u8]) -> Result<u8, ForfeitReason> {
        read_action(line, &[3, 4]).map_err(|fault| fault.reason())
    }

    #[test]
    fn an_action_reads_as_any_language_writes_it() {
        for line in [
            "{\"action\":4}\n",
            "\u{feff} { \"action\" : 4 } \r\n",
            "{\"action\":4.0}\n",
            "{\"depth\":9,\"action\":4}\n",
        ] {
            assert_eq!(read(line.as_bytes()), Ok(4), "{line}");
        }
    }

    #[test]
    fn an_action_outside_the_list_is_illegal() {
        for action in ["5", "-4", "4.5", "\"4\"", "[4]", "18446744073709551620"] {
            let line = format!("{{\"action\":{action}}}");
            assert_eq!(read(line.as_bytes()), Err(ForfeitReason::Illegal), "{line}");
        }
    }

    #[test]
    fn a_line_without_an_action_breaks_the_protocol() {
        let deep = format!("{{\"action\":{}", "[".repeat(100_000));
        for line in ["", "4", "[4]", "{}", "{\"action\":null}", "{'action':4}", &deep] {
            assert_eq!(read(line.as_bytes()), Err(ForfeitReason::Protocol), "{line}");
        }
    }

    proptest! {
        #[test]
        fn any_fault_is_told_in_one_short_printable_line(line: Vec<u8>, text: String) {
            let admitted = json!({"forfeit": "crash", "detail": text}).to_string();
            let illegal = json!({"action": text}).to_string();
            for line in [&line, admitted.as_bytes(), illegal.as_bytes()] {
                let told = read_action(line, &[3, 4]).unwrap_err().to_string();
                prop_assert!(!told.chars().any(crate::text::is_unprintable) && told.len() < 4000);
            }
        }
    }
}
