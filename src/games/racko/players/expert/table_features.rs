//! The features of all but the seat's own rack: the rules, the other seats, and the discard.

use super::features::*;
use super::trail::Trail;
use crate::game::{Game, Seat};
use crate::games::racko::card::SLOTS;
use crate::games::racko::knowledge::{Holding, Knowledge};
use crate::games::racko::{Card, Racko};

impl Features {
    /// Adds the rules, and the size of the stock and of the `pool` of available cards.
    pub(super) fn of_table(&mut self, game: &Racko, known: &Knowledge, pool: usize) {
        let scoring = usize::from(game.target().is_some()) + usize::from(game.has_partners());
        self.add(RULES, [game.seats() - 2, scoring]);
        self.add(REQUIRED_RUN, [game.run()]);
        self.blend(POOL, [], pool as f32 / 5.0);
        self.blend(
            STOCK,
            [usize::from(known.next_card().is_some())],
            known.stock_size as f32 / 3.0,
        );
    }

    /// Adds how far on the seats other than `seat` seem.
    pub(super) fn of_others(&mut self, game: &Racko, seat: Seat, trails: &[Trail]) {
        for other in Seat::all(game.seats()).filter(|&other| other != seat) {
            let is_partner = other.side(game.sides()) == seat.side(game.sides());
            self.of_trail(&trails[other.index()], usize::from(is_partner));
        }
    }

    fn of_trail(&mut self, trail: &Trail, role: usize) {
        let filled = trail.slots.iter().filter(|&&holding| holding != Holding::Dealt).count();
        let turns = if trail.turns < 10 { trail.turns } else { 10 + (trail.turns - 10) / 3 };
        self.add(PROGRESS, [role, turns, filled]);
        self.add(IDLENESS, [role, filled, trail.idle_turns]);
        self.add(APPETITE, [role, trail.takes, trail.refills]);
        let (mut mates, mut disorder) = (0, 0);
        for ((place, number), (next_place, next)) in shown(trail).zip(shown(trail).skip(1)) {
            mates += usize::from(number + next_place == next + place);
            disorder += usize::from(number + next_place > next + place);
        }
        self.add(SHOWN, [role, mates, disorder]);
    }

    /// Adds how likely the seat that left `trail` is to want `card`.
    pub(super) fn of_discard(&mut self, card: Card, trail: &Trail, deck: usize) {
        let number = card.number();
        let (mut low, mut high) = ((0, 0), (SLOTS + 1, deck + 1));
        for (place, other) in shown(trail) {
            if other < number && other > low.1 {
                low = (place, other);
            } else if other > number && other < high.1 {
                high = (place, other);
            }
            if let distance @ 1..=2 = other.abs_diff(number)
                && let Some(place @ 1..=SLOTS) = (place + number).checked_sub(other)
            {
                self.add(RUN_MATE, [distance - 1, certainty(trail, place)]);
            }
        }
        let opening = || (low.0 + 1..high.0).map(|place| certainty(trail, place));
        self.add(OPENING, [0, 1].map(|kind| opening().filter(|&other| other == kind).count()));

        // In sixths of a slot, where the card would lie if the numbers rose evenly.
        let sixths =
            6 * low.0 + 6 * high.0.saturating_sub(low.0) * (number - low.1) / (high.1 - low.1);
        let (below, above, past) = (sixths / 6, sixths / 6 + 1, sixths % 6);
        let (home, other, off) =
            if past < 3 { (below, above, past) } else { (above, below, 5 - past) };
        self.add(HOME, [certainty(trail, home), certainty(trail, other), off]);

        let nearness = |distance: usize| ((distance - 1) * 30).div_ceil(deck);
        self.add(NEAR_DECLINED, trail.declined.distances_from(number).map(nearness));
        self.add(NEAR_REJECTED, trail.rejected.distances_from(number).map(nearness));
        self.blend(DISCARD, [], 10.0 * number as f32 / deck as f32);
    }
}

/// The place and number of each card that a seat is known to hold.
fn shown(trail: &Trail) -> impl Iterator<Item = (usize, usize)> {
    (1..).zip(&trail.slots).filter_map(|(place, holding)| match holding {
        Holding::Known(card) => Some((place, card.number())),
        _ => None,
    })
}

/// 0 for a slot as dealt, 1 for one filled unseen, and 2 for a known card or an end of the rack.
fn certainty(trail: &Trail, place: usize) -> usize {
    match trail.slots.get(place.wrapping_sub(1)) {
        Some(Holding::Dealt) => 0,
        Some(Holding::Drawn) => 1,
        Some(Holding::Known(_)) | None => 2,
    }
}
