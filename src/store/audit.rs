//! Whether the files of a run folder are all there and whole.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;

use super::csv_input::CsvInput;
use super::folder::{CROSS_TABLE, GAMES};
use super::games_ends::is_as_written;
use super::games_reader::GamesReader;
use super::manifest::{Manifest, RunStatus};
use super::plan::Record;
use super::sheet::{Cell, Sheet};
use super::summary::Summary;
use crate::error::{Error, Result};

/// A spreadsheet holds a million rows, so a larger `games.csv` cannot have been through one.
const MOST_RESAVED_BYTES: u64 = 128 << 20;

/// What is wrong with the CSV files of a run. Its time does not grow with the run.
pub(crate) fn audit(folder: &Path, summary: &Summary) -> Vec<Error> {
    let mut faults = audit_sheets(folder, summary);
    faults.extend(audit_games(folder, &summary.manifest).err());
    faults
}

/// What is wrong with the files that are made from the manifest.
pub(crate) fn audit_sheets(folder: &Path, summary: &Summary) -> Vec<Error> {
    let manifest = &summary.manifest;
    let sheets = if manifest.status == RunStatus::Finished { summary.sheets() } else { Vec::new() };
    let is_ours = manifest.version == env!("CARGO_PKG_VERSION");
    let fault =
        |(name, sheet): &(&str, Sheet)| check_sheet(&folder.join(name), sheet, is_ours).err();
    sheets.iter().filter_map(fault).collect()
}

/// Looks for each row, in any order. Unless this release wrote the file, only counts are
/// compared, since another may work out a rate or a rating differently.
fn check_sheet(path: &Path, sheet: &Sheet, is_ours: bool) -> Result<()> {
    let is_checked = |&column: &usize| {
        is_ours || sheet.rows().iter().any(|row| matches!(row[column], Cell::Integer(_)))
    };
    let checked: Vec<usize> = (0..sheet.columns().len()).filter(is_checked).collect();
    let names: Vec<String> = checked.iter().map(|&it| sheet.columns()[it].clone()).collect();
    let mut input = match path.ends_with(CROSS_TABLE) {
        true => CsvInput::open_labelled(path, &sheet.columns()[..1], &sheet.columns()[1..]),
        false => CsvInput::open(path, &names),
    }?;
    let mut expected: VecDeque<&Vec<Cell>> = sheet.rows().iter().collect();
    while !expected.is_empty() {
        if !input.advance()? {
            let (path, rows) = (path.display(), sheet.rows().len());
            return Err(Error::failed(format!("{path} is cut short: it should have {rows} rows")));
        }
        let agrees = |row: &&Vec<Cell>| {
            checked.iter().zip(&names).enumerate().all(|(place, (&column, name))| {
                match (&row[column], name.as_str()) {
                    (Cell::Empty, _) => true,
                    (Cell::Text(text), "player" | "opponent" | "bound") => {
                        input.has_label(place, text)
                    }
                    (&Cell::Decimal(value, _), _) => is_rounding_of(value, input.cell(place)),
                    // A spreadsheet may round a long seed, and respell the rest.
                    (Cell::Text(_) | Cell::Flag(_), _) | (_, "seed") => {
                        !input.cell(place).is_empty()
                    }
                    (&Cell::Integer(count), _) => input.integer(place) == Some(count),
                }
            })
        };
        let fault = || {
            input
                .fault("the row does not agree with run.json; the file is cut short or was changed")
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

/// Whether `games.csv` reaches the last game. It does not look at every row.
pub(crate) fn audit_games(folder: &Path, manifest: &Manifest) -> Result<()> {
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
