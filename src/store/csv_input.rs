//! Opens a CSV file as Parlour wrote it, or as a spreadsheet saved it again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use csv::StringRecord;
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;

use super::sheet::defused;
use crate::error::{Error, Result};
use crate::text::decode;

/// How far down the header may be, under a title or a `sep=` line.
const MOST_LINES_ABOVE_HEADER: usize = 20;
const MAX_ROW_BYTES: u64 = 1 << 30;

pub(super) struct CsvInput {
    path: PathBuf,
    reader: csv::Reader<io::Take<Box<dyn Read + Send>>>,
    /// For each column that was asked for, its place in the file.
    places: Vec<usize>,
    row: StringRecord,
}

impl CsvInput {
    /// Finds the header, which must name all of `columns`, in any order and among any others.
    pub(super) fn open(path: &Path, columns: &[String]) -> Result<CsvInput> {
        CsvInput::open_labelled(path, columns, &[])
    }

    /// The same, with further columns that are headed by `labels`. A spreadsheet may have respelt
    /// one, which is then taken to be where it was written.
    pub(super) fn open_labelled(
        path: &Path,
        columns: &[String],
        labels: &[String],
    ) -> Result<CsvInput> {
        let width = columns.len() + labels.len();
        let failed = |cause| Error::file("read", path, &cause);
        let mut file = BufReader::with_capacity(1 << 14, File::open(path).map_err(failed)?);
        let head = file.fill_buf().map_err(failed)?;
        let (encoding, delimiter) =
            (encoding_rs::UTF_8, delimiter_of(&decode(head), columns, width));
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .strip_bom(true)
            .build(file);
        let text: Box<dyn Read + Send> = Box::new(text);
        let mut reader = csv::ReaderBuilder::new();
        let reader =
            reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.take(0));
        let mut input = CsvInput {
            path: path.to_owned(),
            reader,
            places: Vec::new(),
            row: StringRecord::new(),
        };

        let mut missing: Vec<&String> = columns.iter().collect();
        for _ in 0..MOST_LINES_ABOVE_HEADER {
            if !input.advance()? {
                break;
            }
            let place = |name: &String| {
                input.row.iter().position(|cell| cell.trim().eq_ignore_ascii_case(name))
            };
            if let Some(mut places) = columns.iter().map(place).collect::<Option<Vec<_>>>() {
                for (label, written_at) in labels.iter().zip(columns.len()..) {
                    let mut found = input.row.iter().positions(|cell| cell.trim() == label);
                    places.push(found.find(|at| !places.contains(at)).unwrap_or(written_at));
                }
                return Ok(CsvInput { places, ..input });
            }
            let absent = columns.iter().filter(|name| place(name).is_none()).collect();
            missing = std::cmp::min_by_key(missing, absent, Vec::len);
        }
        let fault = if missing.len() == columns.len() {
            "header".to_owned()
        } else {
            format!("column '{}'", missing[0])
        };
        Err(Error::failed(format!(
            "{} has no {fault}; it is cut short, or is another file",
            path.display()
        )))
    }

    /// Moves to the next row that holds anything, and says whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let more = self.reader.read_record(&mut self.row).map_err(|cause| self.fault(cause))?;
            if !more || self.row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(more);
            }
        }
    }

    /// The cell of this row in one of the columns asked for. Empty cells at the end may be left out.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.row.get(self.places[column]).unwrap_or_default().trim()
    }

    /// The cell as a whole number, which a spreadsheet may have written as `1,234` or `1234,00`.
    pub(super) fn integer<T: std::str::FromStr>(&self, column: usize) -> Option<T> {
        let cell = self.cell(column);
        cell.parse().ok().or_else(|| {
            let mut groups: Vec<&str> =
                cell.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
            groups.pop_if(|last| matches!(*last, "0" | "00"));
            groups
                .iter()
                .skip(1)
                .all(|group| group.len() == 3)
                .then(|| groups.concat().parse().ok())?
        })
    }

    /// Whether the cell is `label`. A spreadsheet may drop the apostrophe before a formula, tidy a
    /// label such as 007, and respell or lose any character beyond ASCII.
    pub(super) fn has_label(&self, column: usize, label: &str) -> bool {
        let cell = self.cell(column);
        !label.is_ascii()
            || cell == label
            || cell.eq_ignore_ascii_case(&defused(label))
            || label.parse::<f64>().is_ok_and(|it| cell.replace(',', ".").parse() == Ok(it))
    }

    /// An error about this row.
    pub(super) fn fault(&self, cause: impl std::fmt::Display) -> Error {
        let line = self.row.position().map_or(1, csv::Position::line);
        Error::failed(format!("{}, line {line}: {cause}", self.path.display()))
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.reader.position().byte()
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

/// The delimiter of the first line that splits into enough cells, one of them a column's name.
fn delimiter_of(head: &str, columns: &[String], width: usize) -> u8 {
    let is_name = |cell: &str| {
        let cell = cell.trim().trim_matches('"').trim();
        columns.iter().any(|name| cell.eq_ignore_ascii_case(name))
    };
    let delimiter = |line: &str| {
        [b',', b';', b'\t', b'|'].into_iter().find(|&delimiter| {
            let cells = || line.split(char::from(delimiter));
            cells().count() >= width.min(6) && cells().any(is_name)
        })
    };
    head.lines().find_map(delimiter).unwrap_or(b',')
}
