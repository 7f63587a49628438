//! What a run's folder and its shards already hold.

use std::path::{Path, PathBuf};

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::lab::{Observer, RunRequest};
use crate::runner::Shard;
use crate::store::{Manifest, RunFolder, RunPlan, RunStatus, check_rows, ensure_empty, files};

/// The folder that holds a run's shards and Slurm's logs.
pub(super) fn shards_in(out: &Path) -> PathBuf {
    out.join("shards")
}

/// A run that is shared out, and the folder that it is merged into.
pub(super) struct Folders<'a> {
    pub(super) request: &'a RunRequest,
    pub(super) plan: &'a RunPlan,
    pub(super) out: &'a Path,
    pub(super) shards: u64,
}

impl Folders<'_> {
    /// Whether the merged run is finished. Fails unless the folder is empty or belongs to this run,
    /// because the merge job overwrites files without asking.
    pub(super) fn is_merged(&self) -> Result<bool> {
        let out = self.out;
        let is_merged = Manifest::exists_in(out)
            && self.request.check_is_in(out, self.plan)?.status == RunStatus::Finished;
        let is_under_way = shards_in(out).is_dir() && !RunFolder::has_files_of_a_run(out);
        if !is_merged && !is_under_way && out.exists() {
            ensure_empty(out)?;
        }
        Ok(is_merged)
    }

    /// Removes the files of any earlier run and of its shards.
    pub(super) fn clear(&self) -> Result<()> {
        let folders = (1..=self.shards).map(|index| self.shard(index)).chain([self.out.to_owned()]);
        let clear =
            |folder: PathBuf| RunFolder::create(&folder, true, &Cancel::default()).map(drop);
        folders.filter(|folder| folder.exists()).try_for_each(clear)
    }

    /// The shards that are missing, unfinished or damaged, apart from those already `queued`.
    pub(super) fn shards_to_play(
        &self,
        queued: &[u64],
        observer: &dyn Observer,
    ) -> Result<Vec<u64>> {
        let mut missing = Vec::new();
        for index in (1..=self.shards).filter(|index| !queued.contains(index)) {
            observer.progress(index - 1, self.shards, "checking the shards");
            if !self.is_sound(index, observer)? {
                missing.push(index);
            }
        }
        Ok(missing)
    }

    fn is_sound(&self, index: u64, observer: &dyn Observer) -> Result<bool> {
        let folder = &self.shard(index);
        if RunFolder::has_files_of_a_run(folder) && Manifest::is_lost_from(folder) {
            let aside = files::set_aside(folder)?;
            let aside = aside.display();
            observer.alert(&format!(
                "shard {index} has no sound run.json, and is played again; its files are in {aside}"
            ));
        }
        if !Manifest::exists_in(folder) {
            return Ok(false);
        }
        let shard = Some(Shard { index, count: self.shards });
        let manifest = self.request.check_is_in(folder, &RunPlan { shard, ..self.plan.clone() })?;
        let complain =
            |fault: &Error| observer.alert(&format!("{fault}. Those games are played again"));
        Ok(manifest.status == RunStatus::Finished
            && check_rows(folder, &manifest, &Cancel::default()).inspect_err(complain).is_ok())
    }

    fn shard(&self, index: u64) -> PathBuf {
        shards_in(self.out).join(index.to_string())
    }
}
