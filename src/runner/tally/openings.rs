//! The results of the games that began with one opening of a list.

use serde::{Deserialize, Serialize};

use crate::game::{Ending, Seat};
use crate::runner::record::GameRecord;
use crate::runner::schedule::{Lineup, Schedule};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpeningTally {
    pub(crate) games: u64,
    pub(crate) draws: u64,
    pub(crate) unfinished: u64,
    /// Wins by seat.
    pub(crate) seats: [u64; 2],
    /// Wins by player, where the run has only two.
    pub(crate) players: [u64; 2],
}

impl OpeningTally {
    pub(super) fn add(&mut self, schedule: &Schedule, lineup: &Lineup, record: &GameRecord) {
        self.games += 1;
        self.draws += u64::from(record.outcome.ending() == Ending::Draw);
        self.unfinished += u64::from(record.outcome.ending() == Ending::Unfinished);
        for seat in Seat::all(2).filter(|&seat| record.outcome.is_won_by(seat)) {
            self.seats[seat.index()] += 1;
            if schedule.players == 2 {
                self.players[lineup.player(seat)] += 1;
            }
        }
    }

    pub(super) fn merge(&mut self, other: &OpeningTally) {
        self.games += other.games;
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        for index in 0..2 {
            self.seats[index] += other.seats[index];
            self.players[index] += other.players[index];
        }
    }

    pub(super) fn fits(&self, games: u64) -> bool {
        let counts = [[self.draws, self.unfinished], self.seats, self.players];
        self.games <= games && counts.as_flattened().iter().all(|&count| count <= self.games)
    }
}
