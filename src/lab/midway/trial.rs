//! Puts the same positions to a player twice: in a game that it has played from the start, and in
//! one that it has joined.
//!
//! A move that merely differs proves nothing, since the player may be random. What counts is
//! whether the move after joining is the worse of the two more often than chance allows.

use itertools::Itertools;

use super::evidence::SignTest;
use super::judge::Judge;
use crate::cancel::Cancel;
use crate::dice::{Dice, Seeds};
use crate::error::{Error, Result};
use crate::game::{ForfeitReason, GameView, PerfectInformation, Seat, Status};
use crate::game_match::Match;
use crate::player::{Player, Stop, StopKind};

/// Not the run's seed, so that every run and shard puts the same questions.
const SEED: u64 = 0;
const JUDGES: [Judge; 4] = [Judge::Legality, Judge::Tactics(2), Judge::Tactics(6), Judge::Playouts];
/// A player whose move depends only on the position and its dice fails at most once in 1,000.
const DECISIVE_RATIO: f64 = 1000.0 * JUDGES.len() as f64;
/// The positions that clear a player whose moves never differ, and any other player.
const POSITIONS_IF_ALIKE: f64 = 30.0;
const POSITIONS: f64 = 50.0;
/// The further positions that each unit of log-likelihood against a player earns it.
const POSITIONS_PER_NAT: f64 = 60.0;
/// A player that fails so many games from the start has faults that the run will show anyway.
const MOST_FAILED_GAMES: u32 = 2;

/// What goes wrong when `player` joins a `game` of two midway, in words that follow its name.
pub(crate) fn try_joining<G: PerfectInformation>(
    game: &G,
    player: &mut dyn Player<G>,
    cancel: &Cancel,
) -> Result<Option<String>> {
    let mut trial = Trial { game, player, cancel, games: 0, findings: Findings::default() };
    match trial.run().map_err(Stop::into_kind) {
        Ok(()) => Ok(trial.findings.fault()),
        Err(StopKind::Abort(_) | StopKind::Forfeit(..)) => Ok(None),
        Err(StopKind::Cancelled) => Err(Error::interrupted("interrupted")),
        Err(StopKind::Failed(error)) => Err(error),
    }
}

struct Trial<'a, G> {
    game: &'a G,
    player: &'a mut dyn Player<G>,
    cancel: &'a Cancel,
    /// Each game that is begun has dice of its own.
    games: u64,
    findings: Findings,
}

/// A game from the start and those that join it. They share the player's seat and its opponent.
#[derive(Clone, Copy)]
struct Round(u64);

/// A position, and the player's action there unless it forfeited.
type Decision<G> = (<G as crate::game::Game>::State, Option<<G as crate::game::Game>::Action>);

impl<G: PerfectInformation> Trial<'_, G> {
    fn run(&mut self) -> Result<(), Stop> {
        let (mut round, mut failed_games) = (Round(0), 0);
        while !self.findings.are_complete() && failed_games < MOST_FAILED_GAMES {
            let mut whole = self.join(round, self.game.deal(Seeds::new(SEED).dealer(round.0)))?;
            let mut decisions = self.play_out(round, &mut whole)?;
            // A player's first turn of a game is no later than turn 1.
            decisions.retain(|(state, _)| self.game.turns(state) >= 2);
            let forfeit = whole.outcome().and_then(|outcome| outcome.forfeit());
            let has_timed_out = forfeit.is_some_and(|(_, why)| why == ForfeitReason::Timeout);
            failed_games += u32::from(has_timed_out || decisions.is_empty());
            self.ask_again(round, &decisions, forfeit.is_some())?;
            round.0 += 1;
        }
        Ok(())
    }

    /// Joins the game of `decisions`, and follows it. Wherever the player leaves it, it joins anew.
    fn ask_again(
        &mut self,
        round: Round,
        decisions: &[Decision<G>],
        ended_in_forfeit: bool,
    ) -> Result<(), Stop> {
        let (mut following, mut has_played_out) = (None, false);
        for (state, before) in decisions {
            let mut joined =
                following.take().map_or_else(|| self.join(round, state.clone()), Ok)?;
            let now = joined.ask(self.player)?;
            self.findings.weigh(self.game, state, *before, now);
            if now == *before && now.is_some() {
                round.let_opponent_move(&mut joined);
                following = Some(joined);
            } else {
                // Some players fail only at a later move, so one game a round is played to its end.
                if now.is_some() && !std::mem::replace(&mut has_played_out, true) {
                    self.play_out(round, &mut joined)?;
                    self.findings.weigh_forfeits(ended_in_forfeit, joined.fault().is_some());
                } else {
                    joined.end(round.seat(), self.player);
                }
                self.findings.first_forfeit =
                    self.findings.first_forfeit.take().or(joined.fault().map(str::to_owned));
            }
            if self.findings.are_complete() {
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

    fn play_out(&mut self, round: Round, game: &mut Match<G>) -> Result<Vec<Decision<G>>, Stop> {
        let mut decisions = Vec::new();
        round.let_opponent_move(game);
        while game.outcome().is_none() {
            decisions.push((game.state().clone(), game.ask(self.player)?));
            round.let_opponent_move(game);
        }
        game.end(round.seat(), self.player);
        Ok(decisions)
    }
}

impl Round {
    fn seat(self) -> Seat {
        Seat::from_index((self.0 % 2) as usize)
    }

    /// The opponent wins and blocks, so that games last. In one position it always moves alike.
    fn let_opponent_move<G: PerfectInformation>(self, game: &mut Match<G>) {
        while let Status::ToMove(seat) = game.status()
            && seat != self.seat()
        {
            let (rules, state) = (game.game(), game.state());
            let value = |&action: &G::Action| Judge::Tactics(2).value(rules, state, Some(action));
            let best = game.view(seat).legal_actions().iter().copied().max_set_by_key(value);
            let action = Seeds::new(SEED).dealer(self.0).dice(rules.turns(state), 1).pick(&best);
            game.step(action).expect("a game accepts its own legal actions");
        }
    }
}

#[derive(Default)]
struct Findings {
    positions: u32,
    has_differed: bool,
    /// For each judge, the moves from the start against those after joining.
    against_joined: [SignTest; JUDGES.len()],
    /// The same moves against random ones.
    against_chance: [SignTest; JUDGES.len()],
    first_forfeit: Option<String>,
}

impl Findings {
    fn weigh<G: PerfectInformation>(
        &mut self,
        game: &G,
        state: &G::State,
        from_start: Option<G::Action>,
        joined: Option<G::Action>,
    ) {
        let Status::ToMove(seat) = game.status(state) else { return };
        self.positions += 1;
        self.has_differed |= from_start != joined;
        let by_chance =
            Dice::new(self.positions.into()).pick(game.view(state, seat).legal_actions());
        for (index, judge) in JUDGES.into_iter().enumerate() {
            let [from_start, joined, by_chance] =
                [from_start, joined, Some(by_chance)].map(|it| judge.value(game, state, it));
            self.against_joined[index].add(from_start.cmp(&joined));
            self.against_chance[index].add(from_start.cmp(&by_chance));
        }
    }

    fn weigh_forfeits(&mut self, from_start: bool, joined: bool) {
        self.against_joined[0].add(joined.cmp(&from_start));
    }

    /// The judge with most against the player, and its likelihood ratio.
    ///
    /// A player that fixes its own seed repeats one sequence of moves, whose first may happen to
    /// be poor. So a judge is heard only if it finds skill in the player that could be lost.
    fn strongest_case(&self) -> (Judge, f64) {
        let tests = JUDGES.into_iter().zip(self.against_joined).zip(self.against_chance);
        let heard =
            tests.filter(|((judge, _), skill)| *judge == Judge::Legality || skill.is_lopsided());
        let cases = heard.map(|((judge, test), _)| (judge, test.likelihood_ratio()));
        cases.reduce(|best, case| if case.1 > best.1 { case } else { best }).expect("one is heard")
    }

    fn are_complete(&self) -> bool {
        let (_, ratio) = self.strongest_case();
        let least = if self.has_differed { POSITIONS } else { POSITIONS_IF_ALIKE };
        let needed = least + POSITIONS_PER_NAT * libm::log(ratio).max(0.0);
        ratio >= DECISIVE_RATIO || f64::from(self.positions) >= needed
    }

    fn fault(&self) -> Option<String> {
        let has_failed = self.strongest_case().1 >= DECISIVE_RATIO;
        has_failed.then(|| match &self.first_forfeit {
            Some(fault) if self.against_joined[0].is_lopsided() => {
                format!("forfeits when it joins a game midway (it {fault})")
            }
            _ => "plays worse when it joins a game midway".to_owned(),
        })
    }
}
