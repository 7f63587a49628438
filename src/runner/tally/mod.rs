//! The sums of a run. They are all integers, so tallies of any parts merge exactly.

mod repeats;
mod stored;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::repeats::Fingerprints;
pub(crate) use self::repeats::Repeats;
use super::ledger::Deal;
use super::record::GameRecord;
use super::schedule::{Fixture, Lineup, Schedule};
use crate::game::{Ending, ForfeitReason, MAX_SEATS, Seat, SeatResult};
use crate::stats::{Histogram, Pairs};

/// The games of one deal that are compared for repeats.
const MOST_SAMPLED_GAMES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) deals: u64,
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    pub(crate) players: Vec<PlayerTally>,
    /// For each seat, how many deals gave it each number of wins.
    pub(crate) seat_wins: Vec<Histogram>,
    /// How many games took each number of turns.
    pub(crate) lengths: Histogram,
    #[serde(flatten)]
    fingerprints: Fingerprints,
    /// Who beat whom, in a tournament.
    pub(crate) pairs: Option<Pairs>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayerTally {
    /// How many deals gave the player each number of wins.
    pub(crate) wins: Histogram,
    /// The same for points: 2 for a win, and 1 for a draw or an unfinished game.
    pub(crate) half_points: Histogram,
    /// Wins by the first seat of the player's side.
    pub(crate) wins_by_seat: [u64; MAX_SEATS],
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    /// Its unfinished games by opponent.
    pub(crate) unfinished_with: BTreeMap<usize, u64>,
    pub(crate) turns: u64,
    pub(crate) forfeits: BTreeMap<ForfeitReason, u64>,
    /// The number of the first game that it forfeited, and what it did wrong.
    pub(crate) first_fault: Option<(u64, String)>,
}

/// Room to count one deal in, so that no deal allocates.
pub(super) struct Scratch(Vec<DealCount>);

#[derive(Clone, Copy, Default)]
struct DealCount {
    wins: u64,
    /// Draws and unfinished games.
    level: u64,
}

impl Scratch {
    pub(super) fn new(schedule: &Schedule) -> Scratch {
        Scratch(vec![DealCount::default(); schedule.players])
    }
}

impl Tally {
    pub(crate) fn new(schedule: &Schedule) -> Tally {
        Tally {
            deals: 0,
            draws: 0,
            unfinished: 0,
            players: vec![PlayerTally::default(); schedule.players],
            seat_wins: vec![Histogram::default(); schedule.seats],
            lengths: Histogram::default(),
            fingerprints: Fingerprints::default(),
            pairs: None,
        }
    }

    pub(crate) fn with_pairs(self) -> Tally {
        Tally { pairs: Some(Pairs::new(self.players.len())), ..self }
    }

    pub(crate) fn games(&self) -> u64 {
        self.lengths.total()
    }

    pub(crate) fn repeats(&self) -> Repeats {
        self.fingerprints.repeats()
    }

    #[inline]
    pub(super) fn add(&mut self, deal: Deal<'_>, schedule: &Schedule, scratch: &mut Scratch) {
        match schedule.sides {
            2 => self.add_at::<2>(deal, schedule, scratch),
            3 => self.add_at::<3>(deal, schedule, scratch),
            _ => self.add_at::<4>(deal, schedule, scratch),
        }
    }

    #[inline]
    fn add_at<const SIDES: usize>(
        &mut self,
        deal: Deal<'_>,
        schedule: &Schedule,
        Scratch(counts): &mut Scratch,
    ) {
        let mut seat_wins = [0; SIDES];
        for (game, lineup, record) in deal.games() {
            self.lengths.add(record.turns.into());

            for seat in Seat::all(SIDES) {
                let (player, won) =
                    (lineup.player(seat), u64::from(record.outcome.is_won_by(seat)));
                seat_wins[seat.index()] += won;
                counts[player].wins += won;
                self.players[player].wins_by_seat[seat.index()] += won;
                self.players[player].turns += u64::from(record.turns);
            }
            if record.outcome.ending() != Ending::Win {
                self.add_other_ending(game, lineup, record, schedule.sides, counts);
            }
        }
        for (player, count) in self.players.iter_mut().zip(counts) {
            let DealCount { wins, level } = std::mem::take(count);
            player.wins.add(wins);
            player.half_points.add(2 * wins + level);
        }
        self.seat_wins
            .iter_mut()
            .enumerate()
            .for_each(|(at, seat)| seat.add(seat_wins[at % SIDES]));
        self.deals += 1;
        if let Some(pairs) = &mut self.pairs {
            add_pairs(pairs, deal, schedule);
        }
        if schedule.is_sampled(deal.number) {
            self.add_fingerprints(deal);
        }
    }

    #[cold]
    fn add_other_ending(
        &mut self,
        game: u64,
        lineup: &Lineup,
        record: &GameRecord,
        sides: usize,
        counts: &mut [DealCount],
    ) {
        for seat in Seat::all(sides) {
            let player = lineup.player(seat);
            match record.outcome.result(seat) {
                SeatResult::Draw => self.players[player].draws += 1,
                SeatResult::Unfinished => self.players[player].unfinished += 1,
                SeatResult::Win | SeatResult::Loss => continue,
            }
            counts[player].level += 1;
        }
        match record.outcome.ending() {
            Ending::Win => {}
            Ending::Draw => self.draws += 1,
            Ending::Unfinished => {
                self.unfinished += 1;
                for [a, b] in Seat::all(sides).map(|seat| lineup.player(seat)).array_combinations()
                {
                    *self.players[a].unfinished_with.entry(b).or_default() += 1;
                    *self.players[b].unfinished_with.entry(a).or_default() += 1;
                }
            }
            Ending::Forfeit(seat, reason) => {
                let player = &mut self.players[lineup.player(seat)];
                *player.forfeits.entry(reason).or_default() += 1;
                player.first_fault.get_or_insert_with(|| (game, record.fault().to_owned()));
            }
        }
    }

    #[cold]
    fn add_fingerprints(&mut self, deal: Deal<'_>) {
        for (place, (game, lineup, record)) in deal.games().take(MOST_SAMPLED_GAMES).enumerate() {
            self.fingerprints.add(Fixture { game, deal: deal.number, lineup }, place, record);
        }
    }
}

/// A winner beats each other side, and a forfeiter loses to each. Two losers are not compared.
fn add_pairs(pairs: &mut Pairs, deal: Deal<'_>, schedule: &Schedule) {
    let group = pairs.group_of(deal.number);
    for (_, lineup, record) in deal.games() {
        for [earlier, later] in Seat::all(schedule.sides).array_combinations() {
            let column = match [earlier, later].map(|seat| record.outcome.is_lost_by(seat)) {
                [false, true] => 0,
                [false, false] => 1,
                [true, false] => 2,
                [true, true] => continue,
            };
            group[lineup.player(earlier) * schedule.players + lineup.player(later)][column] += 1;
        }
    }
}

impl PlayerTally {
    pub(crate) fn forfeit_count(&self) -> u64 {
        self.forfeits.values().fold(0, |total, &count| total.saturating_add(count))
    }
}
