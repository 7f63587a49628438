use crate::dice::Dice;
use crate::game::{Game, GameView};
use crate::player::{Player, Stop};

/// Each legal action is equally likely.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Random;

impl<G: Game> Player<G> for Random {
    #[inline(always)]
    fn choose(&mut self, view: &G::View<'_>, dice: &mut Dice) -> Result<G::Action, Stop> {
        Ok(dice.pick(view.legal_actions()))
    }
}
