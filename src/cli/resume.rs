use std::path::PathBuf;

use super::console::Console;
use super::flags::{self, Output, Threads};
use super::runs;
use crate::error::Result;
use crate::lab::Run;
use crate::registry::Registry;

/// Finish an interrupted run, or extend a finished one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour resume results/first
  parlour resume results/first --games 5M")]
pub(super) struct Args {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Raise the run's --games or --max-games to this
    #[arg(long, alias = "max-games", value_name = "N", value_parser = flags::count)]
    games: Option<u64>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let context = self.threads.context(registry, console);
        runs::play(
            Run::resume(&self.folder, self.games, &context)?,
            &context,
            &self.output,
            console,
        )
    }
}
