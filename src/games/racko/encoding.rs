//! All that a seat may know, as one flat vector. `docs/reference/environments.md` has the layout.

use super::action::Action;
use super::card::{Card, MAX_CARDS, SLOTS, Slot};
use super::rules::Racko;
use super::view::View;
use crate::game::{Encode, GameView, MAX_SEATS, Seat};

/// The most cards that can be outside the racks.
const PILE: usize = MAX_CARDS - 2 * SLOTS;

const RACKS: usize = 0;
const DRAWN: usize = RACKS + MAX_SEATS * SLOTS;
const DECISION: usize = DRAWN + 1;
const DISCARDS: usize = DECISION + 3;
const STOCK: usize = DISCARDS + PILE;
const MAY_BE_IN_STOCK: usize = STOCK + PILE;
const TOTALS: usize = MAY_BE_IN_STOCK + MAX_CARDS;
const COUNTS: usize = TOTALS + MAX_SEATS;
const LENGTH: usize = COUNTS + 4;

static ACTIONS: [Action; SLOTS + 5] = {
    use Action::{Discard, DrawStock, GoOut, Place, PlayOn, TakeDiscard};
    let mut actions = [Discard; SLOTS + 5];
    let mut index = 0;
    while index < SLOTS {
        actions[index] = Place(Slot::from_index(index));
        index += 1;
    }
    actions.split_at_mut(SLOTS).1.copy_from_slice(&[
        Discard,
        DrawStock,
        TakeDiscard,
        GoOut,
        PlayOn,
    ]);
    actions
};

/// An observation has 192 numbers under every set of rules. The actions are slots 1 to 10, and then
/// `discard`, `stock`, `take`, `out` and `on`.
impl Encode for Racko {
    type Number = f32;

    const ENCODING: u32 = 1;

    #[inline]
    fn shape(&self) -> &[usize] {
        &[LENGTH]
    }

    #[inline]
    fn actions(&self) -> &[Action] {
        &ACTIONS
    }

    #[inline]
    fn index_of(&self, action: Action) -> usize {
        match action {
            Action::Place(slot) => slot.index(),
            Action::Discard => SLOTS,
            Action::DrawStock => SLOTS + 1,
            Action::TakeDiscard => SLOTS + 2,
            Action::GoOut => SLOTS + 3,
            Action::PlayOn => SLOTS + 4,
        }
    }

    #[inline]
    fn encode(&self, view: &View<'_>, seat: Seat, observation: &mut [f32]) {
        let out: &mut [f32; LENGTH] =
            observation.try_into().expect("an observation has 192 numbers");
        out.fill(0.0);
        let (seats, deck) = (self.seats, self.cards as f32);
        let scaled = |card: Card| card.number() as i32 as f32 / deck;

        let in_turn = std::iter::successors(Some(seat), |seat| Some(seat.next(seats)));
        for (place, owner) in in_turn.take(seats).enumerate() {
            let numbers = view.known_rack(owner).map(|number| f32::from(number) / deck);
            out[RACKS + place * SLOTS..][..SLOTS].copy_from_slice(&numbers);
            if let Some(official) = self.official {
                let total = view.totals()[owner.index()] as f32;
                out[TOTALS + place] = total / (total + official.target as f32);
            }
        }

        out[DRAWN] = view.drawn().map_or(0.0, scaled);
        if !view.legal_actions().is_empty() {
            let decision = usize::from(view.drawn().is_some()) + 2 * usize::from(view.may_go_out());
            out[DECISION + decision] = 1.0;
        }
        for (start, pile) in [(DISCARDS, view.discards()), (STOCK, view.known_stock())] {
            let from_top = out[start..][..PILE].iter_mut().zip(pile.iter().rev());
            from_top.for_each(|(number, &card)| *number = scaled(card));
        }
        let possible = (view.possible_stock().bits() >> 1).to_le_bytes();
        for (flags, byte) in out[MAY_BE_IN_STOCK..TOTALS].chunks_mut(8).zip(possible) {
            let bits: [f32; 8] = std::array::from_fn(|bit| f32::from(byte & 1 << bit != 0));
            flags.copy_from_slice(&bits[..flags.len()]);
        }

        let starter = (view.round() as usize - 1 + seats - seat.index()) % seats;
        out[COUNTS..].copy_from_slice(&[
            view.stock_size() as f32 / deck,
            view.turns_left() as f32 / (self.max_turns as f32 * seats as f32),
            self.official.map_or(1.0, |it| view.round() as f32 / it.max_rounds as f32),
            starter as f32 / seats as f32,
        ]);
    }
}
