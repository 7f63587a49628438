//! Reads a CSV file of a run as Parlour wrote it, or as a spreadsheet saved it again: with a byte
//! order mark, CRLF, semicolons or decimal commas.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::sheet::defused;
use crate::error::{Error, Result};

const MAX_ROW_BYTES: u64 = 1 << 30;
const BUFFER_BYTES: usize = 1 << 15;

pub(crate) struct CsvInput {
    path: PathBuf,
    reader: csv::Reader<io::Take<DecodeReaderBytes<Reopened, Vec<u8>>>>,
    row: csv::ByteRecord,
}

/// A file that is open only while it is read, so that a thousand can be read side by side.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&length| self.offset += length as u64)
    }
}

impl CsvInput {
    /// Opens the file at its header, whose first cell is a plain word.
    pub(crate) fn open(path: &Path) -> Result<CsvInput> {
        let text = || DecodeReaderBytes::new(Reopened { path: path.to_owned(), offset: 0 });
        let mut head = Vec::new();
        text()
            .take(64)
            .read_to_end(&mut head)
            .map_err(|cause| Error::file("read", path, &cause))?;
        let delimiter = head.into_iter().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');

        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(BUFFER_BYTES);
        let reader = builder.from_reader(text().take(0));
        let mut input = CsvInput { path: path.to_owned(), reader, row: csv::ByteRecord::new() };
        match input.advance()? {
            true => Ok(input),
            false => {
                Err(Error::failed(format!("{} has no header; it is cut short", path.display())))
            }
        }
    }

    /// Moves to the next row that holds anything, and says whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let more = self.reader.read_byte_record(&mut self.row).map_err(|it| self.fault(it))?;
            if !more || !self.row.as_slice().trim_ascii().is_empty() {
                return Ok(more);
            }
        }
    }

    pub(crate) fn width(&self) -> usize {
        self.row.len()
    }

    /// A cell of this row. Empty cells at the end may be left out.
    pub(crate) fn cell(&self, column: usize) -> Cow<'_, str> {
        let bytes = self.row.get(column).unwrap_or_default().trim_ascii();
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    pub(crate) fn number(&self, column: usize) -> Option<f64> {
        self.cell(column).replace(',', ".").parse().ok()
    }

    /// Whether the cell is `label`. A spreadsheet may drop the apostrophe before a formula, tidy a
    /// label such as 007, and put a mark in place of each character that its encoding lacks.
    pub(crate) fn has_label(&self, column: usize, label: &str) -> bool {
        let cell = self.cell(column);
        let is_kept = |(found, written): (char, char)| {
            found == written || !written.is_ascii() && matches!(found, '?' | '\u{fffd}')
        };
        cell == label
            || cell == defused(label)
            || cell.chars().count() == label.chars().count()
                && cell.chars().zip(label.chars()).all(is_kept)
            || label.parse().is_ok_and(|number| self.number(column) == Some(number))
    }

    /// An error about this row.
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        let line = self.row.position().map_or(1, csv::Position::line);
        Error::failed(format!("{}, line {line}: {cause}", self.path.display()))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}
