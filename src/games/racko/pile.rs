//! The stack that holds the stock and the discards.

const CAPACITY: usize = 64;

/// A stack of at most 64 cards, in a fixed array so that no move allocates.
#[derive(Clone, Debug)]
pub(crate) struct Pile<T> {
    /// The pile from the bottom up, then filler.
    cards: [T; CAPACITY],
    len: usize,
}

impl<T: Copy> Pile<T> {
    /// An empty pile. `filler` only pads the array, and is never handed out.
    #[inline]
    pub(crate) fn new(filler: T) -> Pile<T> {
        Pile { cards: [filler; CAPACITY], len: 0 }
    }

    /// Puts `card` on top.
    ///
    /// # Panics
    /// If the pile is full.
    #[inline]
    pub(crate) fn push(&mut self, card: T) {
        assert!(self.len < CAPACITY, "push onto a full pile");
        self.cards[self.len] = card;
        self.len += 1;
    }

    /// Takes the top card off.
    ///
    /// # Panics
    /// If the pile is empty.
    #[inline]
    pub(crate) fn pop(&mut self) -> T {
        let card = self.top();
        self.len -= 1;
        card
    }

    /// The top card.
    ///
    /// # Panics
    /// If the pile is empty.
    #[inline]
    pub(crate) fn top(&self) -> T {
        assert!(!self.is_empty(), "an empty pile has no top card");
        self.cards[(self.len - 1) % CAPACITY]
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes `cards` the whole pile, from the bottom up, and lends them out to be reordered.
    ///
    /// # Panics
    /// If they do not fit.
    #[inline]
    pub(crate) fn refill(&mut self, cards: &[T]) -> &mut [T] {
        assert!(cards.len() <= CAPACITY, "too many cards for one pile");
        self.len = cards.len();
        let pile = &mut self.cards[..self.len];
        pile.copy_from_slice(cards);
        pile
    }

    /// The cards from the bottom up.
    #[inline]
    pub(crate) fn cards(&self) -> &[T] {
        &self.cards[..self.len]
    }

    #[inline]
    pub(crate) fn cards_mut(&mut self) -> &mut [T] {
        &mut self.cards[..self.len]
    }
}

impl<T: Copy + PartialEq> Pile<T> {
    /// Has `card`, if it is in the pile, change places with the top one.
    pub(crate) fn bring_to_top(&mut self, card: T) {
        if let Some(index) = self.cards().iter().position(|&other| other == card) {
            self.cards.swap(index, self.len - 1);
        }
    }
}

impl<T: Copy + PartialEq> PartialEq for Pile<T> {
    fn eq(&self, other: &Pile<T>) -> bool {
        self.cards() == other.cards()
    }
}
