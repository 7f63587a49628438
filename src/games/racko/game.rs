//! Rack-O as a [`Game`]: which action does what, and when.

use super::action::Action;
use super::open_table;
use super::rules::Racko;
use super::state::{Phase, State};
use super::view::View;
use crate::dice::Dealer;
use crate::game::{Game, IllegalAction, Scoreboard, Seat, Status};

impl Game for Racko {
    type State = State;
    type View<'a> = View<'a>;
    type Action = Action;

    #[inline]
    fn seats(&self) -> usize {
        self.seats
    }

    #[inline]
    fn sides(&self) -> usize {
        if self.has_partners() { 2 } else { self.seats }
    }

    #[inline]
    fn deal(&self, dealer: Dealer) -> State {
        State::dealt(self, dealer)
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        match state.phase {
            Phase::Over(outcome) => Status::Over(outcome),
            _ => Status::ToMove(state.mover),
        }
    }

    #[inline]
    fn view<'a>(&'a self, state: &'a State, seat: Seat) -> View<'a> {
        View::new(self, state, seat)
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, action: Action) -> Result<(), IllegalAction> {
        use Phase::{Declare, Draw, PlaceDiscard, PlaceStockCard};
        match (state.phase, action) {
            (Draw, Action::DrawStock) => state.phase = PlaceStockCard(state.stock.pop()),
            (Draw, Action::TakeDiscard) => state.phase = PlaceDiscard(state.discards.pop()),
            (PlaceStockCard(card), Action::Discard) => state.lay(self, card, None, None),
            (PlaceStockCard(card), Action::Place(slot)) => state.lay(self, card, None, Some(slot)),
            (PlaceDiscard(card), Action::Place(slot)) => {
                state.lay(self, card, Some(card), Some(slot));
            }
            (Declare, Action::GoOut) => state.go_out(self),
            (Declare, Action::PlayOn) => state.pass_turn(self),
            _ => return Err(IllegalAction),
        }
        Ok(())
    }

    #[inline]
    fn turns(&self, state: &State) -> u32 {
        state.turns
    }

    #[inline]
    fn scoreboard(&self, state: &State) -> Option<Scoreboard> {
        self.official.map(|_| Scoreboard::new(state.round, state.totals.map(u32::cast_signed)))
    }

    fn show(&self, state: &State) -> String {
        open_table::text(self, state)
    }
}
