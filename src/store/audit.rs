//! Whether the files of a run folder are all there and whole.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::csv_input::CsvInput;
use super::folder::GAMES;
use super::games_reader::GamesReader;
use super::games_writer::columns;
use super::manifest::{Manifest, RunStatus};
use super::plan::Record;
use super::sheet::{Cell, Sheet, csv_line};
use super::summary::Summary;
use crate::error::{Error, Result};

/// A spreadsheet holds a million rows, so a larger `games.csv` cannot have been through one.
const MOST_RESAVED_BYTES: u64 = 128 << 20;

/// What is wrong with the CSV files of a run. Its time does not grow with the run.
pub(crate) fn audit(folder: &Path, summary: &Summary) -> Vec<Error> {
    let manifest = &summary.manifest;
    let sheets = if manifest.status == RunStatus::Finished { summary.sheets() } else { Vec::new() };
    // The cross table repeats pairings.csv, under headings that a spreadsheet may not keep.
    let small = sheets.iter().filter(|(name, _)| *name != "crosstable.csv");
    let small = small.map(|(name, sheet)| check_sheet(&folder.join(name), sheet, manifest));
    small.chain([check_games(folder, manifest)]).filter_map(Result::err).collect()
}

/// Looks for each row's figures, in any order. A spreadsheet may round a long seed, and another
/// release may work out a rate or a rating differently.
fn check_sheet(path: &Path, sheet: &Sheet, manifest: &Manifest) -> Result<()> {
    let is_ours = manifest.version == env!("CARGO_PKG_VERSION");
    let is_checked = |&column: &usize| {
        let is_figure = |row: &Vec<Cell>| match row[column] {
            Cell::Integer(_) => sheet.columns()[column] != "seed",
            Cell::Decimal(..) => is_ours,
            _ => false,
        };
        sheet.rows().iter().any(is_figure)
    };
    let checked: Vec<usize> = (0..sheet.columns().len()).filter(is_checked).collect();
    let names: Vec<String> = checked.iter().map(|&it| sheet.columns()[it].clone()).collect();
    let mut input = CsvInput::open(path, &names)?;
    let mut expected: VecDeque<&Vec<Cell>> = sheet.rows().iter().collect();
    while !expected.is_empty() {
        if !input.advance()? {
            let (path, rows) = (path.display(), sheet.rows().len());
            return Err(Error::failed(format!("{path} is cut short: it should have {rows} rows")));
        }
        let agrees = |row: &&Vec<Cell>| {
            checked.iter().enumerate().all(|(place, &column)| match row[column] {
                Cell::Integer(count) => input.integer(place) == Some(count),
                Cell::Decimal(value, _) => is_rounding_of(value, input.cell(place)),
                _ => true,
            })
        };
        let fault = || {
            input.fault(
                "the figures are not those of run.json; the file is cut short or was changed",
            )
        };
        expected.remove(expected.iter().position(agrees).ok_or_else(fault)?);
    }
    Ok(())
}

/// Whether `cell` is `value` to as many places as it shows.
fn is_rounding_of(value: f64, cell: &str) -> bool {
    let cell = cell.replace('\u{2212}', "-");
    let cell = cell.replace(',', if cell.contains('.') { "" } else { "." });
    let places =
        cell.split_once('.').map_or(0, |(_, it)| it.bytes().take_while(u8::is_ascii_digit).count());
    let slack = 0.51 * 0.1f64.powi(places.min(9) as i32);
    cell.parse::<f64>().is_ok_and(|shown| (shown - value).abs() <= slack)
}

fn check_games(folder: &Path, manifest: &Manifest) -> Result<()> {
    let path = folder.join(GAMES);
    if manifest.plan.record == Record::None
        || manifest.games_done == 0
        || is_as_written(&path, manifest)
    {
        return Ok(());
    }
    let length = fs::metadata(&path).map_err(|cause| Error::file("read", &path, &cause))?.len();
    if length > MOST_RESAVED_BYTES {
        let (path, expected) = (path.display(), manifest.games_csv_bytes);
        return Err(Error::failed(format!(
            "{path} is cut short or was changed: it has {length} bytes, and run.json counts {expected}"
        )));
    }
    let schedule = manifest.plan.schedule();
    let mut reader = GamesReader::open(folder, manifest)?;
    reader.find(schedule.fixture(manifest.games_done - 1)).map(drop)
}

/// Whether `games.csv` has its header, and the last row that the manifest counts, just where
/// they were written.
pub(super) fn is_as_written(path: &Path, manifest: &Manifest) -> bool {
    let read = |from: u64, length: u64| {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(from)).ok()?;
        (file.take(length).read_to_end(&mut bytes).ok()? as u64 == length).then_some(bytes)
    };
    let (header, end) = (csv_line(columns(&manifest.plan)), manifest.games_csv_bytes);
    let last_row = || {
        let mut windows = (10..40).step_by(4).map(|bits| end.min(1 << bits));
        windows.find_map(|window| {
            let tail = read(end - window, window)?;
            let rows = tail.strip_suffix(b"\n")?;
            Some(rows[rows.iter().rposition(|&byte| byte == b'\n')? + 1..].to_vec())
        })
    };
    let last_game =
        manifest.games_done.checked_sub(1).map(|nth| manifest.plan.schedule().fixture(nth).game);
    read(0, header.len() as u64) == Some(header)
        && last_game.is_some_and(|game| {
            last_row().is_some_and(|row| row.starts_with(format!("{game},").as_bytes()))
        })
}
