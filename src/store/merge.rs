//! Joins the shards of a run into the folder that one machine would have written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::folder::RunFolder;
use super::manifest::{Manifest, RunStatus};
use super::plan::{Plan, Record};
use super::recount::{Source, recount};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::{MOST_FORFEITS_IN_A_ROW, Progress, Shard, Streaks};

struct Part<'a> {
    folder: &'a Path,
    manifest: Manifest,
    /// Its plan, without the entrants that any shard disqualified.
    plan: Plan,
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
    let mut plan = Plan { shard: None, ..parts[0].plan.clone() };
    while let Some((player, reason)) = find_broken_entrant(&parts, &plan)? {
        plan.disqualify(player, reason);
        plan.check_tables()
            .map_err(|_| Error::failed("too few players are left that are not broken"))?;
    }
    let mut whole = Manifest::new(plan.clone());
    let needs_recount =
        parts.iter().any(|part| part.manifest.plan.players.len() > plan.players.len());
    if needs_recount && plan.record == Record::None {
        return Err(Error::failed(
            "the shards disqualified different entrants, and have no games.csv to count again from; \
             play the run without those entrants",
        ));
    }
    let mut sources = open_sources(&parts, &plan)?;
    RunFolder::create_whole(out, force, |folder| {
        folder.start(&mut whole)?;
        let (mut counted, total) = (whole.progress(), whole.games_planned);
        let fault = recount(&mut sources, &plan, plan.deals, &mut counted, |deal| {
            let per_deal = deal.records.len() as u64;
            if deal.number.is_multiple_of(1 + 65_536 / per_deal) {
                progress(deal.number * per_deal, total);
            }
            match cancel.is_cancelled() {
                true => {
                    Err(Error::interrupted("interrupted; the shards are untouched, so merge again"))
                }
                false => folder.write_deal(deal),
            }
        })?;
        fault.map_or(Ok(()), Err)?;
        if needs_recount {
            whole.set_progress(counted);
        } else {
            parts.iter().for_each(|part| whole.absorb(&part.manifest));
        }
        parts.iter().for_each(|part| whole.add_timings(&part.manifest));
        whole.status = RunStatus::Finished;
        folder.finish(&mut whole)
    })?;
    Ok(whole)
}

fn open_sources<'a>(parts: &'a [Part<'_>], plan: &Plan) -> Result<Vec<Source<'a>>> {
    let recorded = parts.iter().filter(|_| plan.record != Record::None);
    recorded.map(|part| Source::open(part.folder, &part.manifest, plan)).collect()
}

/// An entrant that one whole run would have disqualified, though no shard saw enough to.
fn find_broken_entrant(parts: &[Part<'_>], plan: &Plan) -> Result<Option<(usize, String)>> {
    let mut players = parts.iter().flat_map(|part| &part.manifest.tally.players);
    if plan.tournament().is_none_or(|it| it.strict) || players.all(|it| it.forfeits.is_empty()) {
        return Ok(None);
    }
    let (mut streaks, mut broken) = (Streaks::new(plan.players.len()), None);
    let mut counted = Progress::new(plan.empty_tally());
    let fault = recount(&mut open_sources(parts, plan)?, plan, plan.deals, &mut counted, |deal| {
        let next = || {
            deal.games().find_map(|(_, lineup, record)| {
                streaks.note(lineup, record, MOST_FORFEITS_IN_A_ROW)
            })
        };
        broken = broken.take().or_else(next);
        Ok(())
    })?;
    fault.map_or(Ok(broken), Err)
}

/// The shards in order, or everything that keeps them from making one whole run.
fn gather(folders: &[PathBuf]) -> Result<Vec<Part<'_>>> {
    let load = |folder| Manifest::load(folder).map(|manifest| (folder, manifest));
    let (loaded, unreadable): (Vec<_>, Vec<_>) =
        folders.iter().map(PathBuf::as_path).map(load).partition_result();
    let disqualified = loaded.iter().flat_map(|(_, manifest)| manifest.plan.disqualified());
    let disqualified = disqualified.unique_by(|it| &it.player).cloned().collect_vec();
    let named = loaded.iter().filter_map(|(_, manifest)| manifest.plan.shard).collect_vec();
    let (mut parts, mut faults) =
        (BTreeMap::new(), unreadable.iter().map(Error::to_string).collect_vec());
    for (folder, manifest) in loaded {
        let part = Part { folder, plan: manifest.plan.clone().without(&disqualified), manifest };
        match place(&part, &parts) {
            Ok(index) => drop(parts.insert(index, part)),
            Err(fault) => faults.push(fault),
        }
    }
    for (index, part) in
        parts.iter().filter(|(_, part)| part.manifest.status != RunStatus::Finished)
    {
        let (folder, resume) = (part.folder.display(), RunFolder::resume_command(part.folder));
        faults.push(format!("shard {index} in {folder} is unfinished; finish it with '{resume}'"));
    }
    let count =
        parts.values().find_map(|part| part.manifest.plan.shard).map_or(0, |shard| shard.count);
    let missing = (1..=count).filter(|&index| !named.contains(&Shard { index, count }));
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
    let (folder, plan) = (part.folder.display(), &part.plan);
    plan.check_tables()
        .map_err(|_| format!("{folder} has too few players that no shard disqualified"))?;
    let shard =
        plan.shard.ok_or_else(|| format!("{folder} is a whole run, made without --shard"))?;
    if let Some(other) = others.values().next() {
        let mut expected = other.plan.clone();
        expected.shard.iter_mut().for_each(|theirs| theirs.index = shard.index.min(theirs.count));
        if let Some(difference) = plan.difference_from(&expected) {
            let remedy = match plan.is_same_but_for_games(&expected) {
                true => "; extend the shorter with 'parlour resume DIR --games N'",
                false => "",
            };
            return Err(format!(
                "{folder} is from another run than {}: {difference}{remedy}",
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
