use super::{Column, Connect4, State, View};
use crate::games::conformance::Conforms;
use crate::{Dice, GameView, Seat};

impl Conforms for Connect4 {
    fn all_actions() -> Vec<Column> {
        Column::all().collect()
    }

    fn assert_conserved(&self, state: &State) {
        for column in Column::all() {
            let dropped = state.moves().iter().enumerate().filter(|&(_, &played)| played == column);
            let mut owners = dropped.map(|(ply, _)| Seat::from_index(ply % 2));
            (1..=7).for_each(|row| assert_eq!(state.board().disc(column, row), owners.next()));
        }
    }

    /// Nothing is hidden.
    fn disguise(&self, _: &mut State, _: Seat, _: &mut Dice) {}

    fn most_actions(&self) -> usize {
        42
    }

    fn purposeful_action(&self, view: &View<'_>, dice: &mut Dice) -> Column {
        match view.board().urgent_moves() {
            None => dice.pick(view.legal_actions()),
            Some(cells) => Column::pick(cells, dice),
        }
    }
}
