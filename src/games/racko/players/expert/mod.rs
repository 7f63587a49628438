//! The strongest player: a network forecasts how the round will end after each move, and the
//! scores say what that is worth. `docs/methods/expert.md` describes it.

mod features;
mod judge;
mod network;
mod rack_features;
mod sampling;
mod stakes;
mod table_features;
#[cfg(test)]
mod tests;
mod trail;
pub(crate) mod training;
mod turn;
mod weights;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::judge::{Analyst, Luck};
pub(crate) use self::weights::Weights;

use self::features::Features;
use self::network::Network;
use self::turn::Turn;
use super::Heuristic;
use super::prices::{Prices, Style};
use crate::dice::Dice;
use crate::error::Result;
use crate::game::Game;
use crate::games::racko::{Action, Racko, View};
use crate::player::{Player, Stop};
use crate::spec::{Param, Settings};

/// The heuristic that the network corrects and trains against. Weights depend on these values, so
/// they do not follow the heuristic's defaults.
const GUIDE: Style = Style {
    scarcity: 4.2,
    steepness: 0.8,
    crowding: 1.72,
    slack: 0.25,
    drought: 110.0,
    horizon: 5.0,
    reluctance: 0.15,
    wait: 22.0,
    buried: 1.7,
    held: 2.9,
    patience: f64::INFINITY,
    greed: 5.0,
};

/// Sampling of the stock stops once the choice of pile is this many standard errors from a tie.
const CAUTION: f32 = 1.5;

/// Something that the expert can be made to overlook, to measure what it is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Blind {
    Nothing,
    /// The order of a flipped pile.
    Order,
    /// What the next seat wants.
    Feeding,
    /// How far on the other seats are.
    Race,
    /// The points for a round, so that only going out first counts.
    Points,
    /// The totals in a match.
    Totals,
}

/// What a turn is judged with.
#[derive(Clone, Copy)]
struct Evaluator<'a> {
    network: &'a Network,
    prices: &'a Prices,
    blind: Blind,
}

/// Chooses by a learnt forecast of the round, over the cards that may still come.
#[derive(Clone, Debug)]
pub(crate) struct Expert {
    network: Arc<Network>,
    prices: Prices,
    blind: Blind,
    /// Plays out a round that drags on, since training sees too few of those.
    finisher: Heuristic,
    scratch: Features,
}

impl Expert {
    pub(crate) const REVISION: u32 = 2;

    pub(crate) fn params() -> Vec<Param> {
        vec![
            Param::file("weights", "Weights from 'parlour train', in place of the built-in ones"),
            Param::choice(
                "ignore",
                &["nothing", "order", "feeding", "race", "points", "totals"],
                "Something to overlook, to see what it is worth",
            ),
            Param::integer(
                "worlds",
                0..=Analyst::MOST_WORLDS as i64,
                "Sampled worlds in which it rolls out its close choices",
            )
            .default(0)
            .budget(),
        ]
    }

    pub(crate) fn new(game: &Racko, settings: &Settings) -> Result<Expert> {
        let weights = match settings.is_given("weights") {
            true => Weights::read_for(Path::new(settings.text("weights")), game)?,
            false => Weights::built_in(game)?,
        };
        let blind = match settings.text("ignore") {
            "order" => Blind::Order,
            "feeding" => Blind::Feeding,
            "race" => Blind::Race,
            "points" => Blind::Points,
            "totals" => Blind::Totals,
            _ => Blind::Nothing,
        };
        Ok(Expert { blind, ..Expert::with_network(game, Arc::new(weights.network)) })
    }

    /// The expert with every default.
    pub(crate) fn built_in(game: &Racko) -> Result<Expert> {
        Expert::new(game, &Settings::new(&Expert::params()))
    }

    /// The player that stored runs of revision 1 need.
    pub(crate) fn first_revision(self) -> Expert {
        Expert { finisher: self.finisher.first_revision(), ..self }
    }

    fn with_network(game: &Racko, network: Arc<Network>) -> Expert {
        Expert {
            network,
            prices: prices(game),
            blind: Blind::Nothing,
            finisher: Heuristic::in_style(game, &Style { patience: 0.0, ..GUIDE }),
            scratch: Features::default(),
        }
    }

    fn turn<'a>(&'a mut self, view: &'a View<'a>) -> (Turn<'a>, &'a mut Features) {
        let evaluator =
            Evaluator { network: &self.network, prices: &self.prices, blind: self.blind };
        (Turn::new(view, evaluator, &mut self.scratch), &mut self.scratch)
    }
}

impl Player<Racko> for Expert {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        if drags_on(view) {
            return self.finisher.choose(view, dice);
        }
        let (turn, scratch) = self.turn(view);
        Ok(match view.drawn() {
            Some(card) => turn.best_move(card, view.may_discard(), scratch).0.action(),
            None if view.may_go_out() && turn.goes_out(scratch) => Action::GoOut,
            None if view.may_go_out() => Action::PlayOn,
            None if turn.takes_discard(CAUTION, scratch) => Action::TakeDiscard,
            None => Action::DrawStock,
        })
    }
}

/// The costs of [`GUIDE`] with `greed` at 0, since the network values bonuses itself.
fn prices(game: &Racko) -> Prices {
    Prices::new(game, &Style { greed: 0.0, ..GUIDE })
}

/// Whether the round has gone on for far longer than is usual.
fn drags_on(view: &View<'_>) -> bool {
    let game = view.game();
    view.this_round().len() > (30 + 5 * game.run()) * game.seats()
}
