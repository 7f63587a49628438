//! The anchors of Rack-O's scale, whose moves must never change.

use super::{Expert, Slots};
use crate::dice::Dice;
use crate::error::Result;
use crate::game::GameView;
use crate::games::racko::{Action, Racko, View};
use crate::player::{Player, Stop};
use crate::spec::{Param, Settings};

/// A fixed player that makes a set share of its decisions at random.
#[derive(Clone, Debug)]
pub(crate) struct Erratic {
    otherwise: Fixed,
    mistakes: f64,
}

#[derive(Clone, Debug)]
enum Fixed {
    Slots(Slots),
    /// Must keep playing as revision 2 of `expert`, even once there is a later revision.
    Expert(Box<Expert>),
}

impl Erratic {
    pub(crate) fn params() -> [Param; 2] {
        [
            Param::choice("like", &["slots", "expert"], "Whose moves it makes otherwise"),
            Param::number("mistakes", 0.0..=1.0, "Chance of a random action").default(0),
        ]
    }

    pub(crate) fn new(game: &Racko, settings: &Settings) -> Result<Erratic> {
        let otherwise = match settings.text("like") {
            "slots" => Fixed::Slots(Slots::new(game)),
            _ => Fixed::Expert(Box::new(Expert::built_in(game)?)),
        };
        Ok(Erratic { otherwise, mistakes: settings.number("mistakes") })
    }
}

impl Player<Racko> for Erratic {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        let action = match &mut self.otherwise {
            _ if dice.fraction() < self.mistakes => None,
            Fixed::Slots(player) => Some(player.choose(view, dice)?),
            Fixed::Expert(player) => Some(player.choose(view, dice)?),
        };
        // After a random `take`, `slots` may want to discard that card, which is illegal.
        let legal = view.legal_actions();
        Ok(action.filter(|it| legal.contains(it)).unwrap_or_else(|| dice.pick(legal)))
    }
}
