use crate::dice::Dice;
use crate::games::racko::card::SLOTS;
use crate::games::racko::{Action, Card, Rack, Racko, Slot, View};
use crate::player::{Player, Stop};

/// The baseline: each card belongs in one slot, by its share of the deck.
#[derive(Clone, Debug)]
pub(crate) struct Slots {
    /// The slot that each card belongs in, by its number.
    homes: [Slot; 64],
}

impl Slots {
    pub(crate) fn new(game: &Racko) -> Slots {
        let home = |number: usize| number.saturating_sub(1) * SLOTS / game.cards();
        Slots { homes: std::array::from_fn(|number| Slot::from_index(home(number).min(SLOTS - 1))) }
    }

    /// The slot of `card`, if the card that is there does not belong there.
    #[inline]
    fn wanted_in(&self, rack: &Rack, card: Card) -> Option<Slot> {
        let home = self.homes[card.number()];
        (self.homes[rack[home].number()] != home).then_some(home)
    }
}

impl Player<Racko> for Slots {
    #[inline(always)]
    fn choose(&mut self, view: &View<'_>, _dice: &mut Dice) -> Result<Action, Stop> {
        let wanted_in = |card| self.wanted_in(view.rack(), card);
        Ok(match view.drawn() {
            Some(card) => wanted_in(card).map_or(Action::Discard, Action::Place),
            None if view.may_go_out() => Action::GoOut,
            None if view.top_discard().and_then(wanted_in).is_some() => Action::TakeDiscard,
            None => Action::DrawStock,
        })
    }
}
