use std::fmt;

use serde::Serialize;

/// The most cards that a deck may have.
pub(crate) const MAX_CARDS: usize = 60;
/// The number of slots in a rack.
pub(crate) const SLOTS: usize = 10;

/// A card, numbered from 1 to 60.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Card(u8);

impl Card {
    pub(crate) const LOWEST: Card = Card(1);

    /// The card with this number, if a deck can hold it.
    #[inline]
    pub const fn new(number: usize) -> Option<Card> {
        if number >= 1 && number <= MAX_CARDS { Some(Card(number as u8)) } else { None }
    }

    /// The number on the card.
    #[inline]
    pub const fn number(self) -> usize {
        // The modulo is a no-op that lets the compiler drop bounds checks on 64-entry tables.
        self.0 as usize % 64
    }

    /// The largest deck, in ascending order.
    pub(crate) const DECK: [Card; MAX_CARDS] = {
        let mut deck = [Card::LOWEST; MAX_CARDS];
        let mut index = 0;
        while index < MAX_CARDS {
            deck[index] = Card(index as u8 + 1);
            index += 1;
        }
        deck
    };
}

/// A place in a rack, numbered from 1 to 10.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slot(u8);

impl Slot {
    /// The slot with this number, if a rack has it.
    #[inline]
    pub const fn new(number: usize) -> Option<Slot> {
        if number >= 1 && number <= SLOTS { Some(Slot(number as u8)) } else { None }
    }

    /// Every slot, from the first.
    pub fn all() -> impl Iterator<Item = Slot> + Clone {
        (0..SLOTS).map(Slot::from_index)
    }

    /// The number of this slot, counting from 1.
    #[inline]
    pub const fn number(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Slot {
        debug_assert!(index < SLOTS);
        Slot(index as u8 + 1)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.number() - 1
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
