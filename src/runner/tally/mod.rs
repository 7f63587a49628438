//! The sums of a run. They are all integers, so tallies of any parts merge exactly.

mod openings;
mod repeats;
mod stored;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(crate) use self::openings::OpeningTally;
use self::repeats::Fingerprints;
pub(crate) use self::repeats::Repeats;
use super::record::{GameRecord, LUCK_SCALE};
use super::schedule::{Fixture, Lineup, Schedule};
use crate::game::{Ending, ForfeitReason, MAX_SEATS, Seat, SeatResult};
use crate::stats::{Histogram, Moments, Pairs};

/// The games of one deal that are compared for repeats.
const MOST_SAMPLED_GAMES: u64 = 1000;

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
    /// The results from each opening of the run's list, by its place there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) openings: BTreeMap<usize, OpeningTally>,
    /// Each player's score in a deal less its luck, in the units of luck, if that is measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) adjusted: Vec<Moments>,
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

/// What each player and seat has scored so far in one deal. It enters a tally when the deal ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct DealScores {
    players: Vec<DealCount>,
    side_wins: [u64; MAX_SEATS],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct DealCount {
    wins: u64,
    /// Draws and unfinished games.
    level: u64,
    #[serde(default)]
    luck: i64,
}

impl DealScores {
    pub(super) fn new(schedule: &Schedule) -> DealScores {
        let players = vec![DealCount::default(); schedule.players];
        DealScores { players, side_wins: [0; MAX_SEATS] }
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
            openings: BTreeMap::new(),
            adjusted: Vec::new(),
        }
    }

    pub(crate) fn with_pairs(self) -> Tally {
        Tally { pairs: Some(Pairs::new(self.players.len())), ..self }
    }

    pub(crate) fn with_luck(self) -> Tally {
        Tally { adjusted: vec![Moments::default(); self.players.len()], ..self }
    }

    /// An empty tally that counts what this one does.
    pub(super) fn blank(&self, schedule: &Schedule) -> Tally {
        let blank = Tally::new(schedule);
        let blank = if self.adjusted.is_empty() { blank } else { blank.with_luck() };
        if self.pairs.is_some() { blank.with_pairs() } else { blank }
    }

    pub(crate) fn games(&self) -> u64 {
        self.lengths.total()
    }

    pub(crate) fn repeats(&self) -> Repeats {
        self.fingerprints.repeats()
    }

    /// Adds the `records` that follow the shard's first `skipped` games, and each deal that they
    /// end. `scores` holds what earlier games of their first deal scored.
    pub(super) fn add(
        &mut self,
        schedule: &Schedule,
        skipped: u64,
        records: &[GameRecord],
        scores: &mut DealScores,
    ) {
        match schedule.sides {
            2 => self.add_at::<2>(schedule, skipped, records, scores),
            3 => self.add_at::<3>(schedule, skipped, records, scores),
            _ => self.add_at::<4>(schedule, skipped, records, scores),
        }
    }

    fn add_at<const SIDES: usize>(
        &mut self,
        schedule: &Schedule,
        skipped: u64,
        records: &[GameRecord],
        scores: &mut DealScores,
    ) {
        let per_deal = schedule.games_per_deal() as u64;
        for (record, fixture) in records.iter().zip(schedule.fixtures(skipped)) {
            let place = fixture.game - fixture.deal * per_deal;
            self.add_result::<SIDES>(fixture, record, scores);
            if let Some(pairs) = &mut self.pairs {
                add_pairs(pairs, fixture, record, SIDES);
            }
            if !self.adjusted.is_empty() {
                for (seat, luck) in Seat::all(SIDES).zip(record.luck()) {
                    let sum = &mut scores.players[fixture.lineup.player(seat)].luck;
                    *sum = sum.saturating_add(luck.into());
                }
            }
            if let Some(opening) = schedule.opening_of(fixture.deal) {
                self.openings.entry(opening).or_default().add(schedule, fixture, record);
            }
            if schedule.is_sampled(fixture.deal) && place < MOST_SAMPLED_GAMES {
                self.fingerprints.add(fixture, place as usize, record);
            }
            if place + 1 == per_deal {
                self.end_deal::<SIDES>(scores);
            }
        }
    }

    #[inline]
    fn add_result<const SIDES: usize>(
        &mut self,
        Fixture { game, lineup, .. }: Fixture<'_>,
        record: &GameRecord,
        scores: &mut DealScores,
    ) {
        self.lengths.add(record.turns.into());
        for seat in Seat::all(SIDES) {
            let (player, won) = (lineup.player(seat), u64::from(record.outcome.is_won_by(seat)));
            scores.side_wins[seat.index()] += won;
            scores.players[player].wins += won;
            self.players[player].wins_by_seat[seat.index()] += won;
            self.players[player].turns += u64::from(record.turns);
        }
        if record.outcome.ending() != Ending::Win {
            self.add_other_ending(game, lineup, record, SIDES, &mut scores.players);
        }
    }

    #[inline]
    fn end_deal<const SIDES: usize>(&mut self, scores: &mut DealScores) {
        for (adjusted, count) in self.adjusted.iter_mut().zip(&scores.players) {
            let score = (2 * count.wins + count.level) as i64 * LUCK_SCALE as i64 / 2;
            adjusted.add(score.saturating_sub(count.luck));
        }
        for (player, count) in self.players.iter_mut().zip(&mut scores.players) {
            let DealCount { wins, level, .. } = std::mem::take(count);
            player.wins.add(wins);
            player.half_points.add(2 * wins + level);
        }
        let side_wins = std::mem::take(&mut scores.side_wins);
        for (seat, wins) in self.seat_wins.iter_mut().enumerate() {
            wins.add(side_wins[seat % SIDES]);
        }
        self.deals += 1;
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
}

/// A winner beats each other side, and a forfeiter loses to each. Two losers are not compared.
fn add_pairs(pairs: &mut Pairs, fixture: Fixture<'_>, record: &GameRecord, sides: usize) {
    let (players, lineup) = (pairs.players(), fixture.lineup);
    let group = pairs.group_of(fixture.deal);
    for [earlier, later] in Seat::all(sides).array_combinations() {
        let column = match [earlier, later].map(|seat| record.outcome.is_lost_by(seat)) {
            [false, true] => 0,
            [false, false] => 1,
            [true, false] => 2,
            [true, true] => continue,
        };
        group[lineup.player(earlier) * players + lineup.player(later)][column] += 1;
    }
}

impl PlayerTally {
    pub(crate) fn forfeit_count(&self) -> u64 {
        self.forfeits.values().fold(0, |total, &count| total.saturating_add(count))
    }
}
