//! The jobs that were submitted for a run, so that none is submitted twice.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::client::Job;
use crate::error::{Error, Result};
use crate::store::{Lock, RunPlan, files};
use crate::text::{read_file, shell_word};

const FORMAT: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

/// `jobs.json`, which no other submission can read or write while this lasts.
pub(super) struct Submitted {
    path: PathBuf,
    record: Record,
    /// Whether the jobs that are left were submitted for another run.
    is_for_another_run: bool,
    /// The shards that have a task waiting or running.
    pub(super) queued_shards: Vec<u64>,
    /// Those of the jobs that are arrays.
    pub(super) arrays: Vec<Job>,
    /// A merge that is queued behind all the other jobs.
    pub(super) merge: Option<Job>,
    _lock: Lock,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u64,
    /// The canonical path of the shards' folder, so that a copy of it does not inherit these jobs.
    folder: String,
    /// A hash of the run's plan and its number of shards.
    run: String,
    /// The oldest first.
    jobs: Vec<Job>,
}

impl Submitted {
    /// Finds out what is still queued for the folder `shards`, where `plan` is to be played.
    pub(super) fn open(shards: &Path, plan: &RunPlan, count: u64) -> Result<Submitted> {
        let failed = |cause| Error::file("write in", shards, &cause);
        std::fs::create_dir_all(shards).map_err(failed)?;
        let lock = Lock::acquire(&shards.join(".lock")).map_err(failed)?;
        let folder = shards.canonicalize().map_err(failed)?.to_string_lossy().into_owned();
        let run = Sha256::digest(serde_json::to_vec(&(plan, count)).map_err(Error::failed)?);
        let run = run.iter().map(|byte| format!("{byte:02x}")).join("");

        let mut submitted = Submitted {
            path: shards.join("jobs.json"),
            record: Record { format: FORMAT, folder, run, jobs: Vec::new() },
            is_for_another_run: false,
            queued_shards: Vec::new(),
            arrays: Vec::new(),
            merge: None,
            _lock: lock,
        };
        if submitted.path.exists() {
            let path = submitted.path.display().to_string();
            let remedy = format!("If none of this run's jobs is queued, remove {path}.");
            submitted.find_earlier_jobs().map_err(|error| error.advise(remedy))?;
        }
        Ok(submitted)
    }

    fn find_earlier_jobs(&mut self) -> Result<()> {
        let earlier = Record::read(&self.path)?;
        self.is_for_another_run = earlier.run != self.record.run;
        for job in earlier.jobs.into_iter().filter(|_| earlier.folder == self.record.folder) {
            let tasks = job.tasks()?;
            self.merge = tasks.contains(&None).then(|| job.clone());
            self.arrays.extend(tasks.iter().any(Option::is_some).then(|| job.clone()));
            self.queued_shards.extend(tasks.iter().flatten());
            self.record.jobs.extend((!tasks.is_empty()).then_some(job));
        }
        Ok(())
    }

    /// The jobs that have not ended, the oldest first. They are all on one cluster.
    pub(super) fn jobs(&self) -> &[Job] {
        &self.record.jobs
    }

    /// Fails if queued jobs belong to a different run in this folder, or if `--force` would restart
    /// the run under them.
    pub(super) fn check_no_conflict(&self, is_restarted: bool) -> Result<()> {
        let Some(job) = self.jobs().first() else { return Ok(()) };
        let what = match (self.is_for_another_run, is_restarted) {
            (true, _) => "another run in that folder",
            (false, true) => "the run that --force would replace",
            (false, false) => return Ok(()),
        };
        let cluster = job.cluster.iter().map(|name| format!("-M {} ", shell_word(name))).join("");
        let ids = self.jobs().iter().map(|job| job.id).join(" ");
        Err(Error::failed(format!(
            "{job} is still queued or running for {what}; wait for it, or end it with \
             'scancel {cluster}{ids}'"
        )))
    }

    pub(super) fn add(&mut self, job: &Job) -> Result<()> {
        self.record.jobs.push(job.clone());
        let json = serde_json::to_string_pretty(&self.record).map_err(Error::failed)?;
        files::replace(&self.path, (json + "\n").as_bytes())
    }
}

impl Record {
    fn read(path: &Path) -> Result<Record> {
        let failed = |fault: String| Error::failed(format!("{} {fault}", path.display()));
        let damaged = |cause| failed(format!("is damaged: {cause}"));
        let json: serde_json::Value =
            serde_json::from_str(&read_file(path, MAX_BYTES)?).map_err(damaged)?;
        match json["format"].as_u64() {
            Some(newer) if newer > FORMAT => {
                Err(failed(format!("has format {newer}; upgrade parlour")))
            }
            _ => serde_json::from_value(json).map_err(damaged),
        }
    }
}
