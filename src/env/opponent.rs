//! The player that takes the seats which are not the learner's.

use std::mem;

use itertools::Itertools;
use rayon::prelude::*;

use super::environment::Environment;
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::game::{Encode, Seat};
use crate::player::{Player, Stop};
use crate::registry::Entrant;
use crate::runner::{Batched, Executor, Factory, Guarded, MOST_FORFEITS_IN_A_ROW};

/// The most environments against a bot, which needs a process in each game.
const MOST_GAMES_OF_A_PROGRAM: usize = 64;

/// Between steps, environments may move to another thread, and take their players along.
type Seated<G> = Guarded<G, dyn Player<G> + Send>;

pub(super) struct Opponent<G> {
    label: String,
    factory: Factory<G>,
    is_program: bool,
    batched: Option<Batched<G>>,
    /// One for each environment.
    chairs: Vec<OpponentSeats<G>>,
    threads: usize,
    /// Started at first need.
    executor: Option<Executor>,
    /// The process that the threads and the programs belong to.
    process_id: u32,
    pub(super) first_fault: Option<String>,
}

/// The opponent in one environment.
struct OpponentSeats<G> {
    /// An instance for each seat, unless it is batched.
    players: Vec<Seated<G>>,
    /// Whether the instances have been told of the game in play.
    have_begun: bool,
    forfeits_in_a_row: u32,
}

impl<G: Encode> Opponent<G> {
    pub(super) fn new(
        entrant: Entrant<G>,
        games: usize,
        threads: Option<usize>,
    ) -> Result<Opponent<G>> {
        let (label, is_program, factory) =
            (entrant.info.label, entrant.factory.is_program, entrant.factory);
        if factory.sendable().is_none() {
            return Err(Error::usage(format!(
                "{label} cannot leave its thread, as an opponent must; register it as sendable"
            )));
        }
        if is_program && games > MOST_GAMES_OF_A_PROGRAM {
            return Err(Error::usage(format!(
                "{label} needs a process for each game, and plays at most {MOST_GAMES_OF_A_PROGRAM} \
                 at once, not {games}"
            )));
        }
        let threads =
            Executor::count_threads(threads)?.min(if factory.is_stateful { 1 } else { games });
        let new =
            |_| OpponentSeats { players: Vec::new(), have_begun: false, forfeits_in_a_row: 0 };
        let (batched, chairs) = (factory.batched(), (0..games).map(new).collect());
        let process_id = std::process::id();
        Ok(Opponent {
            label,
            factory,
            is_program,
            batched,
            chairs,
            threads,
            executor: None,
            process_id,
            first_fault: None,
        })
    }

    /// Ends each game that is `due`, and deals the next. The learner gets `side`, or the next in turn.
    pub(super) fn deal(
        &mut self,
        environments: &mut [Environment<G>],
        due: &[usize],
        seed: u64,
        side: Option<usize>,
    ) -> Result<()> {
        self.follow_fork();
        // Vary the first side with the seed, or a learner that reseeds each game would keep one.
        let first_side = Dice::new(seed).bits() >> 32;
        for &index in due {
            let environment = &mut environments[index];
            if self.first_fault.is_none() && environment.has_opponent_forfeited() {
                self.first_fault = environment.game.fault().map(str::to_owned);
            }
            let ending = self.chairs[index].end(environment);
            ending.map_err(|fault| Error::failed(format!("{} {fault}", self.label)))?;
            let sides = environment.game.game().sides() as u64;
            environment.side =
                side.or(Some(((first_side + environment.rotation()) % sides) as usize));
            environment.deal(seed);
        }
        Ok(())
    }

    /// Plays on in each game until the learner is to move, or the game is over.
    pub(super) fn reply(&mut self, environments: &mut [Environment<G>]) -> Result<()> {
        self.follow_fork();
        if self.threads > 1 && self.batched.is_none() && self.executor.is_none() {
            self.executor = Some(Executor::new(Some(self.threads), Cancel::default())?);
        }
        let Opponent { factory, batched, chairs, executor, .. } = self;
        let play =
            |(environment, chairs): (_, &mut OpponentSeats<G>)| chairs.play(environment, factory);
        let replied = match (batched, executor) {
            (Some(player), _) => reply_in_batches(player, environments),
            (_, None) => environments.iter_mut().zip(chairs).try_for_each(play),
            // Search times vary widely, so small chunks keep the threads evenly loaded.
            (_, Some(executor)) => executor.pool.install(|| {
                let share = environments.len().div_ceil(32 * self.threads);
                environments.par_iter_mut().zip(chairs).with_max_len(share).try_for_each(play)
            }),
        };
        replied.map_err(|stop| stop.into_error(&self.label))
    }
}

impl<G> Opponent<G> {
    /// The child of a `fork` has none of the threads, and must leave its parent's programs alone.
    fn follow_fork(&mut self) {
        let process_id = std::process::id();
        if mem::replace(&mut self.process_id, process_id) == process_id {
            return;
        }
        mem::forget(self.executor.take());
        if self.is_program {
            // The factory removes what it unpacked when its last clone is dropped.
            mem::forget(self.factory.clone());
            for chairs in &mut self.chairs {
                mem::forget(mem::take(&mut chairs.players));
                chairs.have_begun = false;
            }
        }
    }
}

impl<G> Drop for Opponent<G> {
    fn drop(&mut self) {
        self.follow_fork();
    }
}

impl<G: Encode> OpponentSeats<G> {
    fn play(&mut self, environment: &mut Environment<G>, factory: &Factory<G>) -> Result<(), Stop> {
        if !mem::replace(&mut self.have_begun, true) {
            let seats = environment.game.game().seats();
            let sides = environment.game.game().sides();
            self.players
                .resize_with(seats - seats / sides, || factory.sendable().expect("it was checked"));
            for (seat, player) in seats_of(environment).zip(&mut self.players) {
                environment.game.begin(seat, player)?;
            }
        }
        while let Some(seat) = environment.opponent_to_move() {
            let chair =
                seats_of(environment).position(|it| it == seat).expect("it is the opponent's");
            environment.game.ask(&mut self.players[chair])?;
        }
        Ok(())
    }

    /// Tells the players that the game is over. Fails after too many forfeits in a row, with text
    /// that follows the opponent's label.
    fn end(&mut self, environment: &Environment<G>) -> Result<(), String> {
        if mem::take(&mut self.have_begun) {
            let players = seats_of(environment).zip(&mut self.players);
            players.for_each(|(seat, player)| environment.game.end(seat, player));
        }
        if environment.has_opponent_forfeited() {
            self.forfeits_in_a_row += 1;
        } else if environment.is_over() && !environment.was_illegal() {
            self.forfeits_in_a_row = 0;
        }
        if self.forfeits_in_a_row < MOST_FORFEITS_IN_A_ROW {
            return Ok(());
        }
        let fault = environment.game.fault().unwrap_or_default();
        Err(format!("forfeited {MOST_FORFEITS_IN_A_ROW} games in a row, the last: {fault}"))
    }
}

/// The opponent's seats in the game in play.
fn seats_of<G: Encode>(environment: &Environment<G>) -> impl Iterator<Item = Seat> + use<G> {
    let (seats, sides, side) =
        (environment.game.game().seats(), environment.game.game().sides(), environment.side);
    Seat::all(seats).filter(move |seat| Some(seat.side(sides)) != side)
}

fn reply_in_batches<G: Encode>(
    player: &mut Batched<G>,
    environments: &mut [Environment<G>],
) -> Result<(), Stop> {
    let mut waiting = environments.iter_mut().collect_vec();
    loop {
        waiting.retain(|environment| environment.opponent_to_move().is_some());
        if waiting.is_empty() {
            return Ok(());
        }
        for batch in waiting.chunks_mut(player.size) {
            let choices = player.choose_in(batch.iter_mut().map(|it| &mut it.game));
            for (environment, choice) in batch.iter_mut().zip(choices) {
                environment.game.answer(choice)?;
            }
        }
    }
}
