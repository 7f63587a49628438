//! Joins the shards of a run into the folder that one machine would have written.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files;
use super::folder::{ROUNDS, RunFolder};
use super::games_reader::GamesReader;
use super::manifest::{Manifest, RunStatus};
use super::plan::{Record, RunPlan};
use super::recount::{Recount, recount};
use super::shards::{Part, Shards, gather};
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::runner::{GameRecord, MOST_FORFEITS_IN_A_ROW, Progress, Streaks};

/// Writes the whole run into `out`. `progress` hears the games copied, and their total.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: &Path,
    force: bool,
    cancel: &Cancel,
    progress: impl Fn(u64, u64),
) -> Result<Manifest> {
    let merged =
        gather(folders, cancel).and_then(|shards| join(&shards, out, force, cancel, progress));
    merged.map_err(|error| match error.kind() {
        ErrorKind::Interrupted => {
            Error::interrupted("interrupted; the shards are untouched, so merge again")
        }
        _ => error,
    })
}

fn join(
    shards: &Shards<'_>,
    out: &Path,
    force: bool,
    cancel: &Cancel,
    progress: impl Fn(u64, u64),
) -> Result<Manifest> {
    let target = out.canonicalize().ok();
    if shards.parts.values().any(|part| part.folder.canonicalize().ok() == target) {
        return Err(Error::usage(format!(
            "{} is one of the shards; merge into another folder",
            out.display()
        )));
    }
    let mut plan = shards.plan.clone();
    while let Some((player, reason)) = find_broken_entrant(shards, &plan, cancel)? {
        plan.disqualify(player, reason);
        plan.check_tables()
            .map_err(|_| Error::failed("too few players are left that are not broken"))?;
    }
    let needs_recount = shards.fields.iter().any(|field| field.players.len() > plan.players.len());
    if needs_recount && plan.record == Record::None {
        return Err(Error::failed(
            "the shards disqualified different entrants, and have no games.csv to count again from; \
             play the run without those entrants",
        ));
    }

    let mut whole = Manifest::new(plan.clone());
    whole.faults.clone_from(&shards.faults);
    RunFolder::create_whole(out, force, cancel, |folder| {
        let mut counted = Progress::new(shards.tally.clone());
        if let Some(mut writer) = folder.start(&mut whole)? {
            let total = whole.games_planned;
            let Recount { progress, fault } =
                recount(&plan, total, cancel, interleave(shards, &plan)?, |rows, first| {
                    progress(first, total);
                    writer.write(rows)
                })?;
            fault.map_or(Ok(()), Err)?;
            whole.set_checksums(Some(writer.checksums()?));
            if needs_recount {
                counted = progress;
            }
        }
        whole.set_progress(counted);
        for part in shards.parts.values() {
            whole.add_timings(&shards.fields[part.field], &part.timings);
        }
        whole.status = RunStatus::Finished;
        folder.finish(&mut whole)
    })?;
    if plan.rounds {
        // The caller writes rounds.csv for the merged run, since that needs the game's rules.
        files::remove(&out.join(ROUNDS))?;
    }
    Ok(whole)
}

/// Reads the games of `plan` in the order of the whole run, which takes a deal from each shard in turn.
fn interleave<'a>(
    shards: &'a Shards<'_>,
    plan: &RunPlan,
) -> Result<impl FnMut(u64) -> Result<GameRecord> + use<'a>> {
    let schedules = shards.fields.iter().map(RunPlan::schedule).collect_vec();
    let are_left = shards.fields.iter().map(|field| field.players_left_in(plan)).collect_vec();
    let open = |&Part { folder, shard, field, games, .. }: &Part<'_>| {
        let schedule = schedules[field].of_shard(shard);
        GamesReader::open(folder, &shards.fields[field], schedule, games)
            .map(|reader| (reader, field))
    };
    // With more shards than deals, the last shards have no games, and are never read.
    let played = shards.parts.values().filter(|part| part.games > 0);
    let mut readers: Vec<_> = played.map(open).try_collect()?;
    let (per_deal, count) = (plan.schedule().games_per_deal() as u64, shards.parts.len() as u64);
    let (whole, schedule) = (plan.clone(), plan.schedule());
    Ok(move |game: u64| {
        let (reader, field) = &mut readers[(game / per_deal % count) as usize];
        let mut record = reader.read_among(&are_left[*field])?;
        shards.faults.explain(&whole, schedule.fixture(game), &mut record);
        Ok(record)
    })
}

/// An entrant whose forfeits in a row would disqualify it in the whole run, but did in no shard.
fn find_broken_entrant(
    shards: &Shards<'_>,
    plan: &RunPlan,
    cancel: &Cancel,
) -> Result<Option<(usize, String)>> {
    let has_forfeits =
        shards.fields.len() > 1 || shards.tally.players.iter().any(|it| !it.forfeits.is_empty());
    if plan.tournament().is_none_or(|it| it.strict) || plan.record == Record::None || !has_forfeits
    {
        return Ok(None);
    }
    let (schedule, mut read) = (plan.schedule(), interleave(shards, plan)?);
    let mut streaks = Streaks::new(plan.players.len());
    for fixture in schedule.fixtures(0).take_while(|fixture| fixture.deal < plan.deals) {
        cancel.check()?;
        let broken = streaks.note(fixture.lineup, &read(fixture.game)?, MOST_FORFEITS_IN_A_ROW);
        if broken.is_some() {
            return Ok(broken);
        }
    }
    Ok(None)
}
