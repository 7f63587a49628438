//! The numbers that the games of one run have in another, which has other entrants.

use std::collections::HashMap;
use std::path::Path;

use super::folder::RunFolder;
use super::plan::RunPlan;
use crate::players::external::Log;

pub(crate) struct Renumbering {
    /// For each pairing of the source run, its index in the target run, if it is there.
    places: Vec<Option<u64>>,
    other_pairings: u64,
    /// The games that a pairing has in each deal.
    rotations: u64,
}

impl Renumbering {
    /// A pairing matches if each of its players `is_same` and their order is unchanged, since the
    /// order decides their dice.
    pub(crate) fn new(from: &RunPlan, to: &RunPlan, is_same: impl Fn(&str) -> bool) -> Renumbering {
        let there: HashMap<Vec<usize>, u64> = to.pairings().zip(0..).collect();
        let players =
            from.players.iter().map(|it| to.position_of(&it.label).filter(|_| is_same(&it.label)));
        let players: Vec<Option<usize>> = players.collect();
        let place = |pairing: Vec<usize>| {
            let same: Option<Vec<usize>> = pairing.iter().map(|&player| players[player]).collect();
            there.get(&same?).copied()
        };
        let places: Vec<Option<u64>> = from.pairings().map(place).collect();
        let rotations = (from.schedule().games_per_deal() / places.len()) as u64;
        Renumbering { places, other_pairings: there.len() as u64, rotations }
    }

    pub(crate) fn pairings_in_both(&self) -> u64 {
        self.places.iter().flatten().count() as u64
    }

    /// The number that `game` has in the other run.
    pub(crate) fn of(&self, game: u64) -> Option<u64> {
        let (table, pairings) = (game / self.rotations, self.places.len() as u64);
        let place = self.places[(table % pairings) as usize]?;
        let table = (table / pairings).checked_mul(self.other_pairings)?.checked_add(place)?;
        table.checked_mul(self.rotations)?.checked_add(game % self.rotations)
    }

    /// Copies the logs of some players from the one run's folder to the other's, which may be the same.
    pub(crate) fn carry_logs<'a>(
        &self,
        labels: impl IntoIterator<Item = &'a str>,
        from: &Path,
        to: &Path,
    ) {
        let (from, to) = (RunFolder::logs_in(from), RunFolder::logs_in(to));
        labels
            .into_iter()
            .for_each(|label| Log::carry_over(label, (&from, &to), |game| self.of(game)));
    }
}
