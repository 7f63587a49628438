//! A search that plays itself, with many games in flight.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{NoUninit, cast_slice};
use rayon::prelude::*;

use super::arrays::{Dataset, new_row};
use super::repeats::RepeatedGames;
use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds, fresh_seed};
use crate::error::{Error, Result};
use crate::game::{Encode, MAX_SEATS, PerfectInformation, Status};
use crate::lab::context::Context;
use crate::parallel::map_in_order;
use crate::player::Stop;
use crate::players::puct::{Batch, Evaluator, Search, TREES_IN_A_GROUP, Tree, wrong_answer};
use crate::text::grouped;

/// Games that a [`Search`] plays against itself, kept as training data. After each move, the search
/// goes on with the part of its tree that still applies.
///
/// ```
/// use parlour::connect4::Connect4;
/// use parlour::{Context, Registry, Search, SelfPlay};
///
/// // A network would go here. This one prefers the middle column, and finds every position level.
/// let evaluator = |_observations: &[i8], logits: &mut [f32], _values: &mut [f32]| {
///     logits.chunks_mut(7).for_each(|row| row[3] = 1.0);
///     Ok(())
/// };
/// let search = Search::new(50).noise(0.25, 1.0).temperature(1.0);
/// let selfplay = SelfPlay::new(Connect4::default(), search).games(10).seed(1);
/// let data = selfplay.run_in(evaluator, &Context::new(&Registry::builtin()))?;
/// assert_eq!(data.policies.len(), 7 * data.len());
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SelfPlay<G> {
    game: G,
    search: Search,
    games: u64,
    seed: Option<u64>,
}

impl<G: PerfectInformation + Encode<Number: NoUninit>> SelfPlay<G> {
    /// A million games of Connect 4 take about 5 GB.
    const MAX_GAMES: u64 = 1_000_000;

    /// A thousand games. They differ only if `search` has noise or a temperature, or the deals differ.
    pub fn new(game: G, search: Search) -> SelfPlay<G> {
        SelfPlay { game, search, games: 1000, seed: None }
    }

    /// Sets the number of games, which may be up to a million.
    pub fn games(self, games: u64) -> SelfPlay<G> {
        SelfPlay { games, ..self }
    }

    /// Sets the seed. Without one, the observer is told which was chosen.
    pub fn seed(self, seed: u64) -> SelfPlay<G> {
        SelfPlay { seed: Some(seed), ..self }
    }

    /// Plays the games. The threads share out the trees, and `evaluator` is given the same batches on
    /// any number of them.
    ///
    /// # Errors
    /// If a setting is wrong, the evaluator fails or gives a wrong number, or it is cancelled.
    pub fn run_in(
        &self,
        evaluator: impl Evaluator<G>,
        context: &Context<'_>,
    ) -> Result<Dataset<G::Number>> {
        self.search.check(&self.game)?;
        if !(1..=Self::MAX_GAMES).contains(&self.games) {
            let (most, games) = (grouped(Self::MAX_GAMES), grouped(self.games));
            return Err(Error::usage(format!("games must be 1 to {most}, not {games}")));
        }
        let (executor, observer) = (context.executor()?, context.observer);
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() {
            observer.note(&format!("no seed was given; --seed {seed} repeats these games"));
        }
        let (stop, done, mut data) = (executor.interrupt.child(), AtomicU64::new(0), None);
        let play = |(): &mut (), evaluator| {
            let played = self.play(evaluator, Seeds::new(seed), &stop, &done);
            played.map_err(|stop| stop.into_error("the evaluator"))
        };
        let only_item = ([evaluator].into_iter(), 2);
        map_in_order(
            &executor.pool,
            &stop,
            only_item,
            || (),
            play,
            |mut played| {
                data = played.pop().or(data.take());
                observer.progress(done.load(Ordering::Relaxed), self.games, "");
                Ok(())
            },
        )?;
        Ok(data.expect("work that ends well has a result"))
    }

    fn play(
        &self,
        mut evaluator: impl Evaluator<G>,
        seeds: Seeds,
        cancel: &Cancel,
        done: &AtomicU64,
    ) -> Result<Dataset<G::Number>, Stop> {
        let (game, mut numbers) = (&self.game, 0..self.games);
        let start = |number| InFlight::new(game, self.search, seeds, number);
        let mut flights =
            Vec::from_iter(numbers.by_ref().take(self.search.games_in_flight()).map(start));
        let (mut batch, mut data) = (Batch::new(game), Dataset::new(game));
        let mut repeats = RepeatedGames::default();
        // A game that ends waits here for those before it.
        let (mut finished, mut next_in_order) = (BTreeMap::<_, Dataset<_>>::new(), 0);
        loop {
            flights.par_chunks_mut(TREES_IN_A_GROUP).try_for_each(|group| {
                Tree::absorb(group.iter_mut().map(|flight| &mut flight.tree), &batch)
                    .map_err(wrong_answer)?;
                group.iter_mut().try_for_each(|flight| flight.advance(game))
            })?;
            for flight in &mut flights {
                while let Some(rows) = flight.rows.take_if(|_| flight.is_over) {
                    finished.insert(flight.number, rows);
                    done.fetch_add(1, Ordering::Relaxed);
                    if let Some(number) = numbers.next() {
                        flight.redeal(game, seeds, number);
                        flight.advance(game)?;
                    }
                }
            }
            flights.retain(|flight| !flight.is_over);
            while let Some(rows) = finished.remove(&next_in_order) {
                let start = rows.observations.get(..rows.size()).unwrap_or_default();
                repeats.add((cast_slice::<_, u8>(start), &rows.actions));
                data.observations.extend(&rows.observations);
                (0..rows.len()).for_each(|row| data.copy_rest_of_row(&rows, row));
                next_in_order += 1;
            }
            if flights.is_empty() {
                let remedy = "raise the temperature or the noise, or vary the deals";
                data.warnings.extend(repeats.warning(remedy));
                return Ok(data);
            } else if cancel.is_cancelled() {
                return Err(Stop::cancelled());
            }
            batch
                .evaluate(&mut evaluator, flights.iter_mut().map(|flight| &mut flight.tree.leaf))?;
        }
    }
}

struct InFlight<G: Encode> {
    number: u64,
    tree: Tree<G>,
    dice: [Dice; MAX_SEATS],
    /// The game's rows so far, which are moved out when it ends.
    rows: Option<Dataset<G::Number>>,
    is_over: bool,
}

impl<G: PerfectInformation + Encode<Number: NoUninit>> InFlight<G> {
    fn new(game: &G, search: Search, seeds: Seeds, number: u64) -> InFlight<G> {
        let tree = Tree::new(game.clone(), search, game.deal(seeds.dealer(number)));
        let (dice, rows) = (seeds.all_dice(number), Some(Dataset::new(game)));
        InFlight { number, tree, dice, rows, is_over: false }
    }

    fn redeal(&mut self, game: &G, seeds: Seeds, number: u64) {
        self.tree.restart(game.deal(seeds.dealer(number)));
        (self.number, self.dice) = (number, seeds.all_dice(number));
        (self.rows, self.is_over) = (Some(Dataset::new(game)), false);
    }

    /// Plays on until a leaf waits for its evaluation, or the game is over.
    fn advance(&mut self, game: &G) -> Result<(), Stop> {
        let InFlight { number, tree, dice, rows: Some(rows), is_over } = self else {
            return Ok(());
        };
        loop {
            let seat = match game.status(tree.state()) {
                Status::ToMove(seat) => seat,
                Status::Over(outcome) => {
                    rows.finish_game(outcome);
                    *is_over = true;
                    return Ok(());
                }
            };
            if tree.advance(&mut dice[seat.index()])? {
                return Ok(());
            }
            let action = tree.choose(&mut dice[seat.index()]);
            let ply = game.opening(tree.state()).len() + rows.len();
            rows.push((game, tree.state()), (*number, ply), (seat, action));
            let policy = new_row(&mut rows.policies, rows.action_count);
            tree.policy().for_each(|(action, share)| policy[game.index_of(action)] = share);
            rows.values.push(tree.value());
            tree.play(action)?;
        }
    }
}
