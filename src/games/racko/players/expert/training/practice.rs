//! Rounds of self-play, and the examples in them.

use super::learner::Example;
use super::targets::{Step, Targets};
use crate::dice::Dice;
use crate::game::{Game, MAX_SEATS, Seat, Status};
use crate::game_match::Match;
use crate::games::racko::players::Heuristic;
use crate::games::racko::players::expert::features::Features;
use crate::games::racko::players::expert::network::Network;
use crate::games::racko::players::expert::turn::{Move, Turn};
use crate::games::racko::players::expert::{Blind, Evaluator, GUIDE, drags_on, prices};
use crate::games::racko::players::prices::Prices;
use crate::games::racko::{Action, Racko};

/// One move in this many is chosen at random, so that a move which is wrongly shunned gets tried.
const EXPLORE_ONE_IN: usize = 50;
/// The same, for playing on with a rack that could go out.
const PLAY_ON_ONE_IN: usize = 8;
/// One game in this many is against the heuristic, so that the expert knows more than one style.
const SPAR_ONE_IN: usize = 3;
/// Lower than in real play: choosing the pile from a smaller sample is quicker, and explores.
const CAUTION: f32 = 0.5;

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

/// A few rounds of self-play under one set of rules.
pub(super) struct Practice<'a> {
    game: &'a Racko,
    evaluator: Evaluator<'a>,
    /// One for each seat.
    heuristics: Vec<Heuristic>,
    dice: Dice,
    scratch: Features,
    targets: Targets<'a>,
}

impl<'a> Practice<'a> {
    pub(super) fn new(rules: &'a RuleSet<'a>, network: &'a Network, dice: Dice) -> Practice<'a> {
        Practice {
            game: rules.game,
            evaluator: Evaluator { network, prices: &rules.prices, blind: Blind::Nothing },
            heuristics: vec![rules.heuristic.clone(); rules.game.seats()],
            dice,
            scratch: Features::default(),
            targets: Targets::new(rules.game),
        }
    }

    /// Plays this many rounds, of as many games as that takes.
    pub(super) fn play(mut self, mut rounds: u64) -> Vec<Example> {
        while rounds > 0 {
            let mut game = Match::new(self.game.clone(), self.dice.bits());
            for (seat, heuristic) in Seat::all(MAX_SEATS).zip(&mut self.heuristics) {
                game.begin(seat, heuristic).expect("the heuristic always plays");
            }
            let spars = self.dice.below(SPAR_ONE_IN) == 0;
            let only_learner = spars.then(|| self.dice.below(self.game.sides()));
            while let (Status::ToMove(seat), 1..) = (game.status(), rounds) {
                let seen = game.view(seat).events().len();
                let learns = only_learner.is_none_or(|side| side == seat.side(self.game.sides()));
                if learns && !drags_on(&game.view(seat)) {
                    self.learner_turn(&mut game, seat);
                } else {
                    self.heuristic_turn(&mut game, seat);
                }
                rounds -= u64::from(self.targets.review(&game.view(seat).events()[seen..]));
            }
            for (seat, heuristic) in Seat::all(MAX_SEATS).zip(&mut self.heuristics) {
                game.end(seat, heuristic);
            }
        }
        self.targets.examples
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
            self.targets.note(seat, Step { features, prior, best: best.forecast, explored });
        }
    }
}

fn step(game: &mut Match<Racko>, action: Action) {
    game.step(action).expect("the learner chooses legal actions");
}
