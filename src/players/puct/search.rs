//! The settings of a search.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::text::grouped;

/// How to search with an [`Evaluator`](crate::Evaluator): by PUCT, as AlphaZero does.
///
/// It becomes a player through [`PlayerKind::search`](crate::PlayerKind::search), and makes training
/// data through [`SelfPlay`](crate::SelfPlay). A move that is proven to win is always played, and one
/// that is proven to lose is played only when all are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Search {
    pub(super) simulations: u32,
    pub(super) exploration: f32,
    pub(super) noise: f32,
    pub(super) noise_alpha: f32,
    temperature: f32,
    temperature_drop: u32,
    pub(super) gumbel: bool,
    batch: usize,
}

impl Search {
    const MAX_SIMULATIONS: u32 = 1_000_000;
    const MAX_BATCH: usize = 1 << 16;
    /// The most simulations that all the trees of a batch make for one move. In Connect 4 their
    /// nodes, with the subtrees that self-play keeps, take up to about 1 GB.
    const SIMULATIONS_IN_FLIGHT: usize = 1 << 20;

    /// A search of so many `simulations` for each move, up to a million, that plays its best move.
    /// It stops sooner once the result is proven, or only one move is not proven to lose.
    pub fn new(simulations: u32) -> Search {
        Search {
            simulations,
            exploration: 1.5,
            noise: 0.0,
            noise_alpha: 1.0,
            temperature: 0.0,
            temperature_drop: u32::MAX,
            gumbel: false,
            batch: 256,
        }
    }

    /// Sets the weight of the priors against the values, which is known as c_puct. It is 1.5 by default.
    pub fn exploration(self, exploration: f32) -> Search {
        Search { exploration, ..self }
    }

    /// Replaces this `share` of the root's priors by noise from a Dirichlet distribution with `alpha`.
    pub fn noise(self, share: f32, alpha: f32) -> Search {
        Search { noise: share, noise_alpha: alpha, ..self }
    }

    /// Picks each move with a chance in proportion to its visits to the power of 1 / `temperature`.
    /// At 0, the default, the most visited move is played.
    pub fn temperature(self, temperature: f32) -> Search {
        Search { temperature, ..self }
    }

    /// Has the temperature drop to 0 once a game has lasted so many `turns`, counting any opening.
    pub fn temperature_drop(self, turns: u32) -> Search {
        Search { temperature_drop: turns, ..self }
    }

    /// Sets whether the root shares out its simulations by sequential halving with Gumbel noise
    /// (Danihelka and others, 2022), which suits small budgets. The temperature then scales that noise.
    pub fn gumbel(self, gumbel: bool) -> Search {
        Search { gumbel, ..self }
    }

    /// Sets the most games that are searched at once, and so the most rows in one evaluation. It is
    /// 256 by default, and changes no result as long as each row's answer follows from that row alone.
    pub fn batch(self, batch: usize) -> Search {
        Search { batch, ..self }
    }

    pub(crate) fn check(&self, game: &impl Game) -> Result<()> {
        let count = |name: &str, count: u64, most: u64| match (1..=most).contains(&count) {
            true => Ok(()),
            false => Err(format!("{name} must be 1 to {}, not {}", grouped(most), grouped(count))),
        };
        let number = |name: &str, number: f32, range: RangeInclusive<f32>| match range {
            _ if range.contains(&number) => Ok(()),
            _ => Err(format!("{name} must be {} to {}, not {number}", range.start(), range.end())),
        };
        let sides = match game.sides() {
            2 => Ok(()),
            sides => Err(format!(
                "a search needs a game of two sides, not {sides}, since one value must speak for all"
            )),
        };
        count("simulations", self.simulations.into(), Search::MAX_SIMULATIONS.into())
            .and(count("batch", self.batch as u64, Search::MAX_BATCH as u64))
            .and(number("exploration", self.exploration, 0.0..=100.0))
            .and(number("noise", self.noise, 0.0..=1.0))
            .and(number("noise_alpha", self.noise_alpha, 0.01..=100.0))
            .and(number("temperature", self.temperature, 0.0..=100.0))
            .and(sides)
            .map_err(Error::usage)
    }

    pub(crate) fn games_in_flight(&self) -> usize {
        self.batch.min(Search::SIMULATIONS_IN_FLIGHT / self.simulations as usize)
    }

    pub(super) fn temperature_after(&self, turns: u32) -> f32 {
        if turns < self.temperature_drop { self.temperature } else { 0.0 }
    }
}
