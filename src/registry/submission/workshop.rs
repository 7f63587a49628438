//! A submission's files, and the tools that are run over them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::players::external::{Access, Launch, tool};
use crate::registry::program::find_executable;
use crate::registry::site::Site;
use crate::text;

const MAX_SOURCE_BYTES: u64 = 32 << 20;

pub(super) struct Workshop<'a> {
    /// A canonical path.
    pub(super) folder: PathBuf,
    /// By their paths from `folder`.
    pub(super) files: Vec<PathBuf>,
    /// What a sealed tool may see.
    pub(super) access: Access,
    pub(super) site: &'a Site<'a>,
}

impl Workshop<'_> {
    pub(super) fn files_of(&self, extensions: &[&str]) -> Vec<&PathBuf> {
        self.files.iter().filter(|file| has_extension(file, extensions)).collect()
    }

    /// A file's text, or nothing if it cannot be read.
    pub(super) fn text(&self, file: &Path) -> String {
        text::read_file(&self.folder.join(file), MAX_SOURCE_BYTES).unwrap_or_default()
    }

    /// How to run a `program` of the user's in `folder`.
    pub(super) fn launch(
        &self,
        program: &str,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        folder: &Path,
    ) -> Result<Launch> {
        let executable = self.site.absolute(&find_executable(program, self.site)?)?;
        // Under a locale without UTF-8, Java cannot open a path with an accent in it.
        Ok(Launch::new(executable, arguments, folder.to_owned()).with_variable("LC_ALL", "C.UTF-8"))
    }

    /// Runs a tool, which may write in `output`. It is sealed if the bot is, since a compiler will
    /// read any file that the code names.
    pub(super) fn run(&self, mut launch: Launch, output: Option<&Path>) -> Result<Vec<Vec<u8>>> {
        if let Some(sandbox) = &self.site.context.sandbox {
            let writable = output.map(Path::to_owned);
            launch.seal(sandbox, Access { writable, is_interpreted: true, ..self.access.clone() });
        }
        tool::run(&launch, &self.site.context.cancel)
    }
}

pub(super) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|it| extensions.iter().any(|end| it.eq_ignore_ascii_case(end)))
}

/// `file` as an argument that no program takes for an option.
pub(super) fn as_argument(file: &Path) -> OsString {
    let is_plain = file.to_string_lossy().starts_with(char::is_alphanumeric);
    if is_plain { file.into() } else { Path::new(".").join(file).into() }
}
