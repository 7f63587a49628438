//! Where the cards may be, for all that one seat has seen.
//!
//! The state keeps the one account of which cards have been face up. Players, encodings and samples
//! all read it through the view.

use super::card::Card;
use super::pile::Pile;
use super::sets::Cards;
use super::view::View;

/// What is known of the card in another seat's slot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Holding {
    #[default]
    Dealt,
    /// An unseen card from the stock, which its owner chose to put there.
    Drawn,
    Known(Card),
}

/// The piles as they stood when the seat's turn began, so that a turn's decisions agree.
#[derive(Clone, Debug)]
pub(super) struct Knowledge {
    /// The cards that may be in the stock: those in it, and those that others hold unseen.
    pub(super) stock: Cards,
    pub(super) stock_size: usize,
    /// The stock, once a flip has shown its order. Until then it is empty.
    pub(super) order: Pile<Card>,
    pub(super) discards: Pile<Card>,
}

impl Knowledge {
    /// With `recalls_order` false, a flipped pile counts as shuffled.
    #[inline]
    pub(super) fn new(view: &View<'_>, recalls_order: bool) -> Knowledge {
        let from_stock = view.drawn().filter(|_| view.may_discard());
        let mut known = Knowledge {
            stock: view.unseen() - view.rack().cards().iter().collect::<Cards>(),
            stock_size: view.stock_size() + usize::from(from_stock.is_some()),
            order: Pile::new(Card::LOWEST),
            discards: Pile::new(Card::LOWEST),
        };
        known.discards.refill(view.discards());
        if let (Some(taken), None) = (view.drawn(), from_stock) {
            known.discards.push(taken);
        }
        if recalls_order && view.is_stock_known() {
            known.order.refill(view.known_stock());
            from_stock.into_iter().for_each(|card| known.order.push(card));
            known.stock = known.order.cards().iter().collect();
        }
        known
    }

    #[inline]
    pub(super) fn discarded(&self) -> Cards {
        self.discards.cards().iter().collect()
    }

    /// The cards that other seats are known to hold.
    pub(super) fn held_by_others(&self, view: &View<'_>) -> Cards {
        Cards::deck(view.game().cards()) - self.stock - self.discarded() - view.own_cards()
    }

    /// The top of the stock, if it is known.
    pub(super) fn next_card(&self) -> Option<Card> {
        self.order.cards().last().copied()
    }

    /// The discards that a flip would bring back within so many `draws`.
    pub(super) fn returning_within(&self, draws: usize) -> Cards {
        self.discards.cards().iter().take(draws.saturating_sub(self.stock_size)).collect()
    }

    /// The cards whose place in the draw order is known, assuming that the discards are flipped and
    /// not shuffled, each with the number of draws before it.
    pub(super) fn arrivals(&self) -> impl Iterator<Item = (Card, usize)> {
        let stock = self.order.cards().iter().copied().rev().zip(0..);
        // A flip turns the bottom discard face up, so it has the same wait as the one above it.
        let waits = std::iter::once(self.stock_size).chain(self.stock_size..);
        stock.chain(self.discards.cards().iter().copied().zip(waits))
    }
}
