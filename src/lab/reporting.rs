//! Writes the pages of a run or a grading into its folder.

use std::path::PathBuf;

use super::context::Context;
use super::feedback::Feedback;
use super::grade::Grades;
use super::replay::Archive;
use crate::error::{Error, Result};
use crate::report::html::{self, Page};
use crate::report::names::Names;
use crate::store::{RunStatus, Summary, audit, files, pages};
use crate::text::counted;

/// What `parlour report` does.
pub(crate) struct Report {
    pub(crate) folder: PathBuf,
    pub(crate) title: Option<String>,
    pub(crate) is_anonymous: bool,
    /// Whether each entrant gets a page too.
    pub(crate) has_pages: bool,
}

impl Report {
    /// Gives the files that it wrote.
    pub(crate) fn write(&self, context: &Context<'_>) -> Result<Vec<PathBuf>> {
        let (folder, observer) = (&self.folder, context.observer);
        if Grades::are_in(folder) {
            if self.is_anonymous || self.has_pages {
                let reason = format!("{} holds a grading, which has no entrants", folder.display());
                return Err(Error::usage(reason).suggest("leave out --pages and --anonymous"));
            }
            return Ok(vec![self.write_report(Grades::open(folder, context)?.page())?]);
        }
        let summary = Summary::open(folder)?;
        if summary.manifest.status != RunStatus::Finished {
            let games = counted(summary.games(), "game");
            observer.alert(&format!("this run is unfinished, with {games} so far"));
        }
        let names = Names::new(&summary, self.is_anonymous);
        let page = match self.is_anonymous {
            true => html::anonymous_page(&names.hide_in(&summary)),
            false => html::page(&summary),
        };
        let mut written = vec![self.write_report(page)?];
        if folder.join("positions.csv").exists() {
            observer.note("this is the run's report; a grading is drawn from a folder of its own");
        }
        for fault in audit(folder, &summary, &context.cancel) {
            observer.alert(&format!("{fault}. The report needs only run.json, and is whole"));
        }
        if self.has_pages {
            written.extend(self.write_pages(&summary, &names, context)?);
        }
        Ok(written)
    }

    fn write_report(&self, page: Page) -> Result<PathBuf> {
        let (path, title) = (self.folder.join("report.html"), self.title.clone());
        let page = Page { title: title.unwrap_or(page.title), ..page };
        files::replace(&path, page.to_html().as_bytes()).map(|()| path)
    }

    fn write_pages(
        &self,
        summary: &Summary,
        names: &Names,
        context: &Context<'_>,
    ) -> Result<Vec<PathBuf>> {
        let archive = Archive::open(&self.folder, context.registry)?;
        let feedback = Feedback { archive: &archive, summary, names, title: self.title.as_deref() };
        let (all, folder) = (feedback.pages(context)?, pages::folder_in(&self.folder));
        pages::remove_from(&self.folder)?;
        let write = |(page, name): (Page, String)| {
            let path = folder.join(name);
            files::check_writable(&path, true)?;
            files::replace(&path, page.to_html().as_bytes()).map(|()| path)
        };
        all.into_iter()
            .zip(pages::file_names(summary.manifest.plan.entrants()))
            .map(write)
            .collect()
    }
}
