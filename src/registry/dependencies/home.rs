//! The files around a bot that it may load, as far as can be told without running it.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::error::{Error, Result};
use crate::registry::site::{Site, canonical};
use crate::text::grouped;

/// A folder with more files than this is assumed not to belong to a single bot.
const MAX_FILES: usize = 2000;
const MAX_BYTES: u64 = 1 << 30;
/// How far down a folder is searched for the files that a bot's code names.
const NAMED_DEPTH: usize = 3;
const MAX_CODE_BYTES: u64 = 32 << 20;

/// Where a bot lives. Its paths are canonical.
#[derive(Debug)]
pub(in crate::registry) struct Home {
    /// The bot's script or program, if that is known.
    pub(in crate::registry) code: Option<PathBuf>,
    pub(in crate::registry) folder: PathBuf,
    /// The folder in which the bot runs.
    pub(super) workplace: PathBuf,
    /// Whether everything in `folder` is taken to be the bot's.
    pub(in crate::registry) owns_folder: bool,
}

impl Home {
    /// A bot lives where its program does or, if that is an interpreter, where its script does.
    pub(crate) fn of_command(program: &Path, words: &[String], workplace: &Site) -> Result<Home> {
        let program = workplace.absolute(program)?;
        let runs_python =
            program.file_name().is_some_and(|it| it.to_string_lossy().starts_with("python"));
        let folders = std::env::var_os("PATH").unwrap_or_default();
        let is_installed = |folder: &Path| std::env::split_paths(&folders).any(|it| it == folder);
        let subject = match runs_python
            || !words[0].contains('/')
            || program.parent().is_some_and(is_installed)
        {
            true => words[1..]
                .iter()
                .flat_map(|it| workplace.absolute(it.as_ref()))
                .find(|it| it.exists()),
            false => Some(program),
        };
        let mut home = Home::at(subject.as_deref(), workplace)?;
        let is_traced = runs_python || home.code.as_deref().is_some_and(is_python);
        home.owns_folder = !is_traced && workplace.own_folder(&home.folder).is_some();
        Ok(home)
    }

    /// The home of a bot whose file or folder is `subject`, if that is known.
    pub(crate) fn at(subject: Option<&Path>, workplace: &Site) -> Result<Home> {
        let workplace = canonical(&workplace.absolute(Path::new(""))?)?;
        let code = subject.filter(|it| it.is_file());
        let folder = code.and_then(Path::parent).or(subject.filter(|it| it.is_dir()));
        let folder = canonical(folder.unwrap_or(&workplace))?;
        let code = code.and_then(Path::file_name).map(|name| folder.join(name));
        Ok(Home { code, folder, workplace, owns_folder: false })
    }

    /// Every file in the bot's folder, if it has one of its own.
    pub(super) fn own_files(&self) -> Vec<PathBuf> {
        self.owns_folder.then(|| files_of_a_bot(&self.folder).ok()).flatten().unwrap_or_default()
    }

    /// The files near the bot that its code might name. Python's modules are traced instead.
    pub(super) fn nearby_files(&self) -> Vec<PathBuf> {
        let near = |folder| {
            let at_depth = move |depth| files_in(folder, depth).take(MAX_FILES);
            // List top-level files first, so that subfolders cannot use up the limit before them.
            at_depth(1).chain(at_depth(NAMED_DEPTH))
        };
        let files = [&self.folder, &self.workplace].into_iter().dedup().flat_map(|it| near(it));
        files.filter(|file| file.extension().is_some() && !is_python(file)).unique().collect()
    }

    /// Those of `files` whose names appear in the file `code`: in Python, at the end of a string.
    /// Outside the bot's own folder their folders must appear too, since they may be another bot's.
    pub(super) fn named_in<'a>(&self, code: &Path, files: &'a [PathBuf]) -> Vec<&'a PathBuf> {
        let bytes = (length(code) <= MAX_CODE_BYTES).then(|| fs::read(code).ok()).flatten();
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        let is_in_a_string = |at: usize, name: &str| {
            text[..at].ends_with(['"', '\'', '/'])
                && text[at + name.len()..].starts_with(['"', '\''])
        };
        let is_named = |file: &&PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            text.match_indices(&*name)
                .any(|(at, name)| !is_python(code) || is_in_a_string(at, name))
        };
        let is_led_to = |file: &&PathBuf| {
            let folders = file.parent().and_then(|it| it.strip_prefix(&self.workplace).ok());
            self.folder != self.workplace && file.starts_with(&self.folder)
                || folders.into_iter().flatten().all(|name| text.contains(&*name.to_string_lossy()))
        };
        files.iter().filter(is_named).filter(is_led_to).collect()
    }
}

/// The files in a bot's own `folder`, unless they are too many for it to be that.
pub(in crate::registry) fn files_of_a_bot(folder: &Path) -> Result<Vec<PathBuf>> {
    let files = files_in(folder, usize::MAX).take(MAX_FILES + 1).collect_vec();
    if files.len() <= MAX_FILES && files.iter().map(|file| length(file)).sum::<u64>() <= MAX_BYTES {
        return Ok(files);
    }
    let (count, size) = (grouped(MAX_FILES as u64), MAX_BYTES >> 30);
    Err(Error::failed(format!("its folder holds more than {count} files or {size} GiB")))
}

pub(super) fn is_python(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "py")
}

/// Leaves out logs, and empty files, which may be the targets of a shell's output redirection.
fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_set_apart(entry.path()));
    let paths = entries.flatten().map(DirEntry::into_path);
    paths.filter(|it| it.is_file() && length(it) > 0 && it.extension().is_none_or(|it| it != "log"))
}

/// Whether `path` is hidden, or is a folder of caches, installed packages or a run's results.
pub(in crate::registry) fn is_set_apart(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let holds = |marker: &&str| path.join(marker).exists();
    name.starts_with('.')
        || path.is_dir()
            && (["__pycache__", "node_modules"].contains(&&*name)
                || ["run.json", ".lock", "pyvenv.cfg", "CACHEDIR.TAG"].iter().any(holds))
}

fn length(file: &Path) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
