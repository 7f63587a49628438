//! The decisions of a run as lines of JSON, for training.

use std::io::Write;

use serde_json::{Value, json};

use super::observer::Observer;
use super::replay::{Archive, Replayed};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::{Detail, Executor, Step};

const BATCH: u64 = 16;
/// The lines of a longer game are written as they are made, since they could fill the memory.
const MOST_HELD_DECISIONS: usize = 2000;

impl Archive<'_> {
    /// Writes a line for each decision of every game.
    pub(crate) fn export(
        &self,
        executor: &Executor,
        observer: &dyn Observer,
        out: &mut dyn Write,
    ) -> Result<()> {
        let cancel = &executor.interrupt;
        let prepare = |game: &Replayed<'_>| {
            let mut lines = Vec::new();
            let is_held = game.decisions <= MOST_HELD_DECISIONS;
            is_held.then(|| self.export_game(game, cancel, &mut lines).map(|()| lines)).transpose()
        };
        self.each_game(BATCH, executor, observer, prepare, |game, lines| match lines {
            Some(lines) => out.write_all(&lines).map_err(Error::output),
            None => self.export_game(game, cancel, out),
        })
    }

    pub(crate) fn export_game(
        &self,
        game: &Replayed<'_>,
        cancel: &Cancel,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (fixture, outcome) = (game.fixture, game.record.outcome);
        self.tell(game, Detail::Decisions, cancel, |step| {
            let Step::Decision { seat, turn, decision } = step else { return Ok(()) };
            let player = self.label(fixture, seat);
            let whose = json!({"game": fixture.game, "turn": turn, "seat": seat, "player": player});
            let ending =
                json!({"outcome": outcome.ending().name(), "result": outcome.result(seat)});
            let keys = |part| if let Value::Object(keys) = part { Some(keys) } else { None };
            let line =
                Value::from_iter([whose, decision, ending].into_iter().filter_map(keys).flatten());
            out.write_all(format!("{line}\n").as_bytes()).map_err(Error::output)
        })
    }
}
