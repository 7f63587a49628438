//! Telling a broken player from an unlucky one.

use serde::{Deserialize, Serialize};

use super::record::GameRecord;
use super::schedule::Lineup;
use crate::game::{MAX_SEATS, Seat};

pub(crate) const MOST_FORFEITS_IN_A_ROW: u32 = 20;
const FORFEITED: &str = "forfeited";

/// For each player, how many games it has forfeited since it last played one to the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Streaks(pub(crate) Vec<u32>);

impl Streaks {
    pub(crate) fn new(players: usize) -> Streaks {
        Streaks(vec![0; players])
    }

    pub(super) fn are_all_zero(&self) -> bool {
        self.0.iter().all(|&streak| streak == 0)
    }

    pub(crate) fn show_a_broken_player(&self) -> bool {
        self.0.iter().any(|&streak| streak >= MOST_FORFEITS_IN_A_ROW)
    }

    /// Whether `reason` is one that [`note`](Streaks::note) gave.
    pub(crate) fn gave(reason: &str) -> bool {
        reason.starts_with(FORFEITED)
    }

    /// Notes the next game. If that makes `most` forfeits in a row, it gives the player, and the
    /// words to follow its name.
    pub(crate) fn note(
        &mut self,
        lineup: &Lineup,
        record: &GameRecord,
        most: u32,
    ) -> Option<(usize, String)> {
        // Another's forfeit ends no streak, or two broken players would shield each other.
        let Some((seat, reason)) = record.outcome.forfeit() else {
            Seat::all(MAX_SEATS).for_each(|seat| self.0[lineup.player(seat)] = 0);
            return None;
        };
        let player = lineup.player(seat);
        self.0[player] = self.0[player].saturating_add(1);
        (self.0[player] >= most).then(|| {
            let last = format!("the last ({}): {}", reason.name(), record.fault());
            let last = last.trim_end_matches([':', ' ']);
            (player, format!("{FORFEITED} {most} games in a row, {last}"))
        })
    }
}
