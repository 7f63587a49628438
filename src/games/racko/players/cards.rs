use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::games::racko::Card;

/// A set of cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cards(u64); // Bit n stands for card n.

impl Cards {
    pub(super) const NONE: Cards = Cards(0);

    /// The cards from 1 to `size`.
    pub(super) fn deck(size: usize) -> Cards {
        Cards(((1 << size) - 1) << 1)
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
