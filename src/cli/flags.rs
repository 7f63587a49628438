//! The flags that several commands share.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::console::Console;
use super::positions::ListFlags;
pub(super) use super::signals::interrupt;
use crate::error::Result;
use crate::lab::{Context, IfTaken, Observer, RunBuilder};
use crate::registry::Registry;
use crate::runner::{Executor, Seats, Shard};
use crate::spec::quantity;
use crate::store::{Record, RunPlan, Sheet};
use crate::text::grouped;

/// Reads a count of games or positions.
pub(super) fn count(text: &str) -> Result<u64, String> {
    count_up_to(RunPlan::MAX_GAMES, text)
}

pub(super) fn count_up_to(most: u64, text: &str) -> Result<u64, String> {
    let count = quantity::parse_integer(text).and_then(|count| u64::try_from(count).ok());
    count.filter(|count| (1..=most).contains(count)).ok_or_else(|| {
        format!("give a whole number from 1 to {}, such as 500, 10k or 1e6", grouped(most))
    })
}

#[derive(clap::Args)]
pub(super) struct Threads {
    /// Threads to work on; results do not depend on it [default: every core]
    #[arg(long, value_name = "T")]
    threads: Option<usize>,
}

impl Threads {
    /// Starts the threads. From here on Ctrl-C sets their flag, and no longer ends the process.
    pub(super) fn executor(&self) -> Result<Executor> {
        Executor::new(self.threads, interrupt())
    }

    /// The same, for an experiment.
    pub(super) fn context<'a>(&self, registry: &'a Registry, console: &'a Console) -> Context<'a> {
        let context = Context::new(registry).cancel(&interrupt()).observer(console);
        context.with_each(self.threads, Context::threads)
    }

    pub(super) fn is_given(&self) -> bool {
        self.threads.is_some()
    }
}

#[derive(clap::Args)]
pub(super) struct ShardFlag {
    /// Play only part I of N of the deals, for 'parlour merge' to join; needs --seed
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl ShardFlag {
    pub(super) fn apply<B: RunBuilder>(&self, builder: B) -> B {
        builder.with(|request| request.shard = self.shard)
    }
}

#[derive(clap::Args)]
pub(super) struct BotFlags {
    /// Time limit for each move of an outside program, such as 500ms or 2s [default: 10s]
    #[arg(long, value_name = "T", value_parser = quantity::parse_duration)]
    pub(super) move_time: Option<Duration>,

    /// Give each game of an outside program a new process, in a sandbox (needs bubblewrap)
    #[arg(long)]
    pub(super) sealed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Csv,
    Json,
}

#[derive(clap::Args)]
pub(super) struct Output {
    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    pub(super) format: Format,

    /// With --format csv, leave out the header, so that a sweep can append to one file
    #[arg(long)]
    pub(super) no_header: bool,
}

impl Output {
    /// Prints a `result`. Its text and its JSON hold its `warnings`, but CSV has no place for them.
    pub(super) fn print(
        &self,
        result: &(impl Display + Serialize),
        sheet: impl FnOnce() -> Sheet,
        warnings: &[String],
        console: &Console,
    ) -> Result<()> {
        console.end_progress();
        match self.format {
            Format::Table => console.print(result.to_string()),
            Format::Json => console.print_json(&serde_json::json!(result)),
            Format::Csv => {
                console.print(sheet().to_csv(!self.no_header))?;
                warnings.iter().for_each(|warning| console.alert(warning));
                Ok(())
            }
        }
    }
}

/// The flags of every command that starts a run.
#[derive(clap::Args)]
#[command(group = ListFlags::only_with("openings"))]
pub(super) struct RunFlags {
    /// Seed for the deals and the players' random choices [default: chosen and printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// Write a run folder of CSV files
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Replace the files of an earlier run in that folder
    #[arg(long, requires = "out")]
    force: bool,

    /// If that folder holds this same run, go on with it
    #[arg(long, requires = "out", conflicts_with = "force")]
    resume: bool,

    /// What to keep of each game [default: games; moves if a player is a bot or uses a clock]
    #[arg(long, value_enum, ignore_case = true)]
    record: Option<Record>,

    /// Whether the players take turns to move first, or stay in the order given
    #[arg(long, value_enum, default_value = "rotate", ignore_case = true)]
    seats: Seats,

    /// Start the deals from the positions in this file, in turn
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    #[command(flatten)]
    list: ListFlags,

    /// In Rack-O, also give scores with the luck of the cards taken out; compare then tests those
    #[arg(long)]
    adjust_luck: bool,

    /// In Rack-O, also write rounds.csv, with each seat's racks and turns in each round
    #[arg(long)]
    rounds: bool,

    #[command(flatten)]
    pub(super) bots: BotFlags,

    #[command(flatten)]
    pub(super) threads: Threads,

    #[command(flatten)]
    pub(super) output: Output,
}

impl RunFlags {
    pub(super) fn apply<B: RunBuilder>(&self, builder: B) -> B {
        let if_taken = match (self.force, self.resume) {
            (true, _) => IfTaken::Replace,
            (_, true) => IfTaken::Resume,
            _ => IfTaken::Refuse,
        };
        builder
            .seats(self.seats)
            .if_taken(if_taken)
            .adjust_luck(self.adjust_luck)
            .rounds(self.rounds)
            .with_each(self.seed, B::seed)
            .with_each(self.bots.move_time, B::move_time)
            .with_each(self.out.as_ref(), B::out)
            .with_each(self.record, B::record)
            .with_each(self.openings.as_ref().map(|path| self.list.file(path)), B::openings)
    }
}

/// Passes a flag that may be missing, or repeated, on to a builder.
pub(super) trait WithEach: Sized {
    fn with_each<T>(self, values: impl IntoIterator<Item = T>, set: fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, set)
    }
}

impl<B> WithEach for B {}
