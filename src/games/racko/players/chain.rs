//! The cost of a rack: that of its cheapest ascending chain of cards to keep.
//!
//! Between two kept cards lies a gap, whose cost depends on how many slots it must fill and on
//! how many available cards fit it. The cheapest chain is then a shortest path.

use std::ops::Range;

use super::cards::Cards;
use crate::games::racko::Rack;
use crate::games::racko::card::{MAX_CARDS, SLOTS};

/// An amount of work left to do. Sums saturate at [`NEVER`].
pub(super) type Cost = i16;

/// The cost of what cannot be done.
pub(super) const NEVER: Cost = Cost::MAX;

/// Room for every card outside a rack, in whole vectors.
const RANKS: usize = (MAX_CARDS - SLOTS).next_multiple_of(8);

/// A cost for each available card, from the lowest.
pub(super) type ByRank = [Cost; RANKS];

/// The cost of each gap, laid out so that its costs over all the cards that might end it, or
/// begin it, are one slice.
#[derive(Clone, Debug)]
pub(super) struct GapCosts {
    /// By slots, then by `RANKS` plus the cards that fit. The first half is for cards out of order.
    widening: [[Cost; 2 * RANKS]; SLOTS + 1],
    /// The same rows, backwards.
    narrowing: [[Cost; 2 * RANKS]; SLOTS + 1],
}

impl GapCosts {
    /// Tabulates `cost(slots, cards that fit)`. A gap of no slots is free.
    pub(super) fn new(cost: impl Fn(usize, usize) -> Cost) -> GapCosts {
        let entry = |slots, at: usize| match at.checked_sub(RANKS) {
            None => NEVER,
            Some(_) if slots == 0 => 0,
            Some(fitting) => cost(slots, fitting),
        };
        let widening = std::array::from_fn(|slots| std::array::from_fn(|at| entry(slots, at)));
        let mut narrowing = widening;
        narrowing.iter_mut().for_each(|row| row.reverse());
        GapCosts { widening, narrowing }
    }

    /// The cost of the gap between two posts.
    fn between(&self, low: Post, high: Post) -> Cost {
        let slots = high.place - low.place - 1;
        let cost = self.widening[slots][RANKS + high.available_below - low.available_up_to];
        if low.number < high.number { cost } else { NEVER }
    }

    /// The cost of the gap from `low` up to each available card, were it at `place`.
    fn up_from(&self, low: Post, place: usize) -> &[Cost] {
        &self.widening[place - low.place - 1][RANKS - low.available_up_to..][..RANKS]
    }

    /// The cost of the gap from `high` down to each available card, were it at `place`.
    fn down_from(&self, high: Post, place: usize) -> &[Cost] {
        &self.narrowing[high.place - place - 1][RANKS - high.available_below..][..RANKS]
    }
}

/// A number fixed in a place, at which a gap can begin or end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Post {
    /// The number of its slot. The ends of a rack are at 0 and 11.
    place: usize,
    number: usize,
    available_below: usize,
    available_up_to: usize,
}

impl Post {
    pub(super) fn new(place: usize, number: usize, available: Cards) -> Post {
        let available_below = available.rank(number);
        let available_up_to = available_below + usize::from(available.has(number));
        Post { place, number, available_below, available_up_to }
    }
}

/// The cheapest chains through a stretch of a rack.
#[derive(Clone, Debug)]
pub(super) struct Chains<'a> {
    gaps: &'a GapCosts,
    /// The places of the two fixed posts that bound the stretch.
    first: usize,
    last: usize,
    posts: [Post; SLOTS + 2],
    /// The cost of the slots before each post, if it is kept.
    before: [Cost; SLOTS + 2],
    /// The cost of the slots after each post, if it is kept.
    after: [Cost; SLOTS + 2],
}

impl<'a> Chains<'a> {
    /// The chains through the whole of `rack`, from a deck of `cards`.
    pub(super) fn new(gaps: &'a GapCosts, rack: &Rack, available: Cards, cards: usize) -> Self {
        let number = |place: usize| match place {
            0 => 0,
            1..=SLOTS => rack.cards()[place - 1].number(),
            _ => cards + 1,
        };
        let posts = std::array::from_fn(|place| Post::new(place, number(place), available));
        Chains::through(gaps, posts, 0, SLOTS + 1)
    }

    /// The chains that end at `post`, and those that begin at `next`.
    pub(super) fn split(&self, post: Post, next: Post) -> [Chains<'a>; 2] {
        let mut posts = self.posts;
        (posts[post.place], posts[next.place]) = (post, next);
        [(self.first, post.place), (next.place, self.last)]
            .map(|(first, last)| Chains::through(self.gaps, posts, first, last))
    }

    fn through(gaps: &'a GapCosts, posts: [Post; SLOTS + 2], first: usize, last: usize) -> Self {
        let unreached = [NEVER; SLOTS + 2];
        let mut chains = Chains { gaps, first, last, posts, before: unreached, after: unreached };
        (chains.before[first], chains.after[last]) = (0, 0);
        for step in 1..=last - first {
            chains.before[first + step] = chains.cost_before(posts[first + step]);
            chains.after[last - step] = chains.cost_after(posts[last - step]);
        }
        chains
    }

    /// The cost of the cheapest chain.
    pub(super) fn cost(&self) -> Cost {
        self.before[self.last]
    }

    /// The cost of the slots before `post`, were it kept.
    pub(super) fn cost_before(&self, post: Post) -> Cost {
        let via =
            |at: usize| self.before[at].saturating_add(self.gaps.between(self.posts[at], post));
        (self.first..post.place).map(via).fold(NEVER, Cost::min)
    }

    /// The cost of the slots after `post`, were it kept.
    pub(super) fn cost_after(&self, post: Post) -> Cost {
        let via =
            |at: usize| self.after[at].saturating_add(self.gaps.between(post, self.posts[at]));
        (post.place + 1..self.last + 1).map(via).fold(NEVER, Cost::min)
    }

    /// The places of the stretch that a new card could take.
    pub(super) fn places(&self) -> Range<usize> {
        self.first + 1..self.last
    }

    /// The cost of the cheapest chain that keeps each available card, were it put at `place`.
    pub(super) fn costs_with_card_at(&self, place: usize) -> ByRank {
        let (mut before, mut after) = ([NEVER; RANKS], [NEVER; RANKS]);
        for at in self.first..place {
            lower(&mut before, self.gaps.up_from(self.posts[at], place), self.before[at]);
        }
        for at in place + 1..self.last + 1 {
            lower(&mut after, self.gaps.down_from(self.posts[at], place), self.after[at]);
        }
        std::array::from_fn(|rank| before[rank].saturating_add(after[rank]))
    }
}

/// Lowers each of `costs` to its offer plus `extra`, where that is less.
#[inline]
pub(super) fn lower(costs: &mut ByRank, offers: &[Cost], extra: Cost) {
    for (cost, offer) in costs.iter_mut().zip(offers) {
        *cost = offer.saturating_add(extra).min(*cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::games::racko::{Card, Slot};

    fn gap(slots: usize, fitting: usize) -> Cost {
        (slots * 7 + slots * slots * 90 / (fitting + 1)) as Cost
    }

    /// Tries every set of slots to keep that includes those in the mask `required`.
    fn brute_force(rack: &Rack, available: Cards, cards: usize, required: usize) -> Cost {
        let cost = |kept: usize| {
            let slots = Slot::all().filter(|slot| kept >> slot.index() & 1 == 1);
            let mut chain = vec![(0, 0)];
            chain.extend(slots.map(|slot| (slot.number(), rack[slot].number())));
            chain.push((SLOTS + 1, cards + 1));
            let gaps = chain.array_windows().map(|&[(from, low), (to, high)]| {
                let fitting = (low + 1..high).filter(|&number| available.has(number)).count();
                (low < high).then(|| if to == from + 1 { 0 } else { gap(to - from - 1, fitting) })
            });
            gaps.sum::<Option<Cost>>()
        };
        (0..1 << SLOTS).filter(|kept| kept & required == required).filter_map(cost).min().unwrap()
    }

    #[test]
    fn the_cheapest_chain_is_the_one_that_brute_force_finds() {
        let (gaps, mut dice) = (GapCosts::new(gap), Dice::new(1));
        for _ in 0..300 {
            let cards = 30 + dice.below(31);
            let mut deck = Card::DECK[..cards].to_vec();
            dice.shuffle(&mut deck);
            deck[..dice.below(SLOTS + 1)].sort();
            let mut rack = Rack::new(*deck.first_chunk().unwrap());
            let available: Cards = deck[SLOTS..=SLOTS + dice.below(cards - SLOTS)].iter().collect();
            let chains = Chains::new(&gaps, &rack, available, cards);
            assert_eq!(chains.cost(), brute_force(&rack, available, cards, 0), "{rack:?}");

            let (card, slot) = (deck[SLOTS], Slot::from_index(dice.below(SLOTS)));
            rack.replace(slot, card);
            assert_eq!(
                chains.costs_with_card_at(slot.number())[available.rank(card.number())],
                brute_force(&rack, available, cards, 1 << slot.index())
            );
        }
    }
}
