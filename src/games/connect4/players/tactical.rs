use crate::dice::Dice;
use crate::games::connect4::{Column, Connect4, Variant, View};
use crate::player::{Player, Stop};

/// The baseline: win if it can, else block, else anything; at random within each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tactical;

impl<G: Variant> Player<Connect4<G>> for Tactical {
    #[inline(always)]
    fn choose(&mut self, view: &View<'_, G>, dice: &mut Dice) -> Result<Column, Stop> {
        let board = view.board();
        Ok(match board.urgent_moves() {
            Some(urgent) => board.geometry().pick(urgent, dice),
            None => dice.pick(board.legal_moves()),
        })
    }
}
