use std::path::PathBuf;

use super::console::Console;
use super::flags::Threads;
use crate::error::Result;
use crate::lab::Report;
use crate::registry::Registry;
use crate::text::printable;

/// Write the results of a run or a grading as an HTML page with charts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour report results/first
  parlour report results/class --pages --anonymous --title 'Games and AI, week 6'")]
pub(super) struct Args {
    /// The folder, which gets report.html
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Also write a page for each entrant's author, in DIR/players
    #[arg(long)]
    pages: bool,

    /// The heading of the pages
    #[arg(long, value_name = "T")]
    title: Option<String>,

    /// Number the entrants by rank, and name each only on its own page
    #[arg(long)]
    anonymous: bool,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let Args { folder, pages, title, anonymous, threads } = self;
        let report = Report { folder, title, is_anonymous: anonymous, has_pages: pages };
        let written = report.write(&threads.context(registry, console))?;
        console.end_progress();
        let lines: String = written.iter().map(|path| format!("{}\n", path.display())).collect();
        console.print(printable(&lines))
    }
}
