//! Appends rows to `games.csv`, and keeps their checksums.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::PathBuf;

use super::checksum::Checksums;
use super::games_encoder::header;
use super::plan::RunPlan;
use crate::error::{Error, Result};
use crate::runner::Rows;

pub(crate) struct GamesWriter {
    path: PathBuf,
    file: File,
    rows: u64,
    games_per_deal: u64,
    /// The file's checksums, or the write error that left it without some of the counted rows.
    checksums: Result<Checksums>,
}

impl GamesWriter {
    /// Starts the file with its header.
    pub(super) fn create(path: PathBuf, plan: &RunPlan) -> Result<GamesWriter> {
        let header = header(plan);
        let file = File::create(&path).and_then(|mut file| file.write_all(&header).map(|()| file));
        GamesWriter::new(path, file, plan, 0, Checksums::new(&header))
    }

    /// Writes on after the first `rows` rows, which have these `checksums`, and drops any others.
    pub(super) fn open(
        path: PathBuf,
        plan: &RunPlan,
        rows: u64,
        checksums: Checksums,
    ) -> Result<GamesWriter> {
        let file = File::options().write(true).open(&path).and_then(|mut file| {
            file.set_len(checksums.open.bytes)?;
            file.seek(SeekFrom::End(0)).map(|_| file)
        });
        GamesWriter::new(path, file, plan, rows, checksums)
    }

    fn new(
        path: PathBuf,
        file: io::Result<File>,
        plan: &RunPlan,
        rows: u64,
        checksums: Checksums,
    ) -> Result<GamesWriter> {
        let file = file.map_err(|cause| Error::file("write", &path, &cause))?;
        let games_per_deal = plan.schedule().games_per_deal() as u64;
        Ok(GamesWriter { path, file, rows, games_per_deal, checksums: Ok(checksums) })
    }

    pub(crate) fn write(&mut self, rows: &Rows) -> Result<()> {
        if let Err(cause) = self.file.write_all(rows.bytes(0..rows.len())) {
            self.checksums = Err(Error::file("write", &self.path, &cause));
        }
        let checksums = self.checksums.as_mut().map_err(|error| error.clone())?;
        checksums.add(rows, self.rows, self.games_per_deal);
        self.rows += rows.len() as u64;
        Ok(())
    }

    pub(crate) fn checksums(&self) -> Result<Checksums> {
        self.checksums.clone()
    }

    /// A second handle, by which the file is synced while rows are being written.
    pub(super) fn handle(&self) -> Result<File> {
        self.file.try_clone().map_err(|cause| Error::file("write", &self.path, &cause))
    }
}
