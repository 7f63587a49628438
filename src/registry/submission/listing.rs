//! A folder in which each file or folder is somebody's submission.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::PREFIX;
use crate::error::{Error, Result};
use crate::registry::dependencies::is_set_apart;
use crate::registry::named::Named;
use crate::text::printable;

/// The entrants in `folder`, in the order of their names. A file is labelled without its extension,
/// unless that would confuse it with another entrant or with one of the labels that are `taken`.
pub(crate) fn submissions_in(folder: &Path, taken: &[Named]) -> Result<Vec<Named>> {
    if folder.is_file() {
        let file = folder.display();
        return Err(Error::failed(format!("{file} is a file; name the folder of submissions")));
    }
    let entries = folder.read_dir().and_then(|entries| entries.map_ok(|it| it.path()).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| Error::file("read", folder, &cause))?;
    paths.retain(|path| !is_stray(path));
    if paths.is_empty() {
        return Err(Error::failed(format!("{} holds no submission", folder.display())));
    }
    paths.sort();

    let short_names = paths.iter().map(|path| short_name(path)).collect_vec();
    let others = taken.iter().map(|player| player.label.to_lowercase());
    let uses = short_names.iter().map(|name| name.to_lowercase()).chain(others).counts();
    let entrant = |(path, short): (&PathBuf, String)| {
        let label = if uses[&short.to_lowercase()] == 1 { short } else { name_of(path) };
        let label = printable(label.trim()).replace('\n', " ");
        Named { label, spec: format!("{PREFIX}:{}", path.display()) }
    };
    Ok(paths.iter().zip(short_names).map(entrant).collect())
}

/// Whether an operating system, an editor or the teacher left it there.
pub(super) fn is_stray(path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    is_set_apart(path)
        || ["__macosx", "thumbs.db", "desktop.ini", "icon\r"].contains(&&*name)
        || ["readme", "readme.md", "readme.txt"].contains(&&*name)
        || name.starts_with("~$")
        || name.ends_with('~')
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn short_name(path: &Path) -> String {
    let name = name_of(path);
    // What follows the last dot of `J. Smith` is no extension.
    let is_extension =
        |end: &str| end.len() <= 5 && end.chars().all(|it| it.is_ascii_alphanumeric());
    match name.rsplit_once('.').filter(|&(_, end)| is_extension(end) && !path.is_dir()) {
        Some((stem, _)) => stem.strip_suffix(".tar").unwrap_or(stem).to_owned(),
        None => name,
    }
}
