//! What a run is to play. With the same plan, the same games come out.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::registry::{GameInfo, PlayerInfo};
use crate::runner::{Schedule, Seats, Shard};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    #[serde(flatten)]
    pub(crate) kind: Kind,
    pub(crate) game: GameInfo,
    pub(crate) players: Vec<PlayerInfo>,
    pub(crate) seed: u64,
    pub(crate) seats: Seats,
    pub(crate) record: Record,
    /// The deals of the whole run, over all its shards.
    pub(crate) deals: u64,
    pub(crate) shard: Option<Shard>,
    pub(crate) move_time_ms: Option<u64>,
    /// Where the run was started, if a player's files or program depend on that.
    pub(crate) directory: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Kind {
    Simulate,
}

/// How much of each game a run folder keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Record {
    /// Only the totals, with no games.csv
    None,
    /// A row for each game
    Games,
    /// A row for each game, with its moves
    Moves,
}

impl Plan {
    pub(crate) const MAX_GAMES: u64 = 1_000_000_000_000;

    pub(crate) fn schedule(&self) -> Schedule {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Schedule::new(&self.pairings(), self.game.seats, self.seats, shard)
    }

    /// The players that meet, a list for each table.
    pub(crate) fn pairings(&self) -> Vec<Vec<usize>> {
        vec![(0..self.players.len()).collect()]
    }
}
