//! Whole files, written so that a reader never sees half of one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Writes `bytes` beside `path`, and then moves them into its place.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = draft_of(path);
    let written = fs::File::create(&draft).and_then(|mut file| {
        // Not every file system has permissions to keep.
        let _ = fs::metadata(path).and_then(|old| file.set_permissions(old.permissions()));
        file.write_all(bytes)
    });
    written.and_then(|()| fs::rename(&draft, path)).map_err(|cause| {
        // The draft is of no use, and on a full disk it is in the way.
        let _ = fs::remove_file(&draft);
        Error::file("write", path, &cause)
    })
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
        let path = path.display();
        return Err(Error::failed(format!(
            "{path} exists; choose another name, or add --force to replace it"
        )));
    }
    let draft = draft_of(path);
    let probe = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::File::create(&draft).and_then(|_| fs::remove_file(&draft))
    };
    probe().map_err(|cause| Error::file("write", path, &cause))
}
