//! An example of each way in which each player forfeited, which the rows of a run cannot hold.

use serde::{Deserialize, Serialize};

use super::plan::RunPlan;
use crate::game::{ForfeitReason, Seat};
use crate::runner::{Fixture, GameRecord};

/// Beyond this many faults, only the first for each player and reason is kept.
const PLENTY: usize = 2000;

/// A forfeited game. It has no number, since that changes when an entrant is disqualified.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fault {
    pub(crate) player: String,
    pub(crate) reason: ForfeitReason,
    pub(crate) deal: u64,
    /// The player in each seat.
    pub(crate) seats: Vec<String>,
    /// The moves that led to it, where they are known.
    pub(crate) moves: Option<String>,
    pub(crate) explanation: String,
}

/// The first forfeit for each player, reason and opponent, so that an example survives when an
/// opponent is disqualified.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Faults(Vec<Fault>);

impl Faults {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn of(&self, player: &str) -> impl Iterator<Item = &Fault> {
        self.0.iter().filter(move |fault| fault.player == player)
    }

    pub(crate) fn note(&mut self, plan: &RunPlan, fixture: Fixture<'_>, record: &GameRecord) {
        let Some((seat, reason)) = record.outcome.forfeit() else { return };
        let player = &plan.players[fixture.lineup.player(seat)].label;
        if self.lacks(player, reason, seats(plan, fixture)) {
            let is_known = !record.moves().is_empty() || record.turns == 0;
            self.0.push(Fault {
                player: player.clone(),
                reason,
                deal: fixture.deal,
                seats: seats(plan, fixture).cloned().collect(),
                moves: is_known.then(|| record.moves().to_owned()),
                explanation: record.explanation().to_owned(),
            });
        }
    }

    /// Takes in those of another run, or of another shard.
    pub(crate) fn extend<'a>(&mut self, faults: impl IntoIterator<Item = &'a Fault>) {
        for fault in faults {
            if self.lacks(&fault.player, fault.reason, fault.seats.iter()) {
                self.0.push(fault.clone());
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Faults) {
        self.extend(&other.0);
    }

    /// Gives a `record` that was read from a row its explanation back, if that was kept.
    pub(crate) fn explain(&self, plan: &RunPlan, fixture: Fixture<'_>, record: &mut GameRecord) {
        let is_it = |it: &&Fault| it.deal == fixture.deal && seats(plan, fixture).eq(&it.seats);
        if let Some(fault) = record.is_forfeit().then(|| self.0.iter().find(is_it)).flatten() {
            record.details.get_or_insert_default().fault = Some(fault.explanation.clone());
        }
    }

    fn lacks<'a>(
        &self,
        player: &str,
        reason: ForfeitReason,
        mut seats: impl Iterator<Item = &'a String>,
    ) -> bool {
        let alike = || self.of(player).filter(|fault| fault.reason == reason);
        alike().next().is_none()
            || self.0.len() < PLENTY
                && seats.any(|label| !alike().any(|fault| fault.seats.contains(label)))
    }
}

fn seats<'a>(plan: &'a RunPlan, fixture: Fixture<'a>) -> impl Iterator<Item = &'a String> {
    Seat::all(plan.game.seats).map(move |seat| &plan.players[fixture.lineup.player(seat)].label)
}
