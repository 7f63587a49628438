use std::path::PathBuf;

use super::console::Console;
use crate::error::Result;
use crate::lab::grade::Grades;
use crate::lab::{Context, Observer};
use crate::registry::Registry;
use crate::store::{Summary, audit, files};
use crate::text::printable;

/// Write the results of a run or a grading as one HTML page with charts
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour report results/first")]
pub(super) struct Args {
    /// The folder, which gets report.html
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let path = self.folder.join("report.html");
        if Grades::are_in(&self.folder) {
            let grades = Grades::open(&self.folder, &Context::new(registry).observer(console))?;
            console.end_progress();
            files::replace(&path, grades.to_html().as_bytes())?;
        } else {
            let summary = Summary::open(&self.folder)?;
            files::replace(&path, summary.to_html().as_bytes())?;
            if self.folder.join("positions.csv").exists() {
                console
                    .note("this is the run's report; a grading is drawn from a folder of its own");
            }
            for fault in audit(&self.folder, &summary, &crate::Cancel::default()) {
                console.alert(&format!("{fault}. The report needs only run.json, and is whole"));
            }
        }
        console.print(printable(&format!("{}\n", path.display())))
    }
}
