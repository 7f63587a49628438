//! The settings that every kind of run has.

use std::path::PathBuf;
use std::time::Duration;

use super::context::Context;
use super::request::{IfTaken, RunRequest};
use super::run::Run;
use crate::error::Result;
use crate::registry::PositionsFile;
use crate::runner::Seats;
use crate::store::{Record, Summary};

/// A builder that holds a [`RunRequest`]. It cannot be named outside the crate, which seals
/// [`RunBuilder`].
pub trait HasRequest: Sized {
    /// The run as it is asked for so far.
    fn request(&self) -> &RunRequest;

    /// The same, to change.
    fn request_mut(&mut self) -> &mut RunRequest;

    /// The builder after `change`.
    fn with(mut self, change: impl FnOnce(&mut RunRequest)) -> Self {
        change(self.request_mut());
        self
    }
}

/// What a [`Simulation`](crate::Simulation), a [`Comparison`](crate::Comparison) and a
/// [`Tournament`](crate::Tournament) have in common.
pub trait RunBuilder: HasRequest {
    /// Sets the seed. Without one, the summary tells which was chosen.
    fn seed(self, seed: u64) -> Self {
        self.with(|request| request.seed = Some(seed))
    }

    /// Sets who sits where.
    fn seats(self, seats: Seats) -> Self {
        self.with(|request| request.seats = seats)
    }

    /// Has the deals start from the positions in this file, in turn.
    fn openings(self, file: PositionsFile) -> Self {
        self.with(|request| request.openings = Some(file))
    }

    /// Sets the time that an outside program has for a move, which is 10 seconds by default.
    fn move_time(self, move_time: Duration) -> Self {
        self.with(|request| request.move_time = Some(move_time))
    }

    /// Writes a run folder.
    fn out(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|request| request.out = Some(folder.into()))
    }

    /// Sets what happens if that folder holds a run already. By default it is refused.
    fn if_taken(self, if_taken: IfTaken) -> Self {
        self.with(|request| request.if_taken = if_taken)
    }

    /// Sets what the folder keeps of each game. By default it is a row, with the moves if some
    /// player does not repeat itself.
    fn record(self, record: Record) -> Self {
        self.with(|request| request.record = Some(record))
    }

    /// Sets whether Rack-O scores are also given with the luck of the cards taken out, as each
    /// player's [`adjusted_score`](crate::PlayerSummary::adjusted_score). A comparison then tests those.
    fn adjust_luck(self, adjust_luck: bool) -> Self {
        self.with(|request| request.adjust_luck = adjust_luck)
    }

    /// Sets whether a finished run of Rack-O writes `rounds.csv`, with a row for each round and seat.
    fn rounds(self, rounds: bool) -> Self {
        self.with(|request| request.rounds = rounds)
    }

    /// Checks everything and takes the run folder, but plays none of the run's games. A [`Run`]
    /// keeps its results so far when it is stopped.
    ///
    /// # Errors
    /// If a spec or a number is wrong, or the folder cannot be written.
    fn start(&self, context: &Context<'_>) -> Result<Run> {
        self.request().prepare(context)
    }

    /// Plays the games.
    ///
    /// # Errors
    /// As [`start`](RunBuilder::start) and [`Run::play`].
    fn run_in(&self, context: &Context<'_>) -> Result<Summary> {
        let mut run = self.start(context)?;
        run.play(context).map(|()| run.summary())
    }
}

impl<B: HasRequest> RunBuilder for B {}
