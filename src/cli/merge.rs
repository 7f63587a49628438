use std::path::PathBuf;

use super::console::Console;
use super::flags::Output;
use super::{runs, signals};
use crate::error::Result;
use crate::lab::{Context, Observer, write_rounds};
use crate::registry::Registry;
use crate::store::{self, RunFolder, Summary};

/// Join the folders of a run that was played with --shard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour merge results/part-1 results/part-2 --out results/whole")]
pub(super) struct Args {
    /// The folder of each shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,

    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Replace the files of an earlier run in that folder
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let progress = |done, total| console.progress(done, total, "");
        let context = Context::new(registry).cancel(&signals::interrupt()).observer(console);
        let whole = store::merge(&self.shards, &self.out, self.force, &context.cancel, progress)?;
        write_rounds(&self.out, &whole.plan, &context).map_err(|error| {
            error.advise(format!("To go on: {}", RunFolder::resume_command(&self.out)))
        })?;
        console.end_progress();
        runs::print(&Summary::new(&whole), &self.output, console)
    }
}
