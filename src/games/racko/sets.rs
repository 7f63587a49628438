//! Sets of cards and of slots, a bit for each.

use std::ops::{BitAnd, BitOr, BitOrAssign, Range, Sub};

use super::card::{Card, Slot};

/// A set of cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cards(u64); // Bit n stands for card n.

impl Cards {
    pub(super) const NONE: Cards = Cards(0);

    /// The cards from 1 to `size`.
    pub(super) fn deck(size: usize) -> Cards {
        Cards(((1 << size) - 1) << 1)
    }

    pub(super) fn from_bits(bits: u64) -> Cards {
        Cards(bits)
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// The cards above `low` and below `high`.
    pub(super) fn between(low: usize, high: usize) -> Cards {
        Cards(((1 << high) - 1) & (!1 << low))
    }

    /// How far below and above `number` the nearest other cards are. With none, it is far.
    pub(super) fn distances_from(self, number: usize) -> [usize; 2] {
        let (below, above) = (self.0 << 1 << (63 - number), self.0 >> 1 >> number);
        [below.leading_zeros(), above.trailing_zeros()].map(|zeros| zeros as usize + 1)
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn has(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }

    /// How many of the cards are below `number`.
    pub(super) fn rank(self, number: usize) -> usize {
        Cards(self.0 & ((1 << number) - 1)).len()
    }

    /// The cards in ascending order.
    pub(super) fn iter(self) -> impl Iterator<Item = Card> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let lowest = Card::new(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(lowest)
        })
    }
}

impl From<Card> for Cards {
    fn from(card: Card) -> Cards {
        Cards(1 << card.number())
    }
}

impl<'a> FromIterator<&'a Card> for Cards {
    fn from_iter<I: IntoIterator<Item = &'a Card>>(cards: I) -> Cards {
        cards.into_iter().fold(Cards::NONE, |set, &card| set | card)
    }
}

impl<T: Into<Cards>> BitOr<T> for Cards {
    type Output = Cards;

    fn bitor(self, other: T) -> Cards {
        Cards(self.0 | other.into().0)
    }
}

impl<T: Into<Cards>> BitOrAssign<T> for Cards {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl BitAnd for Cards {
    type Output = Cards;

    fn bitand(self, other: Cards) -> Cards {
        Cards(self.0 & other.0)
    }
}

impl<T: Into<Cards>> Sub<T> for Cards {
    type Output = Cards;

    fn sub(self, other: T) -> Cards {
        Cards(self.0 & !other.into().0)
    }
}

/// A set of slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SlotSet(u16); // Bit n stands for the slot at index n.

impl SlotSet {
    pub(super) const NONE: SlotSet = SlotSet(0);

    pub(super) fn at(indices: Range<usize>) -> SlotSet {
        SlotSet((1 << indices.end) - (1 << indices.start))
    }

    #[inline]
    pub(super) fn such_that(test: impl Fn(Slot) -> bool) -> SlotSet {
        SlotSet(Slot::all().fold(0, |bits, slot| bits | u16::from(test(slot)) << slot.index()))
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn is_empty(self) -> bool {
        self == SlotSet::NONE
    }

    /// The slots in order.
    pub(super) fn iter(self) -> impl Iterator<Item = Slot> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let first = Slot::new(bits.trailing_zeros() as usize + 1)?;
            bits &= bits - 1;
            Some(first)
        })
    }
}

impl BitOr for SlotSet {
    type Output = SlotSet;

    fn bitor(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 | other.0)
    }
}

impl BitAnd for SlotSet {
    type Output = SlotSet;

    fn bitand(self, other: SlotSet) -> SlotSet {
        SlotSet(self.0 & other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_of_cards_agrees_with_a_list() {
        let numbers = [1, 7, 8, 31, 60];
        let cards: Cards = numbers.map(|number| Card::DECK[number - 1]).iter().collect();
        assert!(cards.iter().map(Card::number).eq(numbers));
        for number in 1..=60 {
            let (below, above) =
                (numbers.iter().filter(|&&n| n < number), numbers.iter().find(|&&n| n > number));
            assert_eq!(cards.rank(number), below.clone().count());
            let nearest =
                [below.max(), above].map(|other| other.map_or(65, |n| n.abs_diff(number)));
            assert_eq!(cards.distances_from(number), nearest);
        }
        assert!((cards & Cards::between(1, 31)).iter().map(Card::number).eq([7, 8]));
    }
}
