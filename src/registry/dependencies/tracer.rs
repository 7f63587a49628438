//! Hears from a bot's Python processes which files they open.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use tempfile::TempDir;

use crate::error::{Error, Result};

/// A folder with `sitecustomize.py` in it, and the reports that it writes.
#[derive(Debug)]
pub(super) struct Tracer {
    folder: TempDir,
    bytes_read: u64,
}

pub(super) enum Access {
    Read(PathBuf),
    Write(PathBuf),
    /// Opened for reading and writing, as a database is even when the bot only reads it.
    Update(PathBuf),
}

impl Tracer {
    pub(super) fn new() -> Result<Tracer> {
        let folder = TempDir::with_prefix("parlour-trace-").map_err(Error::temporary_file)?;
        fs::write(folder.path().join("sitecustomize.py"), include_str!("sitecustomize.py"))
            .map_err(Error::temporary_file)?;
        Ok(Tracer { folder, bytes_read: 0 })
    }

    /// The variable that makes every Python process report here.
    pub(super) fn environment(&self) -> (String, String) {
        const NAME: &str = "PYTHONPATH";
        let inherited = std::env::var_os(NAME).filter(|it| !it.is_empty());
        let inherited = inherited.iter().flat_map(std::env::split_paths);
        let folders = [self.folder.path().to_owned()].into_iter().chain(inherited);
        let joined = std::env::join_paths(folders).unwrap_or_default();
        (NAME.to_owned(), joined.to_string_lossy().into_owned())
    }

    /// What has been reported since the last call.
    pub(super) fn accesses(&mut self) -> Vec<Access> {
        let mut reports = Vec::new();
        // There is no file until the first report.
        if let Ok(mut file) = File::open(self.folder.path().join("opened")) {
            let _ = file.seek(SeekFrom::Start(self.bytes_read)).and(file.read_to_end(&mut reports));
        }
        reports.truncate(reports.iter().rposition(|&byte| byte == 0).map_or(0, |end| end + 1));
        self.bytes_read += reports.len() as u64;
        let access = |report: &str| match report.split_at_checked(1)? {
            ("r", path) => Some(Access::Read(path.into())),
            ("u", path) => Some(Access::Update(path.into())),
            (_, path) => Some(Access::Write(path.into())),
        };
        String::from_utf8_lossy(&reports).split('\0').filter_map(access).collect()
    }
}
