//! Slurm's own commands: `sbatch` to submit a job, and `squeue` to see what is left of it.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The states in which a job will not run again: see JOB STATE CODES in `squeue(1)`.
const ENDED: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

/// A job or a job array. Its id means nothing on another cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) id: u64,
    /// `None` for the cluster that this machine belongs to.
    pub(super) cluster: Option<String>,
}

/// Submits a script, which makes no job under `--test-only`. The job goes to the same cluster as
/// `beside`, since dependencies cannot cross clusters.
pub(super) fn sbatch(
    options: &[String],
    script: &str,
    beside: Option<&Job>,
) -> Result<Option<Job>> {
    let failed = |cause| {
        Error::failed(format!("cannot run sbatch: {cause}; use a cluster's login node, or --print"))
    };
    let mut sbatch = Command::new("sbatch");
    sbatch.arg("--parsable").args(options).env_remove("SBATCH_WAIT");
    if let Some(job) = beside {
        job.aim(&mut sbatch);
    }
    let mut child = sbatch.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(failed)?;
    // If sbatch has already refused its options, its exit status says so.
    let _ = child.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
    let output = child.wait_with_output().map_err(failed)?;
    if !output.status.success() {
        return Err(Error::failed("sbatch did not take the job; its reason is above"));
    }
    // A site's wrapper may print lines of its own.
    Ok(String::from_utf8_lossy(&output.stdout).lines().rev().find_map(Job::from_answer))
}

impl Job {
    /// Reads `ID` or `ID;CLUSTER`.
    fn from_answer(line: &str) -> Option<Job> {
        let mut parts = line.trim().splitn(2, ';');
        Some(Job { id: parts.next()?.parse().ok()?, cluster: parts.next().map(str::to_owned) })
    }

    /// Its tasks that are waiting or running, each with its index if the job is an array.
    pub(super) fn tasks(&self) -> Result<Vec<Option<u64>>> {
        let mut squeue = Command::new("squeue");
        // These variables would filter the list, or change its form.
        let names = std::env::vars_os().map(|(name, _)| name);
        for name in names.filter(|name| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
            squeue.env_remove(name);
        }
        squeue.args(["--noheader", "--array", "--states=all", "--format=%F %K %T"]);
        self.aim(squeue.arg(format!("--jobs={}", self.id)));

        let failed = |cause: &str| Error::failed(format!("squeue cannot tell of {self}: {cause}"));
        let output = match squeue.output() {
            // Without squeue, assume nothing is queued. Each shard's lock still bars a second task.
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            output => output.map_err(|cause| failed(&cause.to_string()))?,
        };
        let errors = String::from_utf8_lossy(&output.stderr);
        // Slurm forgets a job some minutes after its end.
        if !output.status.success() && !errors.contains("Invalid job id") {
            return Err(failed(errors.trim()));
        }
        let task = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
            [id, index, state] if id.parse() == Ok(self.id) && !ENDED.contains(&state) => {
                Some(index.parse().ok())
            }
            _ => None,
        };
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(task).collect())
    }

    /// Sends a command to this job's cluster, whatever the environment says.
    fn aim(&self, command: &mut Command) {
        command.env_remove("SLURM_CLUSTERS").env_remove("SBATCH_CLUSTERS");
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "job {}", self.id)?;
        self.cluster.iter().try_for_each(|cluster| write!(f, " on cluster {cluster}"))
    }
}
