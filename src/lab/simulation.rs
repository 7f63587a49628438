use std::path::PathBuf;

use super::builder::{HasRequest, RunBuilder};
use super::context::Context;
use super::request::RunRequest;
use crate::error::Result;
use crate::registry::Registry;
use crate::runner::Seats;
use crate::store::Summary;

/// Many seeded games between the same players: what `parlour simulate` does.
/// [`RunBuilder`] has more settings, and runs it with progress and cancellation.
///
/// ```
/// use parlour::{Registry, Simulation};
///
/// let simulation = Simulation::new("connect4", ["heuristic", "random"]).games(1000).seed(1);
/// let summary = simulation.run(&Registry::builtin())?;
/// assert!(summary.players()[0].win_rate.low > 0.95);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Simulation {
    request: RunRequest,
    threads: Option<usize>,
}

impl Simulation {
    /// A run of 10,000 games, from the specs of a game and its players.
    pub fn new(
        game: impl Into<String>,
        players: impl IntoIterator<Item = impl Into<String>>,
    ) -> Simulation {
        let players = players.into_iter().map(Into::into).collect();
        Simulation { request: RunRequest::new(game.into(), players), threads: None }
    }

    /// Sets the number of games, which is rounded up to whole deals.
    pub fn games(mut self, games: u64) -> Simulation {
        self.request.games = games;
        self
    }

    /// Sets the seed. Without one, the summary tells which was chosen.
    pub fn seed(self, seed: u64) -> Simulation {
        RunBuilder::seed(self, seed)
    }

    /// Sets the threads of [`run`](Simulation::run), which do not change the results. The default is
    /// every core.
    pub fn threads(self, threads: usize) -> Simulation {
        Simulation { threads: Some(threads), ..self }
    }

    /// Keeps the players in the seats as named. By default they take turns to go first.
    pub fn fixed_seats(self) -> Simulation {
        self.seats(Seats::Fixed)
    }

    /// Writes a run folder, which must hold nothing yet.
    pub fn out(self, folder: impl Into<PathBuf>) -> Simulation {
        RunBuilder::out(self, folder)
    }

    /// Plays the games.
    ///
    /// # Errors
    /// If a spec or a number is wrong, a player cannot play, or the folder cannot be written.
    pub fn run(&self, registry: &Registry) -> Result<Summary> {
        self.run_in(&self.threads.into_iter().fold(Context::new(registry), Context::threads))
    }
}

impl HasRequest for Simulation {
    fn request(&self) -> &RunRequest {
        &self.request
    }

    fn request_mut(&mut self) -> &mut RunRequest {
        &mut self.request
    }
}
