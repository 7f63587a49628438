use super::{Column, Connect4, State, Variant, View};
use crate::games::conformance::Conforms;
use crate::{Dice, GameView, Seat};

impl<G: Variant> Conforms for Connect4<G> {
    fn all_actions(&self) -> Vec<Column> {
        self.geometry().all_columns().collect()
    }

    fn assert_conserved(&self, state: &State<G>) {
        for column in self.geometry().all_columns() {
            let dropped = state.moves().iter().enumerate().filter(|&(_, &played)| played == column);
            let mut owners = dropped.map(|(ply, _)| Seat::from_index(ply % 2));
            (1..=self.geometry().rows() + 1)
                .for_each(|row| assert_eq!(state.board().disc(column, row), owners.next()));
        }
    }

    /// Nothing is hidden.
    fn disguise(&self, _: &mut State<G>, _: Seat, _: &mut Dice) {}

    fn most_actions(&self) -> usize {
        self.geometry().cells()
    }

    fn purposeful_action(&self, view: &View<'_, G>, dice: &mut Dice) -> Column {
        match view.board().urgent_moves() {
            None => dice.pick(view.legal_actions()),
            Some(cells) => self.geometry().pick(cells, dice),
        }
    }
}
