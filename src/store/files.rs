//! Whole files, written so that neither a reader nor a power cut leaves half of one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Error, Result};
use crate::system;

/// Writes `bytes` beside `path`, and moves them into its place once they are on the disk.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_from(path, bytes)
}

pub(super) fn replace_from(path: &Path, mut source: impl Read) -> Result<()> {
    replace_with(path, |file| {
        io::copy(&mut source, file).map(drop).map_err(|cause| Error::file("write", path, &cause))
    })
}

/// The same for what `write` writes.
pub(crate) fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let draft = File::create(draft_of(path)).map_err(|cause| Error::file("write", path, &cause));
    draft.and_then(|mut file| write(&mut file)).and_then(|()| publish_draft(path)).inspect_err(
        |_| {
            // The draft is of no use, and on a full disk it is in the way.
            let _ = fs::remove_file(draft_of(path));
        },
    )
}

/// Syncs the draft of `path`, renames it, and syncs the new name, in that order.
pub(super) fn publish_draft(path: &Path) -> Result<()> {
    let draft = draft_of(path);
    let publish = || {
        let file = File::options().write(true).open(&draft)?;
        // Not every file system has permissions to keep.
        let _ = fs::metadata(path).and_then(|old| file.set_permissions(old.permissions()));
        file.sync_all()?;
        drop(file);
        fs::rename(&draft, path)?;
        system::sync_folder(&path.with_file_name("."))
    };
    publish().map_err(|cause| Error::file("write", path, &cause))
}

/// Where [`replace`] writes first. The name is fixed, so that kills leave at most one behind.
pub(super) fn draft_of(path: &Path) -> std::path::PathBuf {
    path.with_added_extension("draft")
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::file("remove", path, &cause))
        }
        _ => Ok(()),
    }
}

/// Checks, ahead of long work, that `path` can be written and that nothing is lost unasked.
pub(crate) fn check_writable(path: &Path, force: bool) -> Result<()> {
    if path.is_dir() {
        return Err(Error::failed(format!("{} is a folder; name a file", path.display())));
    }
    if path.exists() && !force {
        let error = Error::failed(format!("{} exists", path.display()));
        return Err(error.suggest("choose another name, or add --force to replace it"));
    }
    let draft = draft_of(path);
    let probe = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create(&draft).and_then(|_| fs::remove_file(&draft))
    };
    probe().map_err(|cause| Error::file("write", path, &cause))
}

/// Renames a damaged file or folder to `NAME.damaged`, or `NAME.damaged-2` and so on where that is
/// taken, and gives the new name.
pub(crate) fn set_aside(path: &Path) -> Result<std::path::PathBuf> {
    let (mut name, mut number) = (path.with_added_extension("damaged"), 1);
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = path.with_added_extension(format!("damaged-{number}"));
    }
    fs::rename(path, &name).map_err(|cause| Error::file("set aside", path, &cause))?;
    Ok(name)
}
