//! Finding and fingerprinting the files that a player names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::entrant::LoadContext;
use crate::error::{Error, Result};

/// Where a player is being named: on the command line, or in a strategy file.
///
/// A run records each path as it would be typed in the context's folder, so that the record is the
/// same when the run is resumed from elsewhere, or shared between machines.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub(super) context: &'a LoadContext,
    pub(super) label: &'a str,
    /// Where relative paths start, from the context's folder.
    pub(super) named_folder: PathBuf,
}

impl<'a> Site<'a> {
    pub(super) fn new(context: &'a LoadContext, label: &'a str) -> Site<'a> {
        Site { context, label, named_folder: PathBuf::new() }
    }

    pub(super) fn inside(&self, folder: &Path) -> Site<'a> {
        Site { named_folder: self.named_folder.join(folder), ..*self }
    }

    /// Where relative paths start, for this process.
    pub(super) fn folder(&self) -> PathBuf {
        self.context.folder.join(&self.named_folder)
    }

    /// `path` as a run records it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let path: PathBuf = self.named_folder.join(path).components().collect();
        path.to_string_lossy().into_owned()
    }

    /// `path` for a process in any folder. Links stay, as a virtual environment's Python is one.
    pub(super) fn absolute(&self, path: &Path) -> Result<PathBuf> {
        let path = Path::new(".").join(self.folder()).join(path);
        std::path::absolute(&path).map_err(|cause| Error::file("find", &path, &cause))
    }

    /// Finds `path`, which must not be a device or a pipe, as reading one might never end.
    pub(super) fn regular_file(&self, path: &Path) -> Result<PathBuf> {
        let path = self.folder().join(path);
        if fs::metadata(&path).map_err(|cause| Error::file("read", &path, &cause))?.is_file() {
            return Ok(path);
        }
        Err(Error::failed(format!("{} is not a file; check the path", path.display())))
    }

    pub(super) fn check_folder(&self, path: &Path) -> Result<()> {
        if self.absolute(path)?.is_dir() {
            return Ok(());
        }
        Err(Error::failed(format!("{} is not a folder; check the path", self.name_of(path))))
    }

    /// The name and the SHA-256 of the file at `path`.
    pub(super) fn fingerprint(&self, path: &Path) -> Result<(String, String)> {
        let file = self.regular_file(path)?;
        let hash = sha256(&file).map_err(|cause| Error::file("read", &file, &cause))?;
        Ok((self.name_of(path), hash))
    }
}

pub(super) fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (File::open(path)?, Sha256::new());
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
