//! Joins the shards of a run into the folder that one machine would have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::folder::RunFolder;
use super::games_reader::GamesReader;
use super::manifest::{Manifest, RunStatus};
use super::plan::{Plan, Record};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::Deal;

struct Part<'a> {
    folder: &'a Path,
    manifest: Manifest,
}

/// Writes the whole run into `out`. `progress` hears the games copied, and their total.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    force: bool,
    cancel: &Cancel,
    progress: impl Fn(u64, u64),
) -> Result<Manifest> {
    let parts = gather(folders)?;
    let target = out.canonicalize().ok();
    if parts.iter().any(|part| part.folder.canonicalize().ok() == target) {
        return Err(Error::usage(format!(
            "{} is one of the shards; merge into another folder",
            out.display()
        )));
    }
    let mut whole = Manifest::new(Plan { shard: None, ..parts[0].manifest.plan.clone() });
    let recorded = parts.iter().filter(|part| part.manifest.plan.record != Record::None);
    let mut readers: Vec<_> =
        recorded.map(|part| GamesReader::open(part.folder, &part.manifest)).try_collect()?;
    let mut folder = RunFolder::create(out, force)?;
    let mut write = || {
        folder.start(&mut whole)?;
        copy_games(&mut readers, &whole, &mut folder, cancel, &progress)?;
        parts.iter().for_each(|part| whole.absorb(&part.manifest));
        whole.status = RunStatus::Finished;
        folder.finish(&mut whole)
    };
    // Half a merge is worth nothing, and would only stand in the way of the next try.
    write().or_else(|error| folder.clear().and(Err(error)))?;
    Ok(whole)
}

fn copy_games(
    readers: &mut [GamesReader<'_>],
    whole: &Manifest,
    folder: &mut RunFolder,
    cancel: &Cancel,
    progress: impl Fn(u64, u64),
) -> Result<()> {
    let (schedule, mut records) = (whole.plan.schedule(), Vec::new());
    let per_deal = schedule.games_per_deal() as u64;
    for (number, part) in (0..whole.plan.deals).zip((0..readers.len()).cycle()) {
        if cancel.is_cancelled() {
            return Err(Error::interrupted(
                "interrupted; the shards are untouched, so merge them again",
            ));
        }
        readers[part].read_deal(&schedule, number, &mut records)?;
        folder.write_deal(Deal::new(&schedule, number, &records))?;
        if number % (1 + 65_536 / per_deal) == 0 {
            progress(number * per_deal, whole.games_planned);
        }
    }
    Ok(())
}

/// The shards in order, or everything that keeps them from making one whole run.
fn gather(folders: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let (mut parts, mut faults) = (BTreeMap::<u64, Part<'_>>::new(), Vec::new());
    for folder in folders {
        let part = Manifest::load(folder).map(|manifest| Part { folder, manifest });
        match part
            .map_err(|error| error.to_string())
            .and_then(|part| Ok((place(&part, &parts)?, part)))
        {
            Ok((index, part)) => drop(parts.insert(index, part)),
            Err(fault) => faults.push(fault),
        }
    }
    for (index, part) in
        parts.iter().filter(|(_, part)| part.manifest.status != RunStatus::Finished)
    {
        let folder = part.folder.display();
        faults.push(format!(
            "shard {index} in {folder} is unfinished; finish it with 'parlour resume {folder}'"
        ));
    }
    let count =
        parts.values().find_map(|part| part.manifest.plan.shard).map_or(0, |shard| shard.count);
    let missing = (1..=count).filter(|index| !parts.contains_key(index));
    faults.extend(missing.map(|index| {
        format!("shard {index}/{count} is missing; play it with --shard {index}/{count}")
    }));
    if faults.is_empty() {
        return Ok(parts.into_values().collect());
    }
    Err(Error::failed(format!(
        "these are not the shards of one whole run:\n  {}",
        faults.join("\n  ")
    )))
}

/// The index of a shard that belongs with the `others`.
fn place(part: &Part<'_>, others: &BTreeMap<u64, Part<'_>>) -> Result<u64, String> {
    let (folder, plan) = (part.folder.display(), &part.manifest.plan);
    let shard =
        plan.shard.ok_or_else(|| format!("{folder} is a whole run, made without --shard"))?;
    if let Some(other) = others.values().next() {
        let mut expected = other.manifest.plan.clone();
        expected.shard.iter_mut().for_each(|theirs| theirs.index = shard.index.min(theirs.count));
        if let Some(difference) = plan.difference_from(&expected) {
            return Err(format!(
                "{folder} is from another run than {}: {difference}",
                other.folder.display()
            ));
        }
    }
    match others.get(&shard.index) {
        Some(twin) => Err(format!(
            "shard {shard} is repeated, in {} and {folder}; name it once",
            twin.folder.display()
        )),
        None => Ok(shard.index),
    }
}
