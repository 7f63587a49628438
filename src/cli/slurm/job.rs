//! The batch scripts of a sharded run, and the `sbatch` options that go with them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::text::{ranges, shell_word};

pub(super) struct Job {
    /// This program, and the folder that the command was typed in.
    pub(super) program: String,
    pub(super) directory: String,
    /// The `simulate` or `tournament` command, without its `--out`.
    pub(super) command: Vec<String>,
    pub(super) out: PathBuf,
    pub(super) shards: u64,
    /// The shards that are still to be played.
    pub(super) missing: Vec<u64>,
    /// The user's own options, which come last so that they win.
    pub(super) options: Vec<String>,
}

/// The folder that holds a run's shards and Slurm's logs.
pub(super) fn shards_in(out: &Path) -> PathBuf {
    out.join("shards")
}

impl Job {
    pub(super) fn array_options(&self) -> Vec<String> {
        let array = format!("--array={}", ranges(&self.missing));
        self.options_with("%a", ["--job-name=parlour".to_owned(), array])
    }

    /// It runs however the array ends, so that a failed shard is named in its log.
    pub(super) fn merge_options(&self, array: Option<&str>) -> Vec<String> {
        let after = array.map(|id| format!("--dependency=afterany:{id}"));
        let mut options = self.options_with("merge", ["--job-name=parlour-merge".to_owned()]);
        options.extend(after);
        options
    }

    fn options_with(&self, log: &str, own: impl IntoIterator<Item = String>) -> Vec<String> {
        let folder = shards_in(&self.out).to_string_lossy().replace('%', "%%");
        let shared = [
            "--requeue".to_owned(),
            "--open-mode=append".to_owned(),
            format!("--output={folder}/{log}.log"),
        ];
        own.into_iter().chain(shared).chain(self.options.clone()).collect()
    }

    /// A requeued task finds its folder, and goes on from there.
    pub(super) fn task_script(&self) -> String {
        let (verb, rest) = self.command.split_at(1);
        self.script(&format!(
            "{} --resume --shard \"$SLURM_ARRAY_TASK_ID/{}\" \\\n  --out={}/\"$SLURM_ARRAY_TASK_ID\" \
             --threads \"${{SLURM_CPUS_PER_TASK:-1}}\" \\\n  {}",
            words(verb),
            self.shards,
            self.shards_word(),
            words(rest)
        ))
    }

    pub(super) fn merge_script(&self) -> String {
        let out = shell_word(&self.out.to_string_lossy());
        self.script(&format!(
            "merge --force --out={out} -- {}/{{1..{}}}",
            self.shards_word(),
            self.shards
        ))
    }

    fn shards_word(&self) -> String {
        shell_word(&shards_in(&self.out).to_string_lossy())
    }

    fn script(&self, arguments: &str) -> String {
        let (directory, program) = (shell_word(&self.directory), shell_word(&self.program));
        format!("#!/bin/bash\ncd {directory} || exit 1\nexec {program} {arguments}\n")
    }

    /// The array's script with its options as directives, and the merge job's as a comment.
    pub(super) fn printed(&self) -> String {
        let directives = self.array_options().into_iter().fold(String::new(), |lines, word| {
            let lead = if word.starts_with('-') { "\n#SBATCH " } else { " " };
            lines + lead + &shell_word(&word)
        });
        let merge = self.merge_script().lines().map(|line| format!("#   {line}\n")).join("");
        format!(
            "{}\n# Before sbatch, make the folder for the logs: mkdir -p {}\n\
             # Then submit the merge job with --dependency=afterany:ARRAY_JOB_ID:\n{merge}",
            self.task_script().replacen('\n', &format!("{directives}\n"), 1),
            self.shards_word()
        )
    }
}

fn words(words: &[String]) -> String {
    words.iter().map(|word| shell_word(word)).join(" ")
}
