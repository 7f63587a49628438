use std::path::PathBuf;

use super::console::Console;
use super::flags::Output;
use super::{runs, signals};
use crate::error::Result;
use crate::lab::Observer;
use crate::store::{self, Summary};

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
    pub(super) fn run(self, console: &Console) -> Result<()> {
        let progress = |done, total| console.progress(done, total, "");
        let whole =
            store::merge(&self.shards, &self.out, self.force, &signals::interrupt(), progress)?;
        console.end_progress();
        runs::print(&Summary::new(&whole), &self.output, console)
    }
}
