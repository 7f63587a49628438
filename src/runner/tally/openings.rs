//! The results of the games that began with one opening of a list.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::game::{Ending, Seat};
use crate::runner::record::GameRecord;
use crate::runner::schedule::{Fixture, Schedule};

/// About this many deals are checked for a repeat against the next deal with the same opening.
const COMPARED_DEALS: u64 = 24;
/// The most games compared in each deal. Only a large tournament has more.
const COMPARED_GAMES: u64 = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpeningTally {
    pub(crate) games: u64,
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    /// Wins by seat.
    pub(crate) seats: [u64; 2],
    /// Wins by player, where the run has only two.
    pub(crate) players: [u64; 2],
    /// For each early pass through the list, each game's length and result in one number.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    endings: Vec<Vec<u32>>,
}

impl OpeningTally {
    pub(super) fn add(&mut self, schedule: &Schedule, fixture: Fixture<'_>, record: &GameRecord) {
        self.games += 1;
        self.draws += u64::from(record.outcome.ending() == Ending::Draw);
        self.unfinished += u64::from(record.outcome.ending() == Ending::Unfinished);
        for seat in Seat::all(2).filter(|&seat| record.outcome.is_won_by(seat)) {
            self.seats[seat.index()] += 1;
            if schedule.players == 2 {
                self.players[fixture.lineup.player(seat)] += 1;
            }
        }
        let listed = schedule.openings().len() as u64;
        let (pass, opening) = (fixture.deal / listed, fixture.deal % listed);
        let place = fixture.game % schedule.games_per_deal() as u64;
        if opening + pass.saturating_sub(1) * listed < COMPARED_DEALS && place < COMPARED_GAMES {
            let ending = record.turns << 2 | record.outcome.result(Seat::FIRST) as u32;
            self.endings_of(pass as usize).push(ending);
        }
    }

    /// Whether each compared game ended as it did the time before that this opening was played.
    pub(crate) fn repeats(&self) -> impl Iterator<Item = bool> {
        let passes = self.endings.iter().filter(|endings| !endings.is_empty()).tuple_windows();
        passes.flat_map(|(before, after)| before.iter().zip(after).map(|(a, b)| a == b))
    }

    fn endings_of(&mut self, pass: usize) -> &mut Vec<u32> {
        self.endings.resize(self.endings.len().max(pass + 1), Vec::new());
        &mut self.endings[pass]
    }

    pub(super) fn merge(&mut self, other: &OpeningTally) {
        self.games += other.games;
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        for index in 0..2 {
            self.seats[index] += other.seats[index];
            self.players[index] += other.players[index];
        }
        for (pass, endings) in other.endings.iter().enumerate() {
            self.endings_of(pass).extend(endings);
        }
    }

    pub(super) fn fits(&self, games: u64) -> bool {
        let counts = [[self.draws, self.unfinished], self.seats, self.players];
        self.games <= games && counts.as_flattened().iter().all(|&count| count <= self.games)
    }
}
