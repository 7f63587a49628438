//! The runs that a rack has begun.

use super::chain::{Chains, Cost, Post};
use crate::games::racko::card::SLOTS;
use crate::games::racko::sets::Cards;
use crate::games::racko::{Card, Rack, Slot};

/// Consecutive numbers planned for adjacent slots.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Run {
    /// The index of its first slot.
    pub(super) start: usize,
    pub(super) length: usize,
    pub(super) lowest: usize,
    /// Its cards that are not yet in their slots.
    pub(super) missing: Cards,
}

impl Run {
    /// The index of the slot for one of its cards.
    pub(super) fn index_of(&self, card: Card) -> usize {
        self.start + card.number() - self.lowest
    }

    pub(super) fn ends(&self, chains: &Chains<'_>) -> [Post; 2] {
        [0, self.length - 1].map(|step| chains.post(self.start + step + 1, self.lowest + step))
    }

    /// The cost of the slots on either side.
    pub(super) fn cost_around(&self, chains: &Chains<'_>) -> Cost {
        let [low, high] = self.ends(chains);
        chains.cost_before(low).saturating_add(chains.cost_after(high))
    }
}

/// A rack's cards by their lifts. A card's lift is how far it stands above its slot's number, and
/// the cards of a run all have the same.
pub(super) struct RunOffsets<'a> {
    rack: &'a Rack,
    deck: usize,
    /// By lift plus `SLOTS`, a bit for each slot whose card has it.
    slots: [u16; 64 + SLOTS],
}

impl<'a> RunOffsets<'a> {
    pub(super) fn new(rack: &'a Rack, deck: usize) -> RunOffsets<'a> {
        let mut slots = [0; _];
        for (at, card) in rack.cards().iter().enumerate() {
            slots[card.number() + SLOTS - at - 1] |= 1 << at;
        }
        RunOffsets { rack, deck, slots }
    }

    /// A bit for each slot whose card could share a run with `number` in the slot at `at`.
    fn mates(&self, at: usize, number: usize) -> u16 {
        self.slots[number + SLOTS - at - 1]
    }

    /// Whether `card`, put in `slot`, would share a run of `length` with a card of the rack.
    pub(super) fn has_mate(&self, slot: Slot, card: Card, length: usize) -> bool {
        let near = ((1u32 << (2 * length - 1)) - 1) << slot.index() >> (length - 1);
        u32::from(self.mates(slot.index(), card.number())) & near != 0
    }

    /// Visits each run of `length` that has at least `held` cards in place, and at least one,
    /// and that leaves numbers for the slots on either side.
    #[inline]
    pub(super) fn each_run(&self, length: usize, held: usize, mut visit: impl FnMut(Run)) {
        for (at, card) in self.rack.cards().iter().enumerate() {
            let Some(lift) = card.number().checked_sub(at + 1) else { continue };
            let mates = self.mates(at, card.number());
            if lift + SLOTS > self.deck || held > 1 && mates.is_power_of_two() {
                continue;
            }
            for start in (at + 1).saturating_sub(length)..at.min(SLOTS - length) + 1 {
                let slots = ((1 << length) - 1) << start;
                // Each run is met once, at the first card that it holds.
                let in_place = mates & slots;
                if in_place.trailing_zeros() as usize == at
                    && in_place.count_ones() as usize >= held
                {
                    let missing = Cards::from_bits(u64::from(slots & !mates) << (lift + 1));
                    visit(Run { start, length, lowest: start + 1 + lift, missing });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;

    #[test]
    fn the_begun_runs_are_those_that_trying_every_slot_and_number_finds() {
        const DECK: usize = 16;
        let mut dice = Dice::new(1);
        for _ in 0..300 {
            let mut deck = Card::DECK[..DECK].to_vec();
            dice.shuffle(&mut deck);
            deck[..dice.below(SLOTS + 1)].sort();
            let rack = Rack::new(*deck.first_chunk().unwrap());
            let (length, held) = (2 + dice.below(9), 1 + dice.below(2));
            let mut expected = Vec::new();
            for start in 0..=SLOTS - length {
                for lowest in start + 1..=start + 1 + DECK - SLOTS {
                    let wanted =
                        Card::DECK[lowest - 1..][..length].iter().zip(&rack.cards()[start..]);
                    let missing: Cards =
                        wanted.filter(|(a, b)| a != b).map(|(card, _)| card).collect();
                    if length - missing.len() >= held {
                        expected.push(Run { start, length, lowest, missing });
                    }
                }
            }
            let mut found = Vec::new();
            RunOffsets::new(&rack, DECK).each_run(length, held, |run| found.push(run));
            found.sort_by_key(|run| (run.start, run.lowest));
            assert_eq!(found, expected);
        }
    }
}
