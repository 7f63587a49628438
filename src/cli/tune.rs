use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::console::Console;
use super::flags::{self, BotFlags, Format, Output, Threads, WithEach};
use crate::error::{Error, Result};
use crate::lab::{Observer, Trial, Tuned, Tuning};
use crate::registry::Registry;
use crate::report::tables::Columns;
use crate::spec::is_file;
use crate::store::files;
use crate::text::printable;

/// Search a player's numeric parameters, and write the best as a strategy file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour tune connect4 heuristic --against tactical --out tuned.toml
  parlour tune racko heuristic --against slots --against heuristic --games 2M --out mine.toml")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value
    game: String,

    /// The player, with the parameters to start from
    player: String,

    /// An opponent to do well against; repeat it for several
    #[arg(long, value_name = "PLAYER", required = true)]
    against: Vec<String>,

    /// The strategy file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace that file if it exists
    #[arg(long)]
    force: bool,

    /// Games in all, a fifth of which measure the gain
    #[arg(long, value_name = "N", value_parser = flags::count, default_value_t = Tuning::DEFAULT_GAMES)]
    games: u64,

    /// Tune only these parameters
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,

    /// Players at a table; one opponent takes all the other seats
    #[arg(long, value_name = "N", default_value_t = 2)]
    table: usize,

    /// Seed for the search and the deals [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    bots: BotFlags,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let Args { game, player, against, out, games, only, table, .. } = self;
        if !is_file(&out.to_string_lossy()) {
            return Err(Error::usage("the name of a strategy file ends in .toml; change --out"));
        }
        files::check_writable(&out, self.force)?;
        let tuning = Tuning::new(game, player, against)
            .games(games)
            .only(only)
            .table(table)
            .with_each(self.seed, Tuning::seed)
            .with_each(self.bots.move_time, Tuning::move_time);
        let tuned =
            tuning.run_in(&self.threads.context(registry, console).sealed(self.bots.sealed))?;
        console.end_progress();
        tuned.warnings().iter().for_each(|warning| console.alert(warning));

        files::replace(&out, tuned.strategy_file()?.as_bytes())?;
        let Some(trial) = tuned.trial() else {
            let out = out.display();
            return Err(Error::interrupted(format!(
                "interrupted; {out} has the parameters so far, not measured"
            )));
        };
        match self.output.format {
            Format::Table => console.print(describe(&tuned, trial, &out)),
            Format::Csv => console.print(tuned.sheet(trial).to_csv(!self.output.no_header)),
            Format::Json => {
                let mut json = tuned.sheet(trial).to_json()[0].take();
                (json["params"], json["warnings"]) =
                    (json!(tuned.params()), json!(tuned.warnings()));
                console.print_json(&json)
            }
        }
    }
}

fn describe(tuned: &Tuned, trial: &Trial, out: &Path) -> String {
    let rows = tuned.found.iter().collect_vec();
    let table = Columns::of(&rows)
        .add("Parameter", |(name, _)| name.to_string())
        .add("Before", |(name, _)| tuned.original[*name].to_string())
        .add("Found", |(_, value)| value.to_string())
        .build();
    printable(&format!("{table}\n{}\nWrote {}.\n", trial.conclusion(), out.display()))
}
