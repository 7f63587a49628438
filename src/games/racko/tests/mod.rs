mod encoding;
mod model;
mod pile;
mod sample;
mod scoring;

use itertools::Itertools;

use super::players::Slots;
use super::state::Phase;
use super::{Action, Card, Rack, Racko, Slot, State, View};
use crate::games::conformance::Conforms;
use crate::{Dice, Game, GameView, Player, Seat};

impl State {
    fn hand(&self) -> Option<Card> {
        match self.phase {
            Phase::PlaceStockCard(card) | Phase::PlaceDiscard(card) => Some(card),
            _ => None,
        }
    }
}

impl Conforms for Racko {
    fn all_actions(&self) -> Vec<Action> {
        use Action::*;
        Slot::all().map(Place).chain([DrawStock, TakeDiscard, Discard, GoOut, PlayOn]).collect()
    }

    fn assert_conserved(&self, state: &State) {
        let racks = state.racks[..self.seats()].iter().flat_map(Rack::cards);
        let cards = racks.chain(state.stock.cards()).chain(state.discards.cards()).copied();
        let numbers = cards.chain(state.hand()).map(Card::number).sorted();
        assert_eq!(numbers.collect_vec(), (1..=self.cards()).collect_vec());
    }

    fn disguise(&self, state: &mut State, seat: Seat, dice: &mut Dice) {
        let others = || Seat::all(self.seats()).filter(|&other| other != seat);
        let mut hidden = state.stock.cards().to_vec();
        hidden.extend(others().flat_map(|other| *state.racks[other.index()].cards()));
        dice.shuffle(&mut hidden);
        match &mut state.phase {
            Phase::PlaceStockCard(card) if state.mover != seat => {
                std::mem::swap(card, &mut hidden[0])
            }
            Phase::Declare if state.mover != seat => state.phase = Phase::Draw,
            _ => {}
        }
        for other in others() {
            state.racks[other.index()] = Rack::new(std::array::from_fn(|_| hidden.pop().unwrap()));
        }
        state.stock.refill(&hidden);
    }

    fn most_actions(&self) -> usize {
        let rounds = self.official.map_or(1, |official| official.max_rounds);
        3 * self.seats() * (self.max_turns * rounds) as usize
    }

    fn purposeful_action(&self, view: &View<'_>, dice: &mut Dice) -> Action {
        match Slots::new(self).choose(view, dice).unwrap() {
            action if view.legal_actions().contains(&action) && !view.may_go_out() => action,
            _ => dice.pick(view.legal_actions()),
        }
    }
}
