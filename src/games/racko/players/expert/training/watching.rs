//! Rounds that the judge watches with every card face up, and the examples in them.

use super::learner::Example;
use super::targets::{Step, Targets};
use crate::dice::{Dealer, Dice};
use crate::error::Result;
use crate::game::{Game, Seat, Status};
use crate::games::racko::players::Heuristic;
use crate::games::racko::players::expert::judge::{OpenCards, STYLE};
use crate::games::racko::players::expert::network::Network;
use crate::games::racko::players::expert::{Expert, drags_on};
use crate::games::racko::{Action, Racko};
use crate::player::Player;

/// One seat in this many is the expert's. The others are the heuristic's, which is much quicker.
const EXPERT_ONE_IN: usize = 5;

/// One set of rules, with those who play and watch it.
#[derive(Clone)]
pub(super) struct Watching<'a> {
    game: &'a Racko,
    open_cards: OpenCards,
    players: (Expert, Heuristic),
}

impl<'a> Watching<'a> {
    pub(super) fn new(game: &'a Racko) -> Result<Watching<'a>> {
        let players = (Expert::built_in(game)?, Heuristic::in_style(game, &STYLE));
        Ok(Watching { game, open_cards: OpenCards::new(game), players })
    }

    /// Watches this many rounds, of as many games as that takes.
    pub(super) fn play(
        mut self,
        network: &Network,
        mut dice: Dice,
        mut rounds: u64,
    ) -> Vec<Example> {
        let (game, mut targets) = (self.game, Targets::new(self.game));
        while rounds > 0 {
            let mut state = game.deal(Dealer::new(dice.bits(), 0));
            let are_experts =
                Vec::from_iter((0..game.seats()).map(|_| dice.below(EXPERT_ONE_IN) == 0));
            while let (Status::ToMove(mover), 1..) = (game.status(&state), rounds) {
                let ((expert, heuristic), view) = (&mut self.players, game.view(&state, mover));
                let player: &mut dyn Player<Racko> =
                    if are_experts[mover.index()] { expert } else { heuristic };
                let action = player.choose(&view, &mut dice).expect("built-in players always play");
                if action == Action::DrawStock && !drags_on(&view) {
                    let forecasts = self.open_cards.forecast(network, game, &state);
                    for (seat, best) in Seat::all(game.seats()).zip(forecasts) {
                        let (features, prior) = self.open_cards.features_of(seat);
                        targets.note(seat, Step { features, prior, best, explored: false });
                    }
                }
                let seen = state.events.len();
                game.apply(&mut state, action).expect("their moves are legal");
                rounds -= u64::from(targets.review(&state.events[seen..]));
            }
        }
        targets.examples
    }
}
