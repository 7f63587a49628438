use std::ops::Index;

use serde::Serialize;

use super::card::{Card, SLOTS, Slot};

/// Ten cards, one in each slot. It serialises as their numbers, from slot 1.
///
/// ```
/// use parlour::racko::{Card, Rack};
///
/// let rack = Rack::new([3, 4, 5, 20, 11, 30, 35, 40, 50, 60].map(|n| Card::new(n).unwrap()));
/// assert_eq!((rack.is_sorted(), rack.ascent(), rack.longest_run()), (false, 4, 3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rack([Card; SLOTS]);

impl Rack {
    /// The rack that holds `cards`, from slot 1.
    #[inline]
    pub const fn new(cards: [Card; SLOTS]) -> Rack {
        Rack(cards)
    }

    /// The cards, from slot 1.
    #[inline]
    pub const fn cards(&self) -> &[Card; SLOTS] {
        &self.0
    }

    /// Puts `card` into `slot`, and gives the card that was there.
    #[inline]
    pub const fn replace(&mut self, slot: Slot, card: Card) -> Card {
        std::mem::replace(&mut self.0[slot.index()], card)
    }

    /// Whether the cards ascend from slot 1 to slot 10.
    #[inline]
    pub fn is_sorted(&self) -> bool {
        // No early exit: where the order breaks is too random for a branch to predict.
        self.0.array_windows().fold(true, |sorted, [low, high]| sorted & (low < high))
    }

    /// The number of cards that ascend from slot 1 up to the first break.
    #[inline]
    pub fn ascent(&self) -> usize {
        1 + self.0.array_windows().take_while(|[low, high]| low < high).count()
    }

    /// The most consecutive numbers in adjacent slots.
    pub fn longest_run(&self) -> usize {
        let runs = self.0.chunk_by(|low, high| low.number() + 1 == high.number());
        runs.map(<[Card]>::len).max().unwrap_or(0)
    }
}

impl Index<Slot> for Rack {
    type Output = Card;

    #[inline]
    fn index(&self, slot: Slot) -> &Card {
        &self.0[slot.index()]
    }
}
