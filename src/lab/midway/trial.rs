//! Puts the same positions to a player twice: in a game that it has played from the start, and in
//! one that it has joined.

use itertools::Itertools;

use super::evidence::Evidence;
use super::judge::{Judge, is_threat};
use crate::cancel::Cancel;
use crate::dice::Seeds;
use crate::error::{Error, Result};
use crate::game::{ForfeitReason, Game, GameView, PerfectInformation, Seat, Status};
use crate::game_match::Match;
use crate::player::{Player, Stop, StopKind};

/// Not the run's seed, so that every run and shard puts the same questions.
const SEED: u64 = 0;
/// A player that fails so many games from the start has faults that the run will show anyway.
const MOST_FAILED_GAMES: u32 = 2;

/// Tests whether `player` can join a two-player `game` midway. Any fault is returned as text that
/// completes a sentence starting with the player's name.
pub(crate) fn try_joining<G: PerfectInformation>(
    game: &G,
    player: &mut dyn Player<G>,
    cancel: &Cancel,
) -> Result<Option<String>> {
    let mut test = JoinTest { game, player, cancel, games: 0, evidence: Evidence::default() };
    match test.run().map_err(Stop::into_kind) {
        Ok(()) => Ok(test.evidence.fault()),
        Err(StopKind::Abort(_) | StopKind::Forfeit(..)) => Ok(None),
        Err(StopKind::Cancelled) => Err(Error::interrupted("interrupted")),
        Err(StopKind::Failed(error)) => Err(error),
    }
}

struct JoinTest<'a, G> {
    game: &'a G,
    player: &'a mut dyn Player<G>,
    cancel: &'a Cancel,
    /// Each game that is begun has dice of its own.
    games: u64,
    evidence: Evidence,
}

/// A game from the start and those that join it. They share the player's seat and its opponent.
#[derive(Clone, Copy)]
struct Round(u64);

/// A position, and the player's action there unless it forfeited.
type Turn<G> = (<G as Game>::State, Option<<G as Game>::Action>);

impl<G: PerfectInformation> JoinTest<'_, G> {
    fn run(&mut self) -> Result<(), Stop> {
        let (mut round, mut failed_games) = (Round(0), 0);
        while !self.evidence.is_complete() && failed_games < MOST_FAILED_GAMES {
            let mut whole = self.join(round, self.game.deal(Seeds::new(SEED).dealer(round.0)))?;
            let mut turns = self.play_out(round, &mut whole)?;
            // To begin at either of the first two turns is not to join midway.
            turns.retain(|(state, _)| self.game.turns(state) >= 2);
            let forfeit = whole.outcome().and_then(|outcome| outcome.forfeit());
            let has_timed_out = forfeit.is_some_and(|(_, why)| why == ForfeitReason::Timeout);
            failed_games += u32::from(has_timed_out || turns.is_empty());
            self.ask_again(round, &turns, forfeit.is_some())?;
            round.0 += 1;
        }
        Ok(())
    }

    /// Puts each position of `turns` to the player again, in a game joined midway. Whenever it
    /// deviates from its earlier move, it joins a new game at the next position.
    fn ask_again(
        &mut self,
        round: Round,
        turns: &[Turn<G>],
        ended_in_forfeit: bool,
    ) -> Result<(), Stop> {
        let (mut following, mut has_played_out) = (None, false);
        for (state, before) in turns {
            let mut joined =
                following.take().map_or_else(|| self.join(round, state.clone()), Ok)?;
            let now = joined.ask(self.player)?;
            self.evidence.weigh(self.game, state, *before, now);
            if now == *before && now.is_some() {
                round.let_opponent_move(&mut joined);
                following = Some(joined);
            } else {
                // Some players fail only at a later move, so one game a round is played to its end.
                if now.is_some() && !std::mem::replace(&mut has_played_out, true) {
                    self.play_out(round, &mut joined)?;
                    self.evidence.weigh_forfeits(ended_in_forfeit, joined.fault().is_some());
                } else {
                    joined.end(round.seat(), self.player);
                }
                self.evidence.note_forfeit(joined.fault());
            }
            if self.evidence.is_complete() {
                break;
            }
        }
        following.inspect(|joined| joined.end(round.seat(), self.player));
        Ok(())
    }

    fn join(&mut self, round: Round, state: G::State) -> Result<Match<G>, Stop> {
        self.games += 1;
        let joined = Match::from_state(self.game.clone(), state, SEED, self.games);
        let mut joined = joined.with_cancel(self.cancel);
        joined.begin(round.seat(), self.player)?;
        Ok(joined)
    }

    fn play_out(&mut self, round: Round, game: &mut Match<G>) -> Result<Vec<Turn<G>>, Stop> {
        let mut turns = Vec::new();
        round.let_opponent_move(game);
        while game.outcome().is_none() {
            turns.push((game.state().clone(), game.ask(self.player)?));
            round.let_opponent_move(game);
        }
        game.end(round.seat(), self.player);
        Ok(turns)
    }
}

impl Round {
    fn seat(self) -> Seat {
        Seat::from_index((self.0 % 2) as usize)
    }

    /// The opponent prefers winning, then blocking, then making a threat, so that the player's
    /// moves matter. Within a round, it always makes the same move in the same position.
    fn let_opponent_move<G: PerfectInformation>(self, game: &mut Match<G>) {
        while let Status::ToMove(seat) = game.status()
            && seat != self.seat()
        {
            let (rules, state) = (game.game(), game.state());
            let value = |&action: &G::Action| {
                (
                    Judge::Tactics(2).value(rules, state, Some(action)),
                    is_threat(rules, state, action),
                )
            };
            let best = game.view(seat).legal_actions().iter().copied().max_set_by_key(value);
            let action = Seeds::new(SEED).dealer(self.0).dice(rules.turns(state), 1).pick(&best);
            game.step(action).expect("a game accepts its own legal actions");
        }
    }
}
