//! Which files are a program's own: those that a run records, and those that it sees when sealed.

use std::path::{Path, PathBuf};

use super::dependencies::Home;
use super::program::Found;
use super::site::Site;
use crate::error::Result;
use crate::players::external::Access;

impl Found {
    /// Decides which files belong to the program, and puts it in the sandbox if there is one.
    pub(super) fn settle_in(&mut self, site: &Site) -> Result<()> {
        let sandbox = site.context.sandbox.as_ref();
        if let Some(submission) = &site.submission {
            // Python would write its compiled modules into the submission.
            self.launch.environment.push(("PYTHONDONTWRITEBYTECODE".into(), "1".into()));
            if submission.path.is_dir() {
                self.home = Some(Home::at(Some(&submission.path), &site.inside(&submission.path))?);
            }
        }
        let confined = site.submission.as_ref().filter(|it| it.is_confined);
        if let Some(home) = &mut self.home {
            home.owns_folder = match confined {
                Some(submission) => submission.path.is_dir(),
                // A sealed bot is not traced, so assume that it uses everything in its own folder.
                None => home.owns_folder || sandbox.and(site.own_folder(&home.folder)).is_some(),
            };
        }
        if let Some(sandbox) = sandbox {
            self.launch.seal(sandbox, self.access(site));
        }
        Ok(())
    }

    /// A strategy file may be a stranger's, so nothing that it names is trusted: its program sees
    /// nothing outside its folder, and is never run outside the sandbox to learn where its files are.
    fn access(&self, site: &Site) -> Access {
        let executable = &self.launch.executable;
        let is_the_users_python = site.strategy_folder.is_none()
            && site.submission.is_none()
            && executable.parent().is_some_and(|it| it.ends_with("bin"))
            && executable.file_name().is_some_and(|it| it.to_string_lossy().starts_with("python"));
        // The `PATH` may hold the current folder, which is the bot's.
        let is_installed = self.is_installed
            && executable.file_name().is_some_and(|it| which::which(it).as_ref() == Ok(executable));
        let mut access =
            Access { is_interpreted: is_installed || is_the_users_python, ..site.access() };
        access.writable = site.context.remarks.clone();

        let confined = site.submission.as_ref().filter(|it| it.is_confined);
        let bounds = confined.map(|it| &it.path).or(site.strategy_folder.as_ref());
        let is_within_bounds = |path: &PathBuf| {
            bounds.is_none_or(|bounds| path.canonicalize().is_ok_and(|it| it.starts_with(bounds)))
        };
        let root = Site::new(site.context, site.label);
        let named = || self.files.keys().flat_map(|name| root.absolute(Path::new(name)));
        access.readable.extend(named().filter(is_within_bounds));
        if named().all(|file| is_within_bounds(&file)) {
            access.readable.extend(self.unpacked.iter().map(|it| it.path().to_owned()));
        }
        if let Some(submission) = &site.submission {
            let made = submission.temporary_folders.iter().map(|it| it.path().to_owned());
            access.readable.extend(made.chain([submission.path.clone()]));
            access.code = Some(submission.path.clone());
        }
        if let Some(home) = self.home.as_ref().filter(|_| confined.is_none()) {
            access.code = access.code.or(home.code.clone().filter(is_within_bounds));
            access.folder = site.own_folder(&home.folder).filter(is_within_bounds);
        }
        access
    }
}
