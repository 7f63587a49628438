//! Finds out whether some folders are all the shards of one run, and nothing else.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::audit::check_rows;
use super::faults::Faults;
use super::folder::RunFolder;
use super::manifest::{Manifest, RunStatus, Timings};
use super::plan::RunPlan;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::runner::{Shard, Tally};
use crate::text::ranges;

/// The shards of one run. What they have in common is kept once, since there may be a thousand.
pub(super) struct Shards<'a> {
    /// The whole run, without the entrants that any shard disqualified.
    pub(super) plan: RunPlan,
    /// A plan for each distinct set of surviving players, as shards may disqualify different ones.
    pub(super) fields: Vec<RunPlan>,
    /// The sum of the tallies of the shards whose players are those of `fields[0]`.
    pub(super) tally: Tally,
    pub(super) faults: Faults,
    /// By their numbers.
    pub(super) parts: BTreeMap<u64, Part<'a>>,
}

pub(super) struct Part<'a> {
    pub(super) folder: &'a Path,
    pub(super) shard: Shard,
    /// Its place in `fields`.
    pub(super) field: usize,
    pub(super) games: u64,
    pub(super) timings: Timings,
}

/// Why a folder cannot be merged. Folders with one cause share a message.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Unreadable,
    NotAShard,
    AnotherRun,
    Repeated,
    Unfinished,
    Damaged,
}

type Fault = (Cause, String);

/// The shards, or everything that keeps them from making one whole run.
pub(super) fn gather<'a>(folders: &'a [PathBuf], cancel: &Cancel) -> Result<Shards<'a>> {
    let (mut shards, mut named) = (None::<Shards<'a>>, Vec::new());
    let mut faults: BTreeMap<Cause, Vec<(&Path, String)>> = BTreeMap::new();
    for folder in folders {
        let manifest = Manifest::load(folder).map_err(|it| (Cause::Unreadable, it.to_string()));
        let added = manifest.and_then(|manifest| {
            named.extend(manifest.plan.shard);
            let whole = || format!("{} is a whole run, made without --shard", folder.display());
            let shard = manifest.plan.shard.ok_or_else(|| (Cause::NotAShard, whole()))?;
            shards
                .get_or_insert_with(|| Shards::like(&manifest.plan))
                .add(folder, shard, &manifest)?;
            check_finished(folder, shard, &manifest, cancel)
        });
        cancel.check()?;
        if let Err((cause, message)) = added {
            faults.entry(cause).or_default().push((folder, message));
        }
    }

    let mut messages = faults.values().map(|alike| summarise(alike)).collect_vec();
    let count =
        shards.iter().flat_map(|it| it.parts.values()).next().map_or(0, |it| it.shard.count);
    let missing = (1..=count).filter(|&index| !named.contains(&Shard { index, count }));
    messages.extend(match missing.collect_vec()[..] {
        [] => None,
        [index] => {
            Some(format!("shard {index}/{count} is missing; play it with --shard {index}/{count}"))
        }
        ref many => Some(format!(
            "shards {} of {count} are missing; play each with --shard I/{count}",
            ranges(many)
        )),
    });
    shards.filter(|_| messages.is_empty()).ok_or_else(|| {
        Error::failed(format!(
            "these are not the shards of one whole run:\n  {}",
            messages.join("\n  ")
        ))
    })
}

/// One message for faults with the same cause: the first in full, then the others' folders.
fn summarise(alike: &[(&Path, String)]) -> String {
    const MOST_NAMED: usize = 8;
    let ((_, first), others) = (&alike[0], &alike[1..]);
    let named = others.iter().take(MOST_NAMED).map(|(folder, _)| folder.display()).join(", ");
    match others.len() {
        0 => first.clone(),
        1..=MOST_NAMED => format!("{first}. The like is true of {named}"),
        count => format!("{first}. The like is true of {named} and {} more", count - MOST_NAMED),
    }
}

fn check_finished(
    folder: &Path,
    shard: Shard,
    manifest: &Manifest,
    cancel: &Cancel,
) -> Result<(), Fault> {
    let resume = RunFolder::resume_command(folder);
    if manifest.status != RunStatus::Finished {
        let (index, folder) = (shard.index, folder.display());
        return Err((
            Cause::Unfinished,
            format!("shard {index} in {folder} is unfinished; finish it with '{resume}'"),
        ));
    }
    check_rows(folder, manifest, cancel)
        .map_err(|fault| (Cause::Damaged, format!("{fault}; '{resume}' plays those games again")))
}

impl<'a> Shards<'a> {
    /// No shards yet, of the run that `plan` is a shard of.
    fn like(plan: &RunPlan) -> Shards<'a> {
        let whole = RunPlan { shard: None, ..plan.clone() };
        Shards {
            tally: plan.empty_tally(),
            faults: Faults::default(),
            plan: whole,
            fields: vec![plan.clone()],
            parts: BTreeMap::new(),
        }
    }

    fn add(&mut self, folder: &'a Path, shard: Shard, manifest: &Manifest) -> Result<(), Fault> {
        self.plan = self
            .common_plan(folder, shard, &manifest.plan)
            .map_err(|it| (Cause::AnotherRun, it))?;
        if let Some(twin) = self.parts.get(&shard.index) {
            let (twin, folder) = (twin.folder.display(), folder.display());
            return Err((
                Cause::Repeated,
                format!("shard {shard} is repeated, in {twin} and {folder}; name it once"),
            ));
        }

        let labels = |plan: &RunPlan| plan.players.iter().map(|it| it.label.clone()).collect_vec();
        let known = self.fields.iter().position(|field| labels(field) == labels(&manifest.plan));
        let field = known.unwrap_or_else(|| {
            self.fields.push(manifest.plan.clone());
            self.fields.len() - 1
        });
        if field == 0 {
            self.tally.merge(&manifest.tally);
        }
        self.faults.merge(&manifest.faults);
        let (games, timings) = (manifest.games_done, manifest.timings.clone());
        self.parts.insert(shard.index, Part { folder, shard, field, games, timings });
        Ok(())
    }

    /// The whole run's plan once this shard is added, or why the shard belongs to another run.
    fn common_plan(&self, folder: &Path, shard: Shard, plan: &RunPlan) -> Result<RunPlan, String> {
        let (folder, whole) = (folder.display(), self.plan.clone().without(plan.disqualified()));
        let Some(other) = self.parts.values().next() else { return Ok(whole) };
        let count = other.shard.count;
        let expected =
            RunPlan { shard: Some(Shard { index: shard.index.min(count), count }), ..whole };
        let plan = plan.clone().without(self.plan.disqualified());
        if let Some(difference) = plan.difference_from(&expected) {
            let remedy = match plan.is_same_but_for_games(&expected) {
                true => "; extend the shorter with 'parlour resume DIR --games N'",
                false => "",
            };
            let other = other.folder.display();
            return Err(format!("{folder} is from another run than {other}: {difference}{remedy}"));
        }
        plan.check_tables()
            .map_err(|_| format!("{folder} has too few players that no shard disqualified"))?;
        let mut whole = RunPlan { shard: None, ..expected };
        whole.absorb_dependencies(&plan.players);
        whole.caveats = whole.caveats.into_iter().chain(plan.caveats).unique().collect();
        Ok(whole)
    }
}
