//! Rounds of self-play, and the lessons in them.

use super::learner::Lesson;
use crate::dice::Dice;
use crate::game::{Game, MAX_SEATS, Seat, Status};
use crate::game_match::Match;
use crate::games::racko::card::SLOTS;
use crate::games::racko::players::Heuristic;
use crate::games::racko::players::expert::features::Features;
use crate::games::racko::players::expert::network::{
    ASCENT, Forecast, HEADS, Network, OUT, PARTNER_OUT, RIVAL_BONUS, RUNS,
};
use crate::games::racko::players::expert::stakes::going_out;
use crate::games::racko::players::expert::turn::{Move, Turn};
use crate::games::racko::players::expert::{Blind, Evaluator, GUIDE, drags_on, prices};
use crate::games::racko::players::prices::{BONUS_RUNS, Prices};
use crate::games::racko::scoring::bonus;
use crate::games::racko::{Action, Event, Rack, Racko};

/// How much of a position's target comes from beyond the next position: the λ of TD(λ).
const LAMBDA: f32 = 0.5;
/// One move in this many is chosen at random, so that a move which is wrongly shunned gets tried.
const EXPLORE_ONE_IN: usize = 50;
/// The same, for playing on with a rack that could go out.
const PLAY_ON_ONE_IN: usize = 8;
/// One game in this many is against the heuristic, so that the expert knows more than one style.
const SPAR_ONE_IN: usize = 3;
/// Less than in earnest play: a hasty choice of pile saves time, and explores.
const CAUTION: f32 = 0.5;

/// A position that a seat moved into.
struct Step {
    features: Features,
    prior: f32,
    /// The forecast after the best move, which is the move made unless the seat explored.
    best: Forecast,
    explored: bool,
}

/// One set of rules, with what the players work out for it once.
pub(super) struct RuleSet<'a> {
    game: &'a Racko,
    prices: Prices,
    heuristic: Heuristic,
}

impl<'a> RuleSet<'a> {
    pub(super) fn new(game: &'a Racko) -> RuleSet<'a> {
        RuleSet { game, prices: prices(game), heuristic: Heuristic::in_style(game, &GUIDE) }
    }
}

/// A few rounds that the network plays at one rules.
pub(super) struct Practice<'a> {
    game: &'a Racko,
    evaluator: Evaluator<'a>,
    /// One for each seat.
    heuristics: Vec<Heuristic>,
    dice: Dice,
    scratch: Features,
    /// Each seat's steps in the round so far.
    steps: [Vec<Step>; MAX_SEATS],
    lessons: Vec<Lesson>,
}

impl<'a> Practice<'a> {
    pub(super) fn new(rules: &'a RuleSet<'a>, network: &'a Network, dice: Dice) -> Practice<'a> {
        Practice {
            game: rules.game,
            evaluator: Evaluator { network, prices: &rules.prices, blind: Blind::Nothing },
            heuristics: vec![rules.heuristic.clone(); rules.game.seats()],
            dice,
            scratch: Features::default(),
            steps: Default::default(),
            lessons: Vec::new(),
        }
    }

    /// Plays this many rounds, of as many games as that takes.
    pub(super) fn play(mut self, mut rounds: u64) -> Vec<Lesson> {
        while rounds > 0 {
            let mut game = Match::new(self.game.clone(), self.dice.bits());
            for (seat, heuristic) in Seat::all(MAX_SEATS).zip(&mut self.heuristics) {
                game.begin(seat, heuristic).expect("the heuristic always plays");
            }
            let spars = self.dice.below(SPAR_ONE_IN) == 0;
            let only_learner = spars.then(|| self.dice.below(self.game.sides()));
            while let (Status::ToMove(seat), 1..) = (game.status(), rounds) {
                let seen = game.view(seat).events().len();
                let learns =
                    only_learner.is_none_or(|side| side == seat.index() % self.game.sides());
                if learns && !drags_on(&game.view(seat)) {
                    self.learner_turn(&mut game, seat);
                } else {
                    self.heuristic_turn(&mut game, seat);
                }
                rounds -= u64::from(self.review(&game.view(seat).events()[seen..]));
            }
            for (seat, heuristic) in Seat::all(MAX_SEATS).zip(&mut self.heuristics) {
                game.end(seat, heuristic);
            }
        }
        self.lessons
    }

    fn heuristic_turn(&mut self, game: &mut Match<Racko>, seat: Seat) {
        let turns = self.game.turns(game.state());
        while self.game.turns(game.state()) == turns {
            let played = game.ask(&mut self.heuristics[seat.index()]);
            played.ok().flatten().expect("the heuristic always makes a legal move");
        }
    }

    fn learner_turn(&mut self, game: &mut Match<Racko>, seat: Seat) {
        // The turn is judged from where it began, so that one `Turn` serves all its decisions.
        let start = game.state().clone();
        let view = self.game.view(&start, seat);
        let turn = Turn::new(&view, self.evaluator, &mut self.scratch);
        let from_stock = !turn.takes_discard(CAUTION, &mut self.scratch);
        step(game, if from_stock { Action::DrawStock } else { Action::TakeDiscard });

        let card = game.view(seat).drawn().expect("a card has been drawn");
        let (mut play, best) = turn.best_move(card, from_stock, &mut self.scratch);
        let explored = match best.goes_out {
            true => self.game.has_bonus() && self.dice.below(PLAY_ON_ONE_IN) == 0,
            false => self.dice.below(EXPLORE_ONE_IN) == 0,
        };
        if explored && !best.goes_out {
            let moves: Vec<Move> = turn.moves(card, from_stock).collect();
            play = self.dice.pick(&moves);
        }
        step(game, play.action());
        let goes_out = best.goes_out && !explored;
        if game.view(seat).may_go_out() {
            step(game, if goes_out { Action::GoOut } else { Action::PlayOn });
        }
        if !goes_out {
            let (features, prior) = turn.describe(play);
            self.steps[seat.index()].push(Step { features, prior, best: best.forecast, explored });
        }
    }

    /// If `events` end a round, turns its steps into lessons and says so.
    fn review(&mut self, events: &[Event]) -> bool {
        let end = events.iter().find_map(|event| match *event {
            Event::RoundEnd { out } => Some(out),
            _ => None,
        });
        let Some(out) = end else { return false };
        let racks = events.iter().filter_map(|event| match event {
            Event::Score { rack, .. } => Some(rack),
            _ => None,
        });
        let racks: Vec<&Rack> = racks.collect();
        for seat in Seat::all(self.game.seats()) {
            self.teach(seat, self.ending(seat, out, &racks));
        }
        true
    }

    /// The forecast that would have been exactly right for `seat`.
    fn ending(&self, seat: Seat, out: Option<Seat>, racks: &[&Rack]) -> Forecast {
        if out == Some(seat) {
            return going_out(racks[seat.index()]);
        }
        let mut ending = [0.0; HEADS];
        ending[ASCENT] = racks[seat.index()].ascent() as f32 / SLOTS as f32;
        match out {
            Some(other) if other.index().abs_diff(seat.index()) == self.game.sides() => {
                ending[PARTNER_OUT] = 1.0;
            }
            Some(rival) => {
                let won = bonus(racks[rival.index()].longest_run());
                ending[RIVAL_BONUS] = f32::from(won) / f32::from(bonus(*BONUS_RUNS.end()));
            }
            None => {}
        }
        ending
    }

    /// Passes the `ending` back through the seat's steps, mixing in each one's forecast.
    fn teach(&mut self, seat: Seat, ending: Forecast) {
        let mut matters = [0.0; HEADS];
        matters[OUT] = 1.0;
        matters[ASCENT] = f32::from(self.game.target().is_some());
        matters[PARTNER_OUT] = f32::from(self.game.has_partners());
        matters[RIVAL_BONUS] = f32::from(self.game.has_bonus());
        matters[RUNS].fill(f32::from(self.game.has_bonus()));

        let mut target = ending;
        for Step { features, prior, best, explored } in self.steps[seat.index()].drain(..).rev() {
            let relevance = std::array::from_fn(|head| matters[head] * condition(&target, head));
            self.lessons.push(Lesson { features, prior, target, relevance });
            // What followed a random move says nothing of the position before it.
            target = if explored { best } else { mix(&best, &target, LAMBDA) };
        }
    }
}

fn step(game: &mut Match<Racko>, action: Action) {
    game.step(action).expect("the learner chooses legal actions");
}

/// The chance of the case that `head` speaks of: going out, not going out, or either.
fn condition(forecast: &Forecast, head: usize) -> f32 {
    match head {
        OUT => 1.0,
        _ if RUNS.contains(&head) => forecast[OUT],
        _ => 1.0 - forecast[OUT],
    }
}

/// The forecast of a round that goes as `second` says with this `chance`, and otherwise as `first`.
fn mix(first: &Forecast, second: &Forecast, chance: f32) -> Forecast {
    std::array::from_fn(|head| {
        let (a, b) = ((1.0 - chance) * condition(first, head), chance * condition(second, head));
        (a * first[head] + b * second[head]) / (a + b).max(f32::MIN_POSITIVE)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mixture_weighs_each_output_by_the_chance_of_its_case() {
        let forecast = |out, run, ascent| {
            let mut forecast = [0.0; HEADS];
            (forecast[OUT], forecast[RUNS.start], forecast[ASCENT]) = (out, run, ascent);
            forecast
        };
        // Of eight rounds, four go out and three of those with a run; one of the rest ascends.
        let mixed = mix(&forecast(0.75, 1.0, 1.0), &forecast(0.25, 0.0, 0.0), 0.5);
        assert_eq!(mixed, forecast(0.5, 0.75, 0.25));
    }
}
