//! The results of each opening of a run's list, and what a short list does to the intervals.

use itertools::Itertools;

use super::sheet::{Cell, Sheet};
use super::summary::Summary;
use crate::runner::OpeningTally;
use crate::text::{counted, grouped};

/// The share of repeated games that draws a warning. Random players repeat about 5% by chance.
const MOST_REPEATED_SHARE: f64 = 0.3;
const MOST_DUPLICATE_SHARE: f64 = 0.1;

impl Summary {
    /// Each opening of the run's list, with its results.
    pub(crate) fn openings(&self) -> impl Iterator<Item = (&str, OpeningTally)> {
        self.manifest.plan.openings.iter().enumerate().map(|(index, moves)| {
            // An empty cell would not read back as a position.
            let moves = if moves.is_empty() { "-" } else { moves };
            (moves, self.manifest.tally.openings.get(&index).cloned().unwrap_or_default())
        })
    }

    /// A warning if openings recur. The intervals treat deals as independent, and these may not be.
    pub(super) fn reused_openings(&self) -> Option<String> {
        let (plan, tallies) = (&self.manifest.plan, &self.manifest.tally.openings);
        let repeats = tallies.values().flat_map(OpeningTally::repeats).collect_vec();
        let repeated = repeats.iter().filter(|&&is_repeat| is_repeat).count();
        let duplicates =
            tallies.len() - tallies.keys().map(|&it| &plan.openings[it]).unique().count();
        let listed = plan.openings.len() as u64;
        if repeated as f64 > MOST_REPEATED_SHARE * repeats.len() as f64 {
            Some(format!(
                "the list of {} is played more than once, and games repeat, so the intervals are \
                 too narrow; list more openings, or play at most {}",
                counted(listed, "opening"),
                counted(plan.games_per_pairing() / plan.deals * listed, "game")
            ))
        } else if duplicates as f64 > MOST_DUPLICATE_SHARE * tallies.len() as f64 {
            Some(format!(
                "{} of the {} played repeat an earlier one in the list, so the intervals may be \
                 too narrow; list each opening once",
                grouped(duplicates as u64),
                counted(tallies.len() as u64, "opening")
            ))
        } else {
            None
        }
    }

    /// There is none for a run without a list.
    pub(super) fn openings_sheet(&self) -> Option<Sheet> {
        const COLUMNS: &str = "opening,moves,games,seat_1_wins,seat_2_wins,draws,unfinished,\
                               player_1_wins,player_2_wins";
        let plan = &self.manifest.plan;
        let row = |(index, (moves, tally)): (usize, (&str, OpeningTally))| {
            let OpeningTally { games, draws, unfinished, seats, players, .. } = tally;
            let mut cells = vec![Cell::from(index as u64), moves.into()];
            cells.extend([games, seats[0], seats[1], draws, unfinished].map(Cell::from));
            cells.extend(
                players.map(|wins| if plan.players.len() == 2 { wins.into() } else { Cell::Empty }),
            );
            cells
        };
        let rows = self.openings().enumerate().map(row);
        (!plan.openings.is_empty()).then(|| Sheet::new(COLUMNS.split(','), rows))
    }
}
