//! The arena of a game of known type, and its worker that plays one game after another.

use std::marker::PhantomData;
use std::ops::Range;

use super::arena::{Arena, Worker, Workload};
use super::interleaved::InterleavedWorker;
use super::record::{Details, GameRecord, Recorder};
use super::referee::{Halt, Referee, Seating};
use super::schedule::Fixture;
use super::seating::Factory;
use crate::cancel::Cancel;
use crate::cpu;
use crate::dice::Seeds;
use crate::game::{Game, Seat};
use crate::player::{GameId, Player};

pub(crate) type ArenaMaker<G> = fn(G, Vec<Factory<G>>) -> Box<dyn Arena>;

/// An arena whose workers hold each player as a `P`.
pub(crate) fn arena<G, P>(game: G, factories: Vec<Factory<G>>) -> Box<dyn Arena>
where
    G: Game,
    P: Player<G> + for<'a> From<&'a Factory<G>> + 'static,
{
    Box::new(TypedArena { game, factories, held_as: PhantomData::<fn() -> P> })
}

struct TypedArena<G, P> {
    game: G,
    factories: Vec<Factory<G>>,
    held_as: PhantomData<fn() -> P>,
}

impl<G, P> Arena for TypedArena<G, P>
where
    G: Game,
    P: Player<G> + for<'a> From<&'a Factory<G>> + 'static,
{
    fn worker<'a>(&'a self, workload: Workload<'a>, cancel: &'a Cancel) -> Box<dyn Worker + 'a> {
        if self.games_in_flight().is_some() {
            return Box::new(InterleavedWorker::new(&self.game, &self.factories, workload, cancel));
        }
        // Partners must not share state, so each partner gets its own copy of every player.
        let copies = self.game.seats() / self.game.sides();
        let players = (0..copies).flat_map(|_| self.factories.iter().map(P::from)).collect();
        let referee = Referee { game: &self.game, seeds: Seeds::new(workload.seed), cancel };
        let has_history = || self.game.history(&self.game.deal(referee.seeds.dealer(0))).is_some();
        let has_programs = self.factories.iter().any(|factory| factory.is_program);
        let watches_every_game = has_programs
            || !workload.schedule.openings().is_empty()
            || workload.records_moves && !has_history();
        Box::new(TypedWorker {
            watches_every_game,
            referee,
            workload,
            players,
            factories: &self.factories,
            has_programs,
            spare: Vec::new(),
        })
    }

    fn games_in_flight(&self) -> Option<usize> {
        self.factories.iter().filter_map(Factory::batched).map(|player| player.size).max()
    }

    fn remove_player(&mut self, player: usize) {
        self.factories.remove(player);
    }
}

struct TypedWorker<'a, G, P> {
    referee: Referee<'a, G>,
    workload: Workload<'a>,
    players: Vec<P>,
    factories: &'a [Factory<G>],
    has_programs: bool,
    /// Whether even the games that are not sampled need a [`Recorder`].
    watches_every_game: bool,
    /// The details of earlier games, whose memory is used again.
    #[expect(clippy::vec_box, reason = "it is the boxes that are kept")]
    spare: Vec<Box<Details>>,
}

impl<G: Game, P: Player<G>> Worker for TypedWorker<'_, G, P> {
    fn play(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt> {
        self.spare.clear();
        self.spare.extend(records.drain(..).filter_map(|record| record.details));
        cpu::with_best_instructions(
            #[inline(always)]
            || self.play_batch(games, records),
        )
    }
}

impl<G: Game, P: Player<G>> TypedWorker<'_, G, P> {
    #[inline(always)]
    fn play_batch(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt> {
        let schedule = self.workload.schedule;
        for fixture in schedule.fixtures(games.start).take((games.end - games.start) as usize) {
            if self.referee.cancel.is_cancelled() {
                return Err(Halt::Cancelled);
            }
            let is_sampled = schedule.is_sampled(fixture.deal);
            if self.watches_every_game || is_sampled {
                self.play_watched(fixture, is_sampled, records)?;
            } else {
                records.push(self.play_unwatched(fixture)?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn play_unwatched(&mut self, fixture: Fixture<'_>) -> Result<GameRecord, Halt> {
        let game = self.referee.game;
        let mut state = game.deal(self.referee.seeds.dealer(fixture.deal));
        let seating =
            Seating { seated: self.seated(fixture), players: &mut self.players, id: None };
        let number = self.workload.schedule.number_in_pairing(fixture);
        let ruling = self.referee.play(number, &mut state, seating, &mut ())?;
        let history = game.history(&state).filter(|_| self.workload.records_moves);
        let details = history.map(|actions| Details::of::<G>(actions, self.spare.pop()));
        Ok(GameRecord::new(game, &state, ruling, details))
    }

    /// Adds its record to `records` itself. Were it returned, the compiler would pass the records
    /// of unwatched games through the stack too.
    #[inline(never)]
    fn play_watched(
        &mut self,
        fixture: Fixture<'_>,
        is_timed: bool,
        records: &mut Vec<GameRecord>,
    ) -> Result<(), Halt> {
        let (game, schedule) = (self.referee.game, self.workload.schedule);
        let mut state = game.deal(self.referee.seeds.dealer(fixture.deal));
        let mut recorder = Recorder::new(game, &state, is_timed, self.spare.pop());
        recorder.open(&mut state, schedule.opening_moves(fixture.deal)).map_err(Halt::Failed)?;
        let label = |seat| &*self.factories[fixture.lineup.player(seat)].label;
        let labels = Seat::all(game.seats()).map(label);
        let id =
            self.has_programs.then(|| GameId { number: fixture.game, labels: labels.collect() });
        let seating =
            Seating { seated: self.seated(fixture), players: &mut self.players, id: id.as_ref() };
        let number = schedule.number_in_pairing(fixture);
        let ruling = cpu::with_best_instructions(
            #[inline(always)]
            || self.referee.play(number, &mut state, seating, &mut recorder),
        )?;
        records.push(GameRecord::new(game, &state, ruling, Some(recorder.details)));
        Ok(())
    }

    #[inline(always)]
    fn seated(&self, fixture: Fixture<'_>) -> [usize; crate::game::MAX_SEATS] {
        let sides = self.referee.game.sides();
        std::array::from_fn(|index| {
            let partners_copy = if index < sides { 0 } else { self.factories.len() };
            fixture.lineup.player(Seat::from_index(index)) + partners_copy
        })
    }
}
