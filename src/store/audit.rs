//! Whether the CSV files of a run folder say what `run.json` does.

use std::fs::File;
use std::path::Path;

use super::checksum::{Checksums, Prefix};
use super::csv_input::CsvInput;
use super::folder::{CROSS_TABLE, GAMES};
use super::games_encoder::header;
use super::manifest::{Manifest, RunStatus};
use super::recount::{Recount, recount};
use super::sheet::{Cell, Sheet};
use super::summary::Summary;
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// What is wrong with the CSV files. So that its time does not grow with the run, it reads
/// `games.csv` only if its length is wrong.
pub(crate) fn audit(folder: &Path, summary: &Summary, cancel: &Cancel) -> Vec<Error> {
    let (mut faults, manifest) = (check_sheets(folder, summary), &summary.manifest);
    let length = folder.join(GAMES).metadata().map_or(0, |file| file.len());
    let may_be_longer = manifest.status == RunStatus::Running;
    if length < manifest.games_csv_bytes || length > manifest.games_csv_bytes && !may_be_longer {
        faults.extend(check_rows(folder, manifest, cancel).err());
    }
    faults
}

/// What is wrong with the files that are made from the manifest.
pub(crate) fn check_sheets(folder: &Path, summary: &Summary) -> Vec<Error> {
    let manifest = &summary.manifest;
    let sheets = if manifest.status == RunStatus::Finished { summary.sheets() } else { Vec::new() };
    let check =
        |(name, sheet): &(&str, Sheet)| check_sheet(&folder.join(name), sheet, manifest.is_ours());
    sheets.iter().map(check).filter_map(Result::err).collect()
}

/// Unless this release wrote the file, only its counts are compared: another release may work out
/// a rate or a rating differently, and may have fewer columns.
fn check_sheet(path: &Path, sheet: &Sheet, is_ours: bool) -> Result<()> {
    let (mut input, is_cross_table) = (CsvInput::open(path)?, path.ends_with(CROSS_TABLE));
    let columns = sheet.columns().iter().take(if is_ours { usize::MAX } else { input.width() });
    let columns: Vec<(usize, &String)> =
        columns.enumerate().filter(|_| is_ours || !is_cross_table).collect();
    let changed = |input: &CsvInput| {
        input.fault("the row does not agree with run.json; the file is cut short or was changed")
    };
    if !columns.iter().all(|&(at, name)| input.has_label(at, name)) {
        return Err(changed(&input));
    }

    for row in sheet.rows() {
        if !input.advance()? {
            let (path, rows) = (path.display(), sheet.rows().len());
            return Err(Error::failed(format!("{path} is cut short: it should have {rows} rows")));
        }
        let agrees = |&(at, name): &(usize, &String)| match (&row[at], name.as_str()) {
            (&Cell::Integer(count), name) if name != "seed" => {
                input.number(at) == Some(count as f64)
            }
            _ if !is_ours => true,
            (Cell::Empty, _) => input.cell(at).is_empty(),
            (&Cell::Decimal(value, _), _) => input.number(at) == Some(value),
            (Cell::Text(text), "player" | "opponent" | "bound" | "moves") => {
                input.has_label(at, text)
            }
            // A spreadsheet may round a long seed or reformat other cells, so only require a value.
            _ => !input.cell(at).is_empty(),
        };
        if !columns.iter().all(agrees) {
            return Err(changed(&input));
        }
    }
    Ok(())
}

/// Checks that `games.csv` holds just the games that were written to it, even if a spreadsheet has
/// saved it since.
pub(crate) fn check_rows(folder: &Path, manifest: &Manifest, cancel: &Cancel) -> Result<()> {
    if manifest.games_done == 0 || !manifest.has_rows() || is_as_written(folder, manifest, cancel)?
    {
        return Ok(());
    }
    find_damage(folder, manifest, cancel)?.map_or(Ok(()), |damage| Err(damage.fault))
}

/// Whether the rows of the whole deals match their checksum, with nothing after them if finished.
pub(super) fn is_as_written(folder: &Path, manifest: &Manifest, cancel: &Cancel) -> Result<bool> {
    let Some(checksums) = &manifest.games_csv_checksums else { return Ok(false) };
    let agrees = File::open(folder.join(GAMES)).and_then(|file| {
        let has_more = file.metadata()?.len() > checksums.whole.bytes;
        Ok(!(has_more && manifest.status == RunStatus::Finished)
            && Prefix::default().leads_to(checksums.whole, file, cancel)?)
    });
    cancel.check().map(|()| agrees.unwrap_or(false))
}

pub(super) struct Damage {
    pub(super) fault: Error,
    /// The number of deals before the damage that are known to be intact.
    pub(super) sound_deals: u64,
}

/// Re-encodes the rows of the whole deals, and compares them with the saved checksums and totals.
pub(super) fn find_damage(
    folder: &Path,
    manifest: &Manifest,
    cancel: &Cancel,
) -> Result<Option<Damage>> {
    let (path, plan) = (folder.join(GAMES), &manifest.plan);
    let mut reader = match manifest.games_reader(folder) {
        Ok(reader) => reader,
        Err(fault) => {
            let missing = Error::failed(format!("{} is missing", path.display()));
            return Ok(Some(Damage {
                fault: if path.exists() { fault } else { missing },
                sound_deals: 0,
            }));
        }
    };
    let (mut found, per_deal) = (Checksums::new(&header(plan)), plan.schedule().games_per_deal());
    let Recount { progress, fault } = recount(
        plan,
        manifest.games_done,
        cancel,
        |_| reader.read(),
        |rows, first| {
            found.add(rows, first, per_deal as u64);
            Ok(())
        },
    )?;

    let tally = &progress.tally;
    let (is_sound, sound_deals) = match &manifest.games_csv_checksums {
        Some(written) => (found.whole == written.whole, found.deals_in_common(written)),
        // Format 1 has only the length and the totals. The last row read may be a torn one.
        None => (
            found.whole.bytes == manifest.games_csv_bytes
                && tally.has_same_results(&manifest.tally),
            if fault.is_some() && tally.could_begin(&manifest.tally) {
                tally.deals.saturating_sub(1)
            } else {
                0
            },
        ),
    };
    let changed = || {
        Error::failed(format!(
            "{} is cut short or was changed: its rows are not those that run.json counts",
            path.display()
        ))
    };
    let surplus = || reader.end().err().filter(|_| manifest.status == RunStatus::Finished);
    let fault = fault.or_else(|| (!is_sound).then(changed)).or_else(surplus);
    Ok(fault.map(|fault| Damage { fault, sound_deals }))
}
