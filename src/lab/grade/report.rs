//! A player's marks added up: as text, as JSON and as CSV.

use std::cmp::Reverse;
use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::mark::Mark;
use super::reply::Reply;
use super::sample::Phase;
use crate::games::connect4::{Score, notation, positions};
use crate::report::figures::{interval, percent};
use crate::report::tables::{Columns, Table};
use crate::stats::Rate;
use crate::store::{Cell, Sheet};
use crate::text::{counted, grouped, printable};

const WORST_SHOWN: usize = 5;

/// How a player did in a [`Grading`](crate::Grading). It displays as the table that `parlour grade`
/// prints, and serialises as its JSON.
#[derive(Clone, Debug)]
pub struct Grades {
    pub(super) label: String,
    pub(super) spec: String,
    pub(super) seed: u64,
    /// In the order of the positions.
    pub(super) marks: Vec<Mark>,
    /// What was known before the first position to make the grades unfair, each as a sentence.
    pub(crate) caveats: Vec<String>,
}

/// The counts for one phase, or for all.
struct Totals {
    phase: &'static str,
    positions: u64,
    optimal: u64,
    blunders: u64,
    forfeits: u64,
}

impl Totals {
    fn rate(&self, count: u64) -> Rate {
        Rate::of(count, self.positions)
    }
}

impl Grades {
    /// The seed, whether it was given or chosen.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The number of positions that were graded.
    pub fn positions(&self) -> u64 {
        self.marks.len() as u64
    }

    /// The share of moves that win as quickly, or hold out as long, as any.
    pub fn optimal_rate(&self) -> Rate {
        self.share(Mark::is_optimal)
    }

    /// The share of moves that turn a win into a draw or a loss, or a draw into a loss.
    pub fn blunder_rate(&self) -> Rate {
        self.share(Mark::is_blunder)
    }

    /// Whatever qualifies these figures, as sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.caveats.iter().cloned().chain(self.forfeit_warning()).collect()
    }

    fn share(&self, is_counted: fn(&Mark) -> bool) -> Rate {
        Rate::of(self.marks.iter().filter(|mark| is_counted(mark)).count() as u64, self.positions())
    }

    /// A row for all the positions, then one for each phase that has any.
    pub(crate) fn summary(&self) -> Sheet {
        let columns = "player,phase,positions,optimal,blunders,forfeits,\
                       optimal_rate,optimal_rate_low,optimal_rate_high,\
                       blunder_rate,blunder_rate_low,blunder_rate_high,player_spec,seed";
        let row = |totals: &Totals| {
            let &Totals { phase, positions, optimal, blunders, forfeits } = totals;
            let mut row = vec![self.label.as_str().into(), phase.into()];
            row.extend([positions, optimal, blunders, forfeits].map(Cell::from));
            for Rate { value, low, high } in [optimal, blunders].map(|count| totals.rate(count)) {
                row.extend([value, low, high].map(Cell::rate));
            }
            row.extend([self.spec.as_str().into(), self.seed.into()]);
            row
        };
        Sheet::new(columns.split(','), self.totals().iter().map(row))
    }

    /// A row for each position.
    pub(super) fn positions_sheet(&self) -> Sheet {
        sheet_of(&self.marks)
    }

    /// The row for all the positions, with the other `phases` and the `worst` cases inside it.
    pub(crate) fn to_json(&self) -> Value {
        let Value::Array(mut rows) = self.summary().to_json() else { return Value::Null };
        let mut overall = rows.remove(0);
        overall["phases"] = rows.into();
        overall["worst"] = sheet_of(self.worst()).to_json();
        overall["warnings"] = self.warnings().into();
        overall
    }

    /// What went wrong the first time that the player forfeited.
    pub(crate) fn forfeit_warning(&self) -> Option<String> {
        self.marks.iter().find_map(|mark| match &mark.reply {
            Reply::Forfeit(_, detail) => Some(format!(
                "a forfeit counts as a losing move; the first was on {}: {detail}",
                digits(mark)
            )),
            Reply::Move(_) => None,
        })
    }

    fn totals(&self) -> Vec<Totals> {
        let totals = |phase: Option<Phase>| {
            let is_in = |mark: &&Mark| phase.is_none_or(|it| it == Phase::of(&mark.position));
            let marks = self.marks.iter().filter(is_in);
            let count = |is: fn(&Mark) -> bool| marks.clone().filter(|it| is(it)).count() as u64;
            Totals {
                phase: phase.map_or("all", Phase::name),
                positions: count(|_| true),
                optimal: count(Mark::is_optimal),
                blunders: count(Mark::is_blunder),
                forfeits: count(Mark::is_forfeit),
            }
        };
        let phases = Phase::ALL.into_iter().map(Some).map(totals).filter(|it| it.positions > 0);
        [totals(None)].into_iter().chain(phases).collect()
    }

    fn worst(&self) -> Vec<&Mark> {
        let flawed = self.marks.iter().filter(|mark| !mark.is_optimal());
        let by_loss = flawed.sorted_by_key(|mark| Reverse(mark.loss()));
        by_loss.unique_by(|mark| *mark.position.board()).take(WORST_SHOWN).collect()
    }

    fn rates_table(&self) -> Table {
        Columns::of(&self.totals())
            .add("Phase", |row| row.phase.to_owned())
            .add("Positions", |row| grouped(row.positions))
            .add("Optimal", |row| percent(row.rate(row.optimal).value))
            .add("95% interval", |row| interval(row.rate(row.optimal)))
            .add("Blunders", |row| percent(row.rate(row.blunders).value))
            .add("95% interval", |row| interval(row.rate(row.blunders)))
            .add_if_any("Forfeits", |row| row.forfeits)
            .build()
    }
}

impl Serialize for Grades {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}

impl fmt::Display for Grades {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let positions = counted(self.positions(), "position");
        writeln!(f, "{} against perfect play: {positions}, seed {}", self.label, self.seed)?;
        write!(f, "\n{}", self.rates_table())?;
        for caveat in &self.caveats {
            writeln!(f, "\nWarning: {}", printable(caveat))?;
        }
        let worst = self.worst();
        if worst.is_empty() {
            return Ok(());
        }
        let table = Columns::of(&worst)
            .add("Worst positions", |mark| digits(mark))
            .add("Played", |mark| match &mark.reply {
                Reply::Move(column) => column.number().to_string(),
                Reply::Forfeit(reason, _) => reason.name().to_owned(),
            })
            .add("Score", |mark| mark.achieved.map_or("forfeit".to_owned(), with_result))
            .add("Best", |mark| mark.best.iter().map(|column| column.number()).join(" "))
            .add("Score", |mark| with_result(mark.score))
            .build();
        writeln!(f, "\n{table}\nTo see why: parlour solve --all-moves {}", digits(worst[0]))
    }
}

fn sheet_of<'a>(marks: impl IntoIterator<Item = &'a Mark>) -> Sheet {
    let columns =
        "moves,score,plies,phase,move,move_score,best_moves,optimal,blunder,forfeit_reason";
    let score = |score: Score| Cell::Integer(score.value().into());
    let row = |mark: &Mark| {
        let (played, forfeit) = match &mark.reply {
            Reply::Move(column) => (Cell::Text(column.to_string()), Cell::Empty),
            Reply::Forfeit(reason, _) => (Cell::Empty, reason.name().into()),
        };
        vec![
            Cell::Text(positions::spelt(notation::letters(mark.position.moves()))),
            score(mark.score),
            (mark.position.moves().len() as u64).into(),
            Phase::of(&mark.position).name().into(),
            played,
            mark.achieved.map_or(Cell::Empty, score),
            Cell::Text(notation::letters(&mark.best)),
            u64::from(mark.is_optimal()).into(),
            u64::from(mark.is_blunder()).into(),
            forfeit,
        ]
    };
    Sheet::new(columns.split(','), marks.into_iter().map(row))
}

fn digits(mark: &Mark) -> String {
    positions::spelt(notation::digits(mark.position.moves()))
}

fn with_result(score: Score) -> String {
    match score.value() {
        1.. => format!("win {score}"),
        0 => "draw 0".to_owned(),
        _ => format!("loss {score}"),
    }
}
