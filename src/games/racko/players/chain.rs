//! The cost of a rack: that of its cheapest ascending chain of cards to keep.
//!
//! Between two kept cards lies a gap, whose cost depends on how many slots it must fill and on
//! how many available cards fit it. The cheapest chain is then a shortest path.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::games::racko::card::{MAX_CARDS, SLOTS};
use crate::games::racko::sets::Cards;
use crate::games::racko::{Card, Rack, Slot};

/// An amount of work left to do. Sums saturate at [`NEVER`].
pub(super) type Cost = i16;

/// The cost of what cannot be done.
pub(super) const NEVER: Cost = Cost::MAX;

/// The most cards outside a rack, rounded up to whole SIMD vectors.
const RANKS: usize = (MAX_CARDS - SLOTS).next_multiple_of(16);

/// The same for a small deck, which needs fewer vectors.
const FEW_RANKS: usize = 32;

/// A cost for each available card, from the lowest.
pub(super) type ByRank = [Cost; RANKS];

/// The length of a row of [`GapCosts`], and the place in it of a gap that no card fits.
const ROW: usize = 128;
const NO_FIT: usize = ROW / 2;
/// The table's length: a power of two, so that a cheap modulo replaces the bounds check.
const TABLE: usize = (ROW * (SLOTS + 2)).next_power_of_two();

/// The cost of each gap, laid out so that its costs over all the cards that might end it, or
/// begin it, are one slice.
#[derive(Clone, Debug)]
pub(super) struct GapCosts {
    /// A row for each distance between posts, by the cards that fit. A row's first half is for
    /// cards that are out of order.
    widening: Box<[Cost; TABLE]>,
    /// The same, backwards.
    narrowing: Box<[Cost; TABLE]>,
}

impl GapCosts {
    /// Tabulates `cost(slots, cards that fit)`. A gap of no slots is free.
    pub(super) fn new(cost: impl Fn(usize, usize) -> Cost) -> GapCosts {
        let entry = |at: usize| match (at / ROW, (at % ROW).checked_sub(NO_FIT)) {
            (1, Some(_)) => 0,
            (distance @ 2.., Some(fitting)) if distance <= SLOTS + 1 => cost(distance - 1, fitting),
            _ => NEVER,
        };
        let widening = Box::new(std::array::from_fn(entry));
        let mut narrowing = widening.clone();
        narrowing.reverse();
        GapCosts { widening, narrowing }
    }

    /// The cost of the gap between two posts, added to `rest`. It may exceed [`NEVER`].
    #[inline]
    fn between(&self, low: Post, high: Post, rest: Cost) -> i32 {
        let cost = self.widening[(usize::from(high.as_top) - usize::from(low.as_foot)) % TABLE];
        // Whether two cards ascend is too random for a branch to predict.
        i32::from(select_unpredictable(low.number < high.number, cost, NEVER)) + i32::from(rest)
    }

    /// The cost of the gap from `low` up to each available card, were it at `place`.
    #[inline]
    fn up_from(&self, low: Post, place: usize) -> &[Cost] {
        &self.widening[place * ROW + NO_FIT - usize::from(low.as_foot)..][..RANKS]
    }

    /// The cost of the gap from `high` down to each available card, were it at `place`.
    #[inline]
    fn down_from(&self, high: Post, place: usize) -> &[Cost] {
        &self.narrowing[TABLE + place * ROW - usize::from(high.as_top)..][..RANKS]
    }
}

/// A gap's boundary: a card that is kept in its slot, or a sentinel at either end of the rack.
#[derive(Clone, Copy, Debug)]
pub(super) struct Post {
    place: u16,
    number: u16,
    /// A gap's index in [`GapCosts`] is its upper post's `as_top` less its lower post's `as_foot`.
    as_top: u16,
    as_foot: u16,
}

impl Post {
    #[inline]
    fn new(place: usize, number: usize, available: Cards) -> Post {
        let origin = place * ROW + available.rank(number);
        let fields = [place, number, origin + NO_FIT, origin + usize::from(available.has(number))];
        let [place, number, as_top, as_foot] = fields.map(|field| field as u16);
        Post { place, number, as_top, as_foot }
    }

    /// The number of its slot. The ends of a rack are at 0 and 11.
    pub(super) fn place(self) -> usize {
        self.place.into()
    }

    pub(super) fn number(self) -> usize {
        self.number.into()
    }
}

/// The cheapest chains through a stretch of a rack.
#[derive(Clone, Debug)]
pub(super) struct Chains<'a> {
    gaps: &'a GapCosts,
    available: Cards,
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
        let (before, after) = ([0; _], [0; _]);
        Chains { gaps, available, first: 0, last: SLOTS + 1, posts, before, after }.solved()
    }

    /// The chains that end at `post`, and those that begin at `next`.
    pub(super) fn split(&self, [post, next]: [Post; 2]) -> [Chains<'a>; 2] {
        let mut posts = self.posts;
        (posts[post.place()], posts[next.place()]) = (post, next);
        [(self.first, post.place()), (next.place(), self.last)]
            .map(|(first, last)| Chains { first, last, posts, ..*self }.solved())
    }

    /// The chains with `card` in `slot`.
    pub(super) fn with(&self, slot: Slot, card: Card) -> Chains<'a> {
        let mut chains = self.clone();
        chains.posts[slot.number()] = self.post(slot.number(), card.number());
        chains.solve(slot.number(), slot.number());
        chains
    }

    fn solved(mut self) -> Self {
        // No chain passes through a post outside the stretch.
        (self.before, self.after) = ([NEVER; _], [NEVER; _]);
        (self.before[self.first], self.after[self.last]) = (0, 0);
        self.solve(self.first + 1, self.last - 1);
        self
    }

    /// Works out the costs before each post from `up_from`, and after each from `down_from`.
    fn solve(&mut self, up_from: usize, down_from: usize) {
        // Unrolled by hand, since the exit of a variable-length loop would be mispredicted.
        macro_rules! settle {
            ($($step:literal)*) => { $(self.settle::<$step>(up_from, down_from);)* };
        }
        settle!(1 2 3 4 5 6 7 8 9 10 11);
    }

    /// Works out the costs of the two posts that are `STEP` places from the ends of the rack.
    #[inline(always)]
    fn settle<const STEP: usize>(&mut self, up_from: usize, down_from: usize) {
        if (up_from..=self.last).contains(&STEP) {
            self.before[STEP] = self.cost_from(0..STEP, self.posts[STEP]);
        }
        let place = SLOTS + 1 - STEP;
        if (self.first..=down_from).contains(&place) {
            self.after[place] = self.cost_to(place + 1..SLOTS + 2, self.posts[place]);
        }
    }

    pub(super) fn post(&self, place: usize, number: usize) -> Post {
        Post::new(place, number, self.available)
    }

    /// The post that ends the stretch.
    pub(super) fn end(&self) -> Post {
        self.posts[self.last]
    }

    /// The cost of the cheapest chain that keeps the card in `slot`.
    pub(super) fn cost_keeping(&self, slot: Slot) -> Cost {
        self.before[slot.number()].saturating_add(self.after[slot.number()])
    }

    /// The posts of the cheapest chain before `post`, from the nearest.
    pub(super) fn posts_before(&self, post: Post) -> impl Iterator<Item = Post> {
        let candidates =
            (self.first..post.place()).rev().map(|at| (self.posts[at], self.before[at]));
        let mut reached = (post, self.cost_before(post));
        candidates.filter_map(move |(low, rest)| {
            let is_on_chain = self.gaps.between(low, reached.0, rest) == i32::from(reached.1);
            is_on_chain.then(|| reached = (low, rest)).and(Some(low))
        })
    }

    /// The posts of the cheapest chain after `post`, from the nearest.
    pub(super) fn posts_after(&self, post: Post) -> impl Iterator<Item = Post> {
        let candidates =
            (post.place() + 1..self.last + 1).map(|at| (self.posts[at], self.after[at]));
        let mut reached = (post, self.cost_after(post));
        candidates.filter_map(move |(high, rest)| {
            let is_on_chain = self.gaps.between(reached.0, high, rest) == i32::from(reached.1);
            is_on_chain.then(|| reached = (high, rest)).and(Some(high))
        })
    }

    /// The cost of the cheapest chain.
    pub(super) fn cost(&self) -> Cost {
        self.before[self.last]
    }

    /// The cost of the slots before `post`, were it kept.
    #[inline]
    pub(super) fn cost_before(&self, post: Post) -> Cost {
        self.cost_from(self.first..post.place(), post)
    }

    #[inline(always)]
    fn cost_from(&self, earlier: Range<usize>, post: Post) -> Cost {
        let mut least = i32::from(NEVER);
        for at in earlier {
            least = least.min(self.gaps.between(self.posts[at], post, self.before[at]));
        }
        least as Cost
    }

    /// The cost of the slots after `post`, were it kept.
    #[inline]
    pub(super) fn cost_after(&self, post: Post) -> Cost {
        self.cost_to(post.place() + 1..self.last + 1, post)
    }

    #[inline(always)]
    fn cost_to(&self, later: Range<usize>, post: Post) -> Cost {
        let mut least = i32::from(NEVER);
        for at in later {
            least = least.min(self.gaps.between(post, self.posts[at], self.after[at]));
        }
        least as Cost
    }

    /// The places of the stretch that a new card could take.
    pub(super) fn places(&self) -> Range<usize> {
        self.first + 1..self.last
    }

    /// The cost of the cheapest chain that keeps each available card, were it put at `place`.
    #[inline(always)]
    pub(super) fn costs_with_card_at(&self, place: usize) -> ByRank {
        match self.available.len() {
            ..FEW_RANKS => self.costs_by_rank::<FEW_RANKS>(place),
            _ => self.costs_by_rank::<RANKS>(place),
        }
    }

    #[inline(always)]
    fn costs_by_rank<const N: usize>(&self, place: usize) -> ByRank {
        let (mut before, mut after) = ([NEVER; N], [NEVER; N]);
        for at in self.first..place {
            lower(&mut before, self.gaps.up_from(self.posts[at], place), self.before[at]);
        }
        for at in place + 1..self.last + 1 {
            lower(&mut after, self.gaps.down_from(self.posts[at], place), self.after[at]);
        }
        let mut costs = [NEVER; RANKS];
        for rank in 0..N {
            costs[rank] = before[rank].saturating_add(after[rank]);
        }
        costs
    }
}

/// Sets each `costs[i]` to the lesser of itself and `offers[i] + extra`.
#[inline(always)]
pub(super) fn lower<const N: usize>(costs: &mut [Cost; N], offers: &[Cost], extra: Cost) {
    // With a length that it knows, the compiler keeps `costs` in vector registers.
    let offers = &offers[..N];
    for rank in 0..N {
        costs[rank] = offers[rank].saturating_add(extra).min(costs[rank]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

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
            let changed = chains.with(slot, card);
            assert_eq!(changed.cost(), brute_force(&rack, available, cards, 0));
            let kept = changed.posts_before(changed.end()).filter(|post| post.place() > 0);
            let kept = kept.map(|post| 1 << (post.place() - 1)).sum();
            assert_eq!(changed.cost(), brute_force(&rack, available, cards, kept));
            assert_eq!(
                chains.costs_with_card_at(slot.number())[available.rank(card.number())],
                brute_force(&rack, available, cards, 1 << slot.index())
            );
        }
    }
}
