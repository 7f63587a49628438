//! The tables of a run, as text cells that the terminal and the HTML report both lay out.

use itertools::Itertools;

use super::figures::{duration, elo, elo_interval, interval, percent};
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
    columns.add("Player", |player| player.label.clone());
    add_results(&mut columns, |player| player);
    columns
        .add("Win rate", |player| percent(player.win_rate.value))
        .add("95% interval", |player| interval(player.win_rate));
    if summary.manifest.plan.game.sides == 2 {
        columns
            .add("Elo", |player| elo(player.elo.value))
            .add("95% interval", |player| elo_interval(player.elo));
    }
    if summary.manifest.plan.test().is_some() {
        columns.add("Time a turn", thinking);
    }
    columns.build()
}

/// A tournament's players, best first.
pub(super) fn standings(summary: &Summary) -> Table {
    let ranked = (1..)
        .zip(summary.ranking().into_iter().map(|index| &summary.players()[index]))
        .collect_vec();
    let mut columns = Columns::of(&ranked);
    columns
        .add("Player", |(rank, player)| numbered(*rank, player, ranked.len()))
        .add("Elo", |(_, player)| elo(player.elo.value) + player.bound.map_or("", |_| "*"))
        .add("95% interval", |(_, player)| elo_interval(player.elo))
        .add("Score", |(_, player)| percent(player.score_rate));
    add_results(&mut columns, |(_, player)| player);
    columns.add("Time a turn", |(_, player)| thinking(player)).build()
}

/// Each player's score as it was and with the luck taken out, if the run measures that.
pub(super) fn luck(summary: &Summary) -> Option<Table> {
    let ranked = summary.ranking().into_iter().map(|index| &summary.players()[index]);
    let rows: Vec<_> = ranked.map(|it| Some((it, it.adjusted_score?))).collect::<Option<_>>()?;
    let mut columns = Columns::of(&rows);
    columns
        .add("Player", |(player, _)| player.label.clone())
        .add("Score", |(player, _)| percent(player.score_rate))
        .add("95% interval", |(player, _)| interval(player.score))
        .add("Without luck", |(_, adjusted)| percent(adjusted.value))
        .add("95% interval", |(_, adjusted)| interval(*adjusted));
    Some(columns.build())
}

/// Each player's score against each other, in per cent, in the order of the standings.
pub(super) fn cross(summary: &Summary, places: usize) -> Table {
    let ranked = (1..).zip(summary.ranking()).collect_vec();
    let mut columns = Columns::of(&ranked);
    columns.add("Score in % against", |&(rank, player)| {
        numbered(rank, &summary.players()[player], ranked.len())
    });
    for &(rank, opponent) in &ranked {
        let met = |player| summary.head_to_head(player, opponent);
        if ranked.iter().any(|&(_, player)| met(player).is_some()) {
            columns.add(rank, |&(_, player)| {
                met(player)
                    .map_or("-".to_owned(), |it| format!("{:.places$}", 100.0 * it.score_rate()))
            });
        }
    }
    columns.build()
}

fn numbered(rank: usize, player: &PlayerSummary, players: usize) -> String {
    format!("{rank:>width$}. {}", player.label, width = players.to_string().len())
}

fn add_results<T>(columns: &mut Columns<'_, T>, player: impl Fn(&T) -> &PlayerSummary) {
    columns
        .add("Wins", |item| grouped(player(item).wins))
        .add_if_any("Draws", |item| player(item).draws)
        .add("Losses", |item| grouped(player(item).losses))
        .add_if_any("Unfinished", |item| player(item).unfinished)
        .add_if_any("Forfeits", |item| player(item).forfeits);
}

fn thinking(player: &PlayerSummary) -> String {
    player.seconds_per_turn.map_or("-".to_owned(), duration)
}

/// What a side's first seat is called: partners share a row.
pub(super) fn seat_name(summary: &Summary, seat: Seat) -> String {
    let game = &summary.manifest.plan.game;
    if game.seats > game.sides {
        format!("{seat} and {}", seat.number() + game.sides)
    } else {
        seat.to_string()
    }
}

/// Each side's win rate, and at a single table, each player's when it sat there.
pub(super) fn seats(summary: &Summary) -> Table {
    let sides = summary.manifest.plan.game.sides;
    let mut columns = Columns::of(&summary.seats()[..sides]);
    columns
        .add("Seat", |row| seat_name(summary, row.seat))
        .add("Wins", |row| grouped(row.wins))
        .add("Win rate", |row| percent(row.win_rate.value))
        .add("95% interval", |row| interval(row.win_rate));
    if summary.players().len() == sides {
        for PlayerSummary { label, win_rate_by_seat, .. } in summary.players() {
            let rate = |seat: Seat| win_rate_by_seat[seat.index()].map(percent);
            columns.add(format!("{label} there"), |row| rate(row.seat).unwrap_or("-".to_owned()));
        }
    }
    columns.build()
}

/// Forfeits by reason, for the players that have any.
pub(super) fn forfeits(summary: &Summary) -> Table {
    let players = summary.players().iter().zip(&summary.manifest.tally.players);
    let guilty = players.filter(|(player, _)| player.forfeits > 0).collect_vec();
    let mut columns = Columns::of(&guilty);
    columns.add("Player", |(player, _)| player.label.clone());
    for reason in crate::game::ForfeitReason::ALL {
        columns.add(reason.name(), |(_, tally)| {
            grouped(tally.forfeits.get(&reason).copied().unwrap_or(0))
        });
    }
    columns.build()
}

/// The results of each opening that was played, for as many as `most`.
pub(super) fn openings(summary: &Summary, most: usize) -> Option<Table> {
    let played = summary.openings().filter(|(_, tally)| tally.games > 0).take(most).collect_vec();
    let mut columns = Columns::of(&played);
    columns
        .add("Opening", |(moves, _)| (*moves).to_owned())
        .add("Games", |(_, tally)| grouped(tally.games))
        .add("Seat 1 wins", |(_, tally)| grouped(tally.seats[0]))
        .add("Seat 2 wins", |(_, tally)| grouped(tally.seats[1]))
        .add_if_any("Draws", |(_, tally)| tally.draws);
    if let players @ [_, _] = summary.players() {
        for (index, PlayerSummary { label, .. }) in players.iter().enumerate() {
            columns.add(format!("{label} wins"), |(_, tally)| grouped(tally.players[index]));
        }
    }
    (!played.is_empty()).then(|| columns.build())
}
