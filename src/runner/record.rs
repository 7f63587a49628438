//! What is kept of one game.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::notation;
use super::referee::{MoveListener, Ruling};
use crate::error::{Error, Result};
use crate::game::{Game, MAX_SEATS, Outcome, Scoreboard, Seat, StoredOutcome};

/// Luck is an integer count of ten-thousandths of a win, so that sums do not depend on order.
pub(crate) const LUCK_SCALE: f64 = 10_000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    #[serde(serialize_with = "StoredOutcome::write", deserialize_with = "StoredOutcome::read")]
    pub(crate) outcome: Outcome,
    pub(crate) turns: u32,
    /// Most games have none, which keeps a batch small and free of allocations.
    pub(crate) details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The rounds and each seat's points, in a game that keeps score.
    pub(crate) score: Option<(u32, [i32; MAX_SEATS])>,
    /// Every action, if the run records them or the game is in its sample.
    pub(crate) moves: String,
    /// The time that each seat took, if the game is in the sample.
    pub(crate) thinking: [Thinking; MAX_SEATS],
    /// For a forfeit, what the player did wrong.
    pub(crate) fault: Option<String>,
    /// What chance added to each side's score, if that was measured.
    #[serde(default)]
    pub(crate) luck: [i32; MAX_SEATS],
}

impl Details {
    /// The details of a game with these `actions`, reusing the allocation of any `spare`.
    pub(super) fn of<G: Game>(actions: &[G::Action], spare: Option<Box<Details>>) -> Box<Details> {
        let mut details = spare.unwrap_or_default();
        let mut moves = std::mem::take(&mut details.moves);
        moves.clear();
        actions.iter().for_each(|&action| notation::append::<G>(&mut moves, action));
        *details = Details { moves, ..Details::default() };
        details
    }
}

impl GameRecord {
    #[inline(always)]
    pub(super) fn new<G: Game>(
        game: &G,
        state: &G::State,
        ruling: Ruling,
        mut details: Option<Box<Details>>,
    ) -> GameRecord {
        if let Some(scoreboard) = game.scoreboard(state) {
            details.get_or_insert_default().score = Some((scoreboard.rounds, scoreboard.points));
        }
        if let Some(fault) = ruling.fault {
            details.get_or_insert_default().fault = Some(fault);
        }
        GameRecord { outcome: ruling.outcome, turns: game.turns(state), details }
    }

    #[inline]
    pub(crate) fn scoreboard(&self) -> Option<Scoreboard> {
        self.details.as_ref()?.score.map(|(rounds, points)| Scoreboard { rounds, points })
    }

    #[inline]
    pub(crate) fn is_forfeit(&self) -> bool {
        self.outcome.forfeit().is_some()
    }

    pub(crate) fn luck(&self) -> [i32; MAX_SEATS] {
        self.details.as_ref().map_or([0; MAX_SEATS], |details| details.luck)
    }

    pub(crate) fn moves(&self) -> &str {
        self.details.as_ref().map_or("", |details| &details.moves)
    }

    /// What a player that forfeited did wrong, in one line.
    pub(crate) fn fault(&self) -> &str {
        self.explanation().lines().next().unwrap_or_default()
    }

    /// The same, with any further lines that are for its author.
    pub(crate) fn explanation(&self) -> &str {
        self.details.as_ref().and_then(|details| details.fault.as_deref()).unwrap_or_default()
    }

    /// How the game ended, in words that follow "is".
    pub(crate) fn describe(&self) -> String {
        let ending = match (self.outcome.forfeit(), self.outcome.winner()) {
            (Some((seat, reason)), _) => format!("forfeited by seat {seat} ({})", reason.name()),
            (_, Some(seat)) => format!("won by seat {seat}"),
            _ if self.outcome == Outcome::DRAW => "drawn".to_owned(),
            _ => "unfinished".to_owned(),
        };
        format!("{ending} after {}", crate::text::counted(self.turns.into(), "turn"))
    }

    /// Roughly the memory that this record takes.
    pub(crate) fn bytes(&self) -> usize {
        let details =
            self.details.as_ref().map(|details| size_of::<Details>() + details.moves.len());
        size_of::<GameRecord>() + details.unwrap_or(0)
    }
}

/// The time that a player took over some turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thinking {
    pub(crate) seconds: f64,
    pub(crate) turns: u64,
}

impl Thinking {
    pub(crate) fn add(&mut self, other: &Thinking) {
        self.seconds += other.seconds;
        self.turns = self.turns.saturating_add(other.turns);
    }

    pub(crate) fn seconds_per_turn(&self) -> Option<f64> {
        (self.turns > 0).then(|| self.seconds / self.turns as f64)
    }
}

/// Writes down a game's moves, and if asked, how long each seat thinks.
pub(super) struct Recorder<'a, G> {
    game: &'a G,
    pub(super) details: Box<Details>,
    asked_at: Option<Instant>,
    turns: u32,
}

impl<'a, G: Game> Recorder<'a, G> {
    pub(super) fn new(
        game: &'a G,
        state: &G::State,
        is_timed: bool,
        spare: Option<Box<Details>>,
    ) -> Recorder<'a, G> {
        let details = Details::of::<G>(game.opening(state), spare);
        Recorder { game, details, asked_at: is_timed.then(Instant::now), turns: game.turns(state) }
    }

    /// Plays the `moves` of a listed opening, which no player makes.
    #[inline]
    pub(super) fn open(&mut self, state: &mut G::State, moves: &str) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        let actions = notation::play(self.game, state, moves);
        for action in actions.map_err(|fault| Error::failed(fault).within("an opening"))? {
            self.write(action);
        }
        self.turns = self.game.turns(state);
        Ok(())
    }

    /// Replaces `asking` for a choice that was already made, and that took `time`.
    pub(super) fn asked_for(&mut self, time: Duration) {
        self.asked_at = self.asked_at.map(|_| Instant::now() - time);
    }

    #[inline(always)]
    fn write(&mut self, action: G::Action) {
        notation::append::<G>(&mut self.details.moves, action);
    }
}

impl<G: Game> MoveListener<G> for Recorder<'_, G> {
    #[inline(always)]
    fn asking(&mut self) {
        if let Some(asked_at) = &mut self.asked_at {
            *asked_at = Instant::now();
        }
    }

    #[inline(always)]
    fn played(&mut self, seat: Seat, action: G::Action, state: &G::State) {
        if let Some(asked_at) = self.asked_at {
            let seconds = asked_at.elapsed().as_secs_f64();
            let before = std::mem::replace(&mut self.turns, self.game.turns(state));
            let turns = self.turns.saturating_sub(before).into();
            self.details.thinking[seat.index()].add(&Thinking { seconds, turns });
        }
        self.write(action);
    }

    /// A turn that ends in a forfeit took time too, and a timeout took the most.
    fn failed(&mut self, seat: Seat) {
        if let Some(asked_at) = self.asked_at {
            let seconds = asked_at.elapsed().as_secs_f64();
            self.details.thinking[seat.index()].add(&Thinking { seconds, turns: 1 });
        }
    }
}
