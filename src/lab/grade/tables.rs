//! Grades as tables and sentences, for the terminal and the report.

use std::fmt;

use itertools::Itertools;

use super::grades::{Grades, PlayerGrades, digits};
use super::totals::Totals;
use crate::lab::mark::{Blunder, Mark, Reply, with_result};
use crate::report::figures::{interval, percent};
use crate::report::tables::{Columns, Table};
use crate::text::{counted, grouped, printable};

/// The moves that a row of the terminal's table by ply spans.
const PLIES_TO_A_ROW: usize = 6;
const LOSING_MOVES_SHOWN: usize = 5;

impl Grades {
    pub(super) fn headline(&self, player: &PlayerGrades) -> String {
        let (label, count) = (&player.label, player.positions());
        let what = match (&self.run, self.seed) {
            (Some(run), _) => format!("{} in {}", counted(count, "move"), run.display()),
            (None, Some(seed)) => format!("{}, seed {seed}", counted(count, "position")),
            (None, None) => counted(count, "position"),
        };
        format!("{label} against perfect play: {what}")
    }

    /// What the paired test of two players shows.
    pub(crate) fn verdict(&self) -> Option<String> {
        let (test, [first, second]) =
            (self.paired_test()?, [0, 1].map(|it| &self.players[it].label));
        let conclusion = match self.better() {
            Some(better) => {
                format!("{} blunders less, and that is unlikely to be chance", better.label)
            }
            None if test.is_significant() => {
                "In view of the warnings, that is no verdict".to_owned()
            }
            None => "The difference could be chance".to_owned(),
        };
        let p = match test.p_value() {
            ..0.001 => "p < 0.001".to_owned(),
            p => format!("p = {p:.3}"),
        };
        Some(format!(
            "On the same {}, {first} alone blundered in {} and {second} alone in {}.\n\
             {conclusion} (McNemar's exact test, {p}).",
            counted(test.pairs, "position"),
            grouped(test.only[0]),
            grouped(test.only[1]),
        ))
    }
}

pub(super) fn rates(heading: &str, rows: &[Totals<'_>]) -> Table {
    let mut columns = Columns::of(rows);
    columns.add(heading, |row| row.name.clone()).add("Positions", |row| grouped(row.positions()));
    add_rate(&mut columns, "Optimal", Mark::is_optimal);
    add_rate(&mut columns, "Blunders", Mark::is_blunder);
    columns.add_if_any("Forfeits", |row| row.count(Mark::is_forfeit)).build()
}

/// The blunders in decisive positions, and their kinds.
pub(super) fn decisive(heading: &str, rows: &[Totals<'_>]) -> Table {
    let rows = rows.iter().map(Totals::decisive).collect_vec();
    let mut columns = Columns::of(&rows);
    columns.add(heading, |row| row.name.clone()).add("Decisive", |row| grouped(row.positions()));
    add_rate(&mut columns, "Blunders", Mark::is_blunder);
    let headings = ["Missed wins", "Missed blocks", "Under a threat", "Deeper"];
    for (heading, kind) in headings.into_iter().zip(Blunder::ALL) {
        columns.add_if_any(heading, |row| row.blunders_of(kind));
    }
    columns.add_if_any("Forfeits", |row| row.count(Mark::is_forfeit)).build()
}

fn add_rate(columns: &mut Columns<'_, Totals<'_>>, heading: &str, is_counted: fn(&Mark) -> bool) {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
    columns
        .add(heading, |row| or_dash(row.rate(is_counted).map(|rate| percent(rate.value))))
        .add("95% interval", |row| or_dash(row.rate(is_counted).map(interval)));
}

pub(super) fn moves(heading: &str, marks: &[&Mark]) -> Table {
    let mut columns = Columns::of(marks);
    columns.add(heading, |mark| digits(mark));
    if marks.iter().all(|mark| mark.origin.is_some()) {
        columns.add("Game", |mark| mark.origin.iter().map(|(game, _)| game).join(""));
    }
    columns
        .add("Played", |mark| match &mark.reply {
            Reply::Move(column) => column.number().to_string(),
            Reply::Forfeit(reason, _) => reason.name().to_owned(),
        })
        .add("Score", |mark| mark.achieved.map_or("forfeit".to_owned(), with_result))
        .add("Best", |mark| mark.best.iter().map(|column| column.number()).join(" "))
        .add("Score", |mark| with_result(mark.score))
        .build()
}

/// In how many of its games the player made a losing move.
pub(super) fn losing_games(player: &PlayerGrades) -> String {
    let games = player.marks.iter().map(|mark| mark.origin).unique().count() as u64;
    let (losing, games) = (grouped(player.losing_moves().len() as u64), counted(games, "game"));
    format!("It turned a win or a draw into a loss in {losing} of {games}.")
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut blocks = Vec::new();
        for player in &self.players {
            let phases = player.by_phase();
            blocks.push(self.headline(player) + "\n");
            blocks.extend(
                [rates("Phase", &phases), decisive("Phase", &phases)].map(|it| it.to_string()),
            );
            let (heading, mut shown) = ("Worst positions", player.worst());
            let heading = if self.run.is_some() {
                blocks.push(decisive("Moves", &player.by_ply(PLIES_TO_A_ROW)).to_string());
                blocks.push(losing_games(player) + "\n");
                shown = player.losing_moves().into_iter().take(LOSING_MOVES_SHOWN).collect();
                "First losing moves"
            } else {
                heading
            };
            if let Some(first) = shown.first().map(|mark| digits(mark)) {
                let table = moves(heading, &shown);
                blocks.push(format!("{table}\nTo see why: parlour solve --all-moves {first}\n"));
            }
        }
        blocks.extend(self.verdict().map(|verdict| verdict + "\n"));
        blocks.extend(self.caveats.iter().map(|caveat| format!("Warning: {caveat}\n")));
        f.write_str(&printable(&blocks.join("\n")))
    }
}
