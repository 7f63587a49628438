use std::path::PathBuf;

use super::request::Request;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::registry::Registry;
use crate::runner::{Crew, Seats};
use crate::store::Summary;

/// Many seeded games between the same players: what `parlour simulate` does.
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
    request: Request,
    threads: Option<usize>,
}

impl Simulation {
    /// A run of 10,000 games, from the specs of a game and its players.
    pub fn new(
        game: impl Into<String>,
        players: impl IntoIterator<Item = impl Into<String>>,
    ) -> Simulation {
        let players = players.into_iter().map(Into::into).collect();
        Simulation { request: Request::new(game.into(), players), threads: None }
    }

    /// Sets the number of games, which is rounded up to whole deals.
    pub fn games(mut self, games: u64) -> Simulation {
        self.request.games = games;
        self
    }

    /// Sets the seed. Without one, the summary tells which was chosen.
    pub fn seed(mut self, seed: u64) -> Simulation {
        self.request.seed = Some(seed);
        self
    }

    /// Sets the number of threads, which does not change the results. The default is every core.
    pub fn threads(self, threads: usize) -> Simulation {
        Simulation { threads: Some(threads), ..self }
    }

    /// Keeps the players in the seats as named. By default they take turns to go first.
    pub fn fixed_seats(mut self) -> Simulation {
        self.request.seats = Seats::Fixed;
        self
    }

    /// Writes a run folder, which must hold nothing yet.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Simulation {
        self.request.out = Some(folder.into());
        self
    }

    /// Plays the games.
    ///
    /// # Errors
    /// If a spec or a number is wrong, a player cannot play, or the folder cannot be written.
    pub fn run(&self, registry: &Registry) -> Result<Summary> {
        let crew = Crew::new(self.threads, Cancel::default())?;
        let mut run = self.request.prepare(registry, &crew, &())?;
        run.play(&crew, &())?;
        Ok(run.summary())
    }
}
