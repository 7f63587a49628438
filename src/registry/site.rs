//! Finding and fingerprinting the files that a player names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::entrant::LoadContext;
use super::submission::Submission;
use crate::error::{Error, Result};
use crate::players::external::Access;

/// Where a player is being named: on the command line, or in a strategy file.
///
/// A run records each path as it would be typed in the context's folder, so that the record is the
/// same when the run is resumed from elsewhere, or shared between machines.
#[derive(Clone)]
pub(super) struct Site<'a> {
    pub(super) context: &'a LoadContext,
    pub(super) label: &'a str,
    /// The base of relative paths, itself relative to the context's folder.
    pub(super) named_folder: PathBuf,
    /// The folder of the strategy file, which may be a stranger's, that the player is named in.
    pub(super) strategy_folder: Option<PathBuf>,
    /// The submission that the player is, or is named in.
    pub(super) submission: Option<Arc<Submission>>,
}

impl<'a> Site<'a> {
    pub(super) fn new(context: &'a LoadContext, label: &'a str) -> Site<'a> {
        Site {
            context,
            label,
            named_folder: PathBuf::new(),
            strategy_folder: None,
            submission: None,
        }
    }

    pub(super) fn inside(&self, folder: &Path) -> Site<'a> {
        Site { named_folder: self.named_folder.join(folder), ..self.clone() }
    }

    pub(super) fn within(&self, submission: Arc<Submission>) -> Site<'a> {
        Site { submission: Some(submission), ..self.clone() }
    }

    /// The canonical `folder`, unless it is or contains the working, temporary or home directory.
    pub(super) fn own_folder(&self, folder: &Path) -> Option<PathBuf> {
        let mut shared = self.shared_folders().flat_map(|it| it.canonicalize());
        (!shared.any(|it| it.starts_with(folder))).then(|| folder.to_owned())
    }

    fn shared_folders(&self) -> impl Iterator<Item = PathBuf> {
        let here = Path::new(".").join(&self.context.folder);
        [here, std::env::temp_dir()].into_iter().chain(std::env::home_dir())
    }

    /// What a sealed bot is given before any files of its own.
    pub(super) fn access(&self) -> Access {
        let run = self.context.logs.iter().filter_map(|logs| Some(logs.parent()?.to_owned()));
        let confined = self.submission.iter().filter(|it| it.is_confined);
        let others = confined.filter_map(|it| Some(it.path.parent()?.to_owned()));
        let private = self.shared_folders().chain(run).chain(others).collect();
        Access { private, ..Access::default() }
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

    /// Makes `path` absolute without resolving symlinks, since a virtualenv's Python is one.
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

pub(super) fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|cause| Error::file("find", path, &cause))
}

pub(super) fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (File::open(path)?, Sha256::new());
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        hash.update(&buffer[..length]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
