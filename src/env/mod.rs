//! Many games stepped from outside, for reinforcement learning.

mod environment;
mod opponent;

use itertools::Itertools;

pub use self::environment::Environment;
use self::opponent::Opponent;
use crate::cancel::Cancel;
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::game::{Encode, Game, Seat};
use crate::registry::Registry;
use crate::text::grouped;

/// Give up after this many deals in a row that end before the learner's first move.
const MOST_DEALS_IN_VAIN: usize = 1000;

/// Games that a learner steps together, in every seat or against an opponent.
///
/// ```
/// use parlour::connect4::Connect4;
/// use parlour::{Environments, Registry};
///
/// let games = Environments::new(Connect4::default(), 8)?;
/// let mut games = games.against(&Registry::builtin(), "heuristic", None)?;
/// let (mut observation, mut mask, mut rewards) = ([0; 84], [false; 7], 0.0);
/// games.reset(Some(1))?;
/// for _ in 0..100 {
///     let leftmost = games.iter().map(|game| {
///         game.observe(game.seat(), &mut observation, &mut mask);
///         mask.iter().position(|&is_legal| is_legal).unwrap()
///     });
///     games.step(&Vec::from_iter(leftmost))?;
///     rewards += games.iter().map(|game| game.reward(game.actor())).sum::<f32>();
///     games.redeal()?;
/// }
/// assert!(rewards < 0.0);
/// # Ok::<(), parlour::Error>(())
/// ```
pub struct Environments<G: Game> {
    environments: Vec<Environment<G>>,
    opponent: Option<Opponent<G>>,
    /// The learner's side against an opponent, unless that changes from game to game.
    side: Option<usize>,
    seed: u64,
    /// The indices of the games that are to be dealt again.
    ended: Vec<usize>,
    /// Whether the games have been dealt, and no error has broken off a step since.
    is_ready: bool,
}

impl<G: Encode> Environments<G> {
    /// Makes `count` games, in which the learner plays every seat.
    ///
    /// # Errors
    /// If `count` is 0, or more than 1,048,576.
    pub fn new(game: G, count: usize) -> Result<Environments<G>> {
        let most = Environment::<G>::MOST;
        if !(1..=most).contains(&count) {
            let (most, count) = (grouped(most as u64), grouped(count as u64));
            return Err(Error::usage(format!(
                "there can be 1 to {most} environments, not {count}"
            )));
        }
        let mut environments = Vec::new();
        environments.try_reserve_exact(count).map_err(Error::failed)?;
        environments.extend((0..count).map(|index| Environment::new(game.clone(), index)));
        Ok(Environments {
            environments,
            opponent: None,
            side: None,
            seed: fresh_seed(),
            ended: Vec::new(),
            is_ready: false,
        })
    }

    /// Has the player with this `spec` take every side but the learner's, and think on so many
    /// `threads`: by default, one for each core. They change no result.
    ///
    /// # Errors
    /// If the spec is wrong, or names a player that is not [sendable](crate::PlayerKind::sendable).
    pub fn against(
        mut self,
        registry: &Registry,
        spec: &str,
        threads: Option<usize>,
    ) -> Result<Self> {
        let entrant = registry.entrant(self.game(), spec)?;
        self.opponent = Some(Opponent::new(entrant, self.environments.len(), threads)?);
        self.is_ready = false;
        Ok(self)
    }

    /// Keeps the learner on the side of `seat`. By default its seat changes from game to game.
    ///
    /// # Errors
    /// If there is no opponent, or no such seat.
    pub fn seat(mut self, seat: Seat) -> Result<Self> {
        let (seats, sides) = (self.game().seats(), self.game().sides());
        if self.opponent.is_none() {
            return Err(Error::usage(
                "without an opponent every seat is the learner's, so none can be chosen",
            ));
        }
        if seat.index() >= seats {
            return Err(Error::usage(format!("the seat must be 1 to {seats}, not {seat}")));
        }
        (self.side, self.is_ready) = (Some(seat.side(sides)), false);
        Ok(self)
    }

    /// Has the opponent stop thinking once `cancel` is set, with an error that
    /// [says so](Error::is_interrupted). The games must be reset afterwards.
    pub fn set_cancel(&mut self, cancel: &Cancel) {
        self.environments.iter_mut().for_each(|it| it.game.set_cancel(cancel));
        self.is_ready = false;
    }

    /// The rules.
    pub fn game(&self) -> &G {
        self.environments[0].current().game()
    }

    /// Each game, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Environment<G>> {
        self.environments.iter()
    }

    /// Deals every game anew. With a `seed`, the games that follow are always the same, and each
    /// environment's do not depend on how many others there are.
    ///
    /// # Errors
    /// As [`redeal`](Environments::redeal).
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        if let Some(seed) = seed {
            self.seed = seed;
            self.environments.iter_mut().for_each(Environment::rewind);
        }
        self.ended = (0..self.environments.len()).collect();
        self.deal()
    }

    /// Plays the action with each index in its game, and has the opponent reply. An action that is
    /// not legal now loses the game.
    ///
    /// # Errors
    /// If an index is out of range, or a game is over or not yet dealt; nothing changes then. Also
    /// if the opponent cannot play, after which the games must be reset.
    pub fn step(&mut self, actions: &[usize]) -> Result<()> {
        let (count, known) = (self.environments.len(), self.game().actions().len());
        if actions.len() != count {
            return Err(Error::usage(format!(
                "there are {count} games, but {} actions",
                actions.len()
            )));
        }
        if let Some(at) = actions.iter().position(|&action| action >= known) {
            // Show it as signed: a huge index is a negative one that has wrapped around.
            let (last, action) = (known - 1, actions[at].cast_signed());
            return Err(Error::usage(format!(
                "an action is an integer from 0 to {last}, not {action}, which actions[{at}] is"
            )));
        }
        if !self.is_ready || !self.ended.is_empty() {
            return Err(Error::usage("no game is in play; call reset first"));
        }
        for (index, (environment, &action)) in self.environments.iter_mut().zip(actions).enumerate()
        {
            environment.act(action);
            if environment.is_over() {
                self.ended.push(index);
            }
        }
        self.let_opponent_reply()
    }

    /// The indices of the games that the last step has ended, in order, until they are dealt again.
    pub fn ended(&self) -> &[usize] {
        &self.ended
    }

    /// What the opponent did wrong in the first game that it forfeited, once the next has been dealt.
    pub fn first_opponent_fault(&self) -> Option<&str> {
        self.opponent.as_ref()?.first_fault.as_deref()
    }

    /// Deals the next game wherever one is over.
    ///
    /// # Errors
    /// If the opponent cannot play, forfeits 20 games in a row, or leaves the learner no move.
    pub fn redeal(&mut self) -> Result<()> {
        if self.is_ready { self.deal() } else { self.reset(None) }
    }

    fn deal(&mut self) -> Result<()> {
        for _ in 0..MOST_DEALS_IN_VAIN {
            let Environments { environments, opponent, side, seed, ended, is_ready } = self;
            let Some(opponent) = opponent else {
                ended.drain(..).for_each(|index| environments[index].deal(*seed));
                *is_ready = true;
                return Ok(());
            };
            *is_ready = false;
            opponent.deal(environments, ended, *seed, *side)?;
            self.let_opponent_reply()?;
            if self.ended.is_empty() {
                return Ok(());
            }
        }
        self.is_ready = false;
        Err(Error::failed(
            "every game ends before the learner's first move; choose another seat or start",
        ))
    }

    fn let_opponent_reply(&mut self) -> Result<()> {
        let Some(opponent) = &mut self.opponent else { return Ok(()) };
        self.is_ready = false;
        opponent.reply(&mut self.environments)?;
        self.ended.clear();
        self.ended.extend(self.environments.iter().positions(Environment::is_over));
        self.is_ready = true;
        Ok(())
    }
}
