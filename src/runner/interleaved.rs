//! A worker that keeps many games in flight, so that a batched player is asked about all at once.
//!
//! Each game has its own dice and its own instance of every other player, so it goes just as it
//! would have gone alone.

use std::ops::Range;
use std::time::Instant;

use super::arena::{Worker, Workload};
use super::batched::Batched;
use super::record::{GameRecord, Recorder};
use super::referee::{Halt, MoveListener, Ruling};
use super::schedule::{Fixture, Lineup};
use super::seating::{Factory, Guarded};
use crate::cancel::Cancel;
use crate::dice::Dealer;
use crate::game::{Game, MAX_SEATS, Seat};
use crate::game_match::Match;
use crate::player::Stop;

pub(super) struct InterleavedWorker<'a, G> {
    game: &'a G,
    factories: &'a [Factory<G>],
    workload: Workload<'a>,
    cancel: &'a Cancel,
    /// For each entrant, its one instance if it is batched.
    batched: Vec<Option<Batched<G>>>,
    /// For each entrant, the instances that are in no game.
    idle: Vec<Vec<Guarded<G>>>,
    /// The records of the range in play, each as its game ends.
    played: Vec<Option<GameRecord>>,
    /// The earliest game of the range that cannot be played, by its place, and why.
    halt: Option<(usize, Halt)>,
}

struct InFlight<'a, G: Game> {
    /// Its place in the range.
    place: usize,
    lineup: &'a Lineup,
    game: Match<G>,
    recorder: Recorder<'a, G>,
    /// Each seat's own instance, or `None` for a seat whose moves come from a batch.
    players: [Option<Guarded<G>>; MAX_SEATS],
}

impl<G: Game> Worker for InterleavedWorker<'_, G> {
    fn play(&mut self, games: Range<u64>, records: &mut Vec<GameRecord>) -> Result<(), Halt> {
        let (count, room) =
            ((games.end - games.start) as usize, self.workload.arena.games_in_flight());
        let mut fixtures = self.workload.schedule.fixtures(games.start).take(count).enumerate();
        let mut waiting = Vec::new();
        self.played.resize(count, None);
        loop {
            while Some(waiting.len()) < room
                && self.halt.is_none()
                && let Some((place, fixture)) = fixtures.next()
            {
                match self.start(place, fixture) {
                    Ok(game) => waiting.push(game),
                    Err(halt) => self.note_halt(place, halt),
                }
                waiting.pop_if(|game| game.place == place && !self.advance(game));
            }
            // Serve the oldest waiting game first, so that no batched player is starved.
            let Some(entrant) = waiting.first().and_then(InFlight::entrant_to_move) else { break };
            self.ask_batch(entrant, &mut waiting);
            waiting.retain_mut(|game| self.advance(game));
        }
        records.clear();
        records.extend(self.played.drain(..).map_while(|record| record));
        self.halt.take().map_or(Ok(()), |(place, halt)| {
            records.truncate(place);
            Err(halt)
        })
    }
}

impl<'a, G: Game> InterleavedWorker<'a, G> {
    pub(super) fn new(
        game: &'a G,
        factories: &'a [Factory<G>],
        workload: Workload<'a>,
        cancel: &'a Cancel,
    ) -> InterleavedWorker<'a, G> {
        let batched = factories.iter().map(Factory::batched).collect();
        let (idle, played) = (factories.iter().map(|_| Vec::new()).collect(), Vec::new());
        InterleavedWorker { game, factories, workload, cancel, batched, idle, played, halt: None }
    }

    fn start(&mut self, place: usize, fixture: Fixture<'a>) -> Result<InFlight<'a, G>, Halt> {
        let (Workload { schedule, seed, .. }, Fixture { deal, lineup, .. }) =
            (self.workload, fixture);
        let mut state = self.game.deal(Dealer::new(seed, deal));
        let mut recorder = Recorder::new(self.game, &state, schedule.is_sampled(deal), None);
        recorder.open(&mut state, schedule.opening_moves(deal)).map_err(Halt::Failed)?;
        let number = schedule.number_in_pairing(fixture);
        let mut game =
            Match::from_state(self.game.clone(), state, seed, number).with_cancel(self.cancel);

        let (seats, mut players) = (Seat::all(self.game.seats()), [const { None }; MAX_SEATS]);
        let cannot_wait = seats.clone().any(|seat| self.factories[lineup.player(seat)].is_stateful);
        for seat in seats {
            let entrant = lineup.player(seat);
            if game.fault().is_none() && (cannot_wait || self.batched[entrant].is_none()) {
                let new = || Guarded::from(&self.factories[entrant]);
                let player =
                    players[seat.index()].insert(self.idle[entrant].pop().unwrap_or_else(new));
                game.begin(seat, player).map_err(|stop| Halt::of(seat, stop))?;
            }
        }
        Ok(InFlight { place, lineup, game, recorder, players })
    }

    /// Plays on until a batched player is to move, and says whether the game is still in flight.
    fn advance(&mut self, flight: &mut InFlight<'a, G>) -> bool {
        while !self.is_given_up(flight.place) {
            let Some(seat) = flight.game.to_move() else { return self.finish(flight) };
            let Some(player) = &mut flight.players[seat.index()] else { return true };
            flight.recorder.asking();
            let played = flight.game.ask(player);
            self.note_move(flight, seat, played);
        }
        false
    }

    fn ask_batch(&mut self, entrant: usize, waiting: &mut [InFlight<'a, G>]) {
        let player = self.batched[entrant].as_mut().expect("a game waits only for a batch");
        let its_turn = waiting.iter_mut().filter(|it| it.entrant_to_move() == Some(entrant));
        let (mut asked, started) = (Vec::from_iter(its_turn.take(player.size)), Instant::now());
        let choices = player.choose_in(asked.iter_mut().map(|flight| &mut flight.game));
        let share = started.elapsed() / asked.len() as u32;
        for (flight, choice) in asked.into_iter().zip(choices) {
            let Some(seat) = flight.game.to_move() else { continue };
            flight.recorder.asked_for(share);
            let played = flight.game.answer(choice);
            self.note_move(flight, seat, played);
        }
    }

    fn note_move(
        &mut self,
        flight: &mut InFlight<'a, G>,
        seat: Seat,
        played: Result<Option<G::Action>, Stop>,
    ) {
        match played {
            Ok(Some(action)) => flight.recorder.played(seat, action, flight.game.state()),
            Ok(None) => flight.recorder.failed(seat),
            Err(stop) => self.note_halt(flight.place, Halt::of(seat, stop)),
        }
    }

    fn finish(
        &mut self,
        InFlight { place, lineup, game, recorder, players }: &mut InFlight<'a, G>,
    ) -> bool {
        for seat in Seat::all(self.game.seats()) {
            if let Some(mut player) = players[seat.index()].take() {
                game.end(seat, &mut player);
                self.idle[lineup.player(seat)].push(player);
            }
        }
        self.played[*place] = game.outcome().map(|outcome| {
            let ruling = Ruling { outcome, fault: game.fault().map(str::to_owned) };
            GameRecord::new(
                self.game,
                game.state(),
                ruling,
                Some(std::mem::take(&mut recorder.details)),
            )
        });
        false
    }

    fn note_halt(&mut self, place: usize, halt: Halt) {
        if !self.is_given_up(place) {
            self.halt = Some((place, halt));
        }
    }

    /// Whether to abandon the game at `place`. Games before an aborted one are still finished, as
    /// they would be without batching.
    fn is_given_up(&mut self, place: usize) -> bool {
        match &self.halt {
            Some((first, Halt::Aborted { .. })) if place < *first => {}
            Some(_) => return true,
            None => {}
        }
        if self.cancel.is_cancelled() {
            self.halt = Some((place, Halt::Cancelled));
        }
        self.cancel.is_cancelled()
    }
}

impl<G: Game> InFlight<'_, G> {
    fn entrant_to_move(&self) -> Option<usize> {
        self.game.to_move().map(|seat| self.lineup.player(seat))
    }
}
