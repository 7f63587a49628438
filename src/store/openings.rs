//! The results of each opening of a run's list, as the rows of `openings.csv`.

use super::sheet::{Cell, Sheet};
use super::summary::Summary;
use crate::runner::OpeningTally;

impl Summary {
    /// There is none for a run without a list.
    pub(super) fn openings_sheet(&self) -> Option<Sheet> {
        const COLUMNS: &str = "opening,moves,games,seat_1_wins,seat_2_wins,draws,unfinished,\
                               player_1_wins,player_2_wins";
        let (plan, tally) = (&self.manifest.plan, &self.manifest.tally);
        let row = |(index, moves): (usize, &String)| {
            let OpeningTally { games, draws, unfinished, seats, players } =
                tally.openings.get(&index).cloned().unwrap_or_default();
            // An empty cell would not read back as a position.
            let moves = if moves.is_empty() { "-" } else { moves };
            let mut cells = vec![Cell::from(index as u64), moves.into()];
            cells.extend([games, seats[0], seats[1], draws, unfinished].map(Cell::from));
            cells.extend(
                players.map(|wins| if plan.players.len() == 2 { wins.into() } else { Cell::Empty }),
            );
            cells
        };
        let rows = plan.openings.iter().enumerate().map(row);
        (!plan.openings.is_empty()).then(|| Sheet::new(COLUMNS.split(','), rows))
    }
}
