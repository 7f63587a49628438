//! The tables of a run, as text cells that the terminal and the HTML report both lay out.

use super::figures::{elo, elo_interval, interval, percent};
use crate::game::Seat;
use crate::store::{PlayerSummary, Summary};
use crate::text::grouped;

/// Cells under headings. The first column names each row, and the rest hold figures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
}

/// Builds a [`Table`] a column at a time, with a row for each item.
pub(crate) struct Columns<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<'a, T> Columns<'a, T> {
    pub(crate) fn of(items: &'a [T]) -> Columns<'a, T> {
        Columns {
            items,
            table: Table { headings: Vec::new(), rows: vec![Vec::new(); items.len()] },
        }
    }

    pub(crate) fn add(&mut self, heading: impl ToString, cell: impl Fn(&T) -> String) -> &mut Self {
        self.table.headings.push(heading.to_string());
        self.table.rows.iter_mut().zip(self.items).for_each(|(row, item)| row.push(cell(item)));
        self
    }

    /// Adds a column of counts, unless they are all 0.
    pub(crate) fn add_if_any(&mut self, heading: &str, count: impl Fn(&T) -> u64) -> &mut Self {
        if self.items.iter().any(|item| count(item) > 0) {
            self.add(heading, |item| grouped(count(item)));
        }
        self
    }

    pub(crate) fn build(&mut self) -> Table {
        std::mem::take(&mut self.table)
    }
}

pub(super) fn players(summary: &Summary) -> Table {
    let mut columns = Columns::of(summary.players());
    columns
        .add("Player", |player| player.label.clone())
        .add("Wins", |player| grouped(player.wins))
        .add_if_any("Draws", |player| player.draws)
        .add("Losses", |player| grouped(player.losses))
        .add_if_any("Unfinished", |player| player.unfinished)
        .add_if_any("Forfeits", |player| player.forfeits)
        .add("Win rate", |player| percent(player.win_rate.value))
        .add("95% interval", |player| interval(player.win_rate));
    if summary.manifest.plan.game.sides == 2 {
        columns
            .add("Elo", |player| elo(player.elo.value))
            .add("95% interval", |player| elo_interval(player.elo));
    }
    columns.build()
}

/// Each side's win rate, and at a single table, each player's when it sat there.
pub(super) fn seats(summary: &Summary) -> Table {
    let game = &summary.manifest.plan.game;
    let name = |seat: Seat| match game.seats > game.sides {
        true => format!("{seat} and {}", seat.number() + game.sides),
        false => seat.to_string(),
    };
    let mut columns = Columns::of(&summary.seats()[..game.sides]);
    columns
        .add("Seat", |row| name(row.seat))
        .add("Wins", |row| grouped(row.wins))
        .add("Win rate", |row| percent(row.win_rate.value))
        .add("95% interval", |row| interval(row.win_rate));
    if summary.players().len() == game.sides {
        for PlayerSummary { label, win_rate_by_seat, .. } in summary.players() {
            let rate = |seat: Seat| win_rate_by_seat[seat.index()].map(percent);
            columns.add(format!("{label} there"), |row| rate(row.seat).unwrap_or("-".to_owned()));
        }
    }
    columns.build()
}
