use std::path::PathBuf;

use super::console::Console;
use crate::error::Result;
use crate::lab::Observer;
use crate::store::{Summary, audit, files};
use crate::text::printable;

/// Write a run's results as one HTML page with charts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour report results/first")]
pub(super) struct Args {
    /// The run folder, which gets report.html
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self, console: &Console) -> Result<()> {
        let summary = Summary::open(&self.folder)?;
        let path = self.folder.join("report.html");
        files::replace(&path, summary.to_html().as_bytes())?;
        for fault in audit(&self.folder, &summary, &crate::Cancel::default()) {
            console.alert(&format!("{fault}. The report needs only run.json, and is whole"));
        }
        console.print(printable(&format!("{}\n", path.display())))
    }
}
