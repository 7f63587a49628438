//! The batch scripts of a sharded run, and the `sbatch` options that go with them.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::client::Job;
use super::folders::shards_in;
use super::options::{Known, SbatchOptions};
use crate::error::{Error, Result};
use crate::text::{is_unprintable, quoted, ranges, shell_word};

const MERGE_NAME: &str = "parlour-merge";

pub(super) struct Scripts {
    /// This program, and the folder that the command was typed in.
    program: String,
    directory: String,
    /// The `simulate` or `tournament` command, without its `--out`.
    command: Vec<String>,
    out: PathBuf,
    shards: u64,
    max_running: Option<u64>,
    /// The user's own options, which come after ours so that they win.
    pub(super) options: SbatchOptions,
}

impl Scripts {
    pub(super) fn new(
        program: std::io::Result<PathBuf>,
        command: &[String],
        out: &Path,
        (shards, max_running): (u64, Option<u64>),
        options: SbatchOptions,
    ) -> Result<Scripts> {
        let as_text = |path: std::io::Result<PathBuf>| {
            let text = path.map_err(Error::failed)?.into_os_string().into_string();
            text.map_err(|path| {
                Error::failed(format!("the path {} is not UTF-8; rename it", path.display()))
            })
        };
        let (program, directory) = (as_text(program)?, as_text(std::env::current_dir())?);
        let own = command.iter().chain([&program, &directory]).cloned();
        if let Some(word) = own.chain(options.words(true)).find(|it| it.contains(is_unprintable)) {
            let word = quoted(&word);
            return Err(Error::usage(format!("{word} holds a control character; leave it out")));
        }
        let path = Path::new(&directory).join(out).to_string_lossy().into_owned();
        if path.contains('\\') && !options.has(Known::Output) {
            return Err(Error::usage(format!(
                "Slurm cannot log to {}, as it drops backslashes; choose another folder",
                quoted(&path)
            )));
        }
        let (command, out) = (without_folder_flags(command), out.to_owned());
        Ok(Scripts { program, directory, command, out, shards, max_running, options })
    }

    /// The sbatch options for an array that plays the shards `indices`. `earlier` lists the run's
    /// jobs that are still queued, and `arrays` those of them that are arrays.
    pub(super) fn array_options(
        &self,
        indices: &[u64],
        earlier: &[Job],
        arrays: &[Job],
    ) -> Vec<String> {
        let throttle = self.max_running.map(|most| format!("%{most}"));
        // Each array has a throttle of its own, so two at once would run too many tasks.
        let after = throttle.as_ref().and_then(|_| dependency_on(arrays));
        let array = format!("--array={}{}", ranges(indices), throttle.unwrap_or_default());
        let own = ["--job-name=parlour".to_owned(), array].into_iter().chain(after);
        own.chain(self.shared_options("%a", earlier)).collect()
    }

    /// The sbatch options for the merge job. It runs even if `earlier` jobs fail, so that its log
    /// names the failed shards.
    pub(super) fn merge_options(&self, earlier: &[Job]) -> Vec<String> {
        let name = [format!("--job-name={MERGE_NAME}")].into_iter();
        name.chain(self.shared_options("merge", earlier)).chain(dependency_on(earlier)).collect()
    }

    /// The options for both kinds of job. `--clusters` is passed only when no `earlier` job is
    /// queued, since the rest must go to that job's cluster.
    fn shared_options(&self, log: &str, earlier: &[Job]) -> impl Iterator<Item = String> {
        // A relative path would start from any --chdir.
        let folder = Path::new(&self.directory).join(shards_in(&self.out));
        let output = format!("--output={}/{log}.log", folder.to_string_lossy().replace('%', "%%"));
        let own = ["--requeue".to_owned(), "--open-mode=append".to_owned(), output];
        own.into_iter().chain(self.options.words(earlier.is_empty()))
    }

    /// The files that the `merge` job logs to.
    pub(super) fn merge_logs(&self, merge: &Job) -> String {
        let name = self.options.value(Known::JobName).unwrap_or(MERGE_NAME);
        let fill = |pattern: &str| fill_pattern(pattern, merge, name);
        let usual = || shards_in(&self.out).join("merge.log").display().to_string();
        let output = self.options.value(Known::Output).map_or_else(usual, fill);
        let inherited = std::env::var("SBATCH_ERROR").ok();
        let errors = self.options.value(Known::ErrorFile).or(inherited.as_deref()).map(fill);
        [output].into_iter().chain(errors).dedup().join(" and ")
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
        let all = (1..=self.shards).collect_vec();
        let directives =
            self.array_options(&all, &[], &[]).into_iter().fold(String::new(), |lines, word| {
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

fn dependency_on(jobs: &[Job]) -> Option<String> {
    let ids = jobs.iter().map(|job| job.id).join(":");
    (!jobs.is_empty()).then(|| format!("--dependency=afterany:{ids}"))
}

/// The file that a "filename pattern" of `sbatch(1)` gives for a job that is not an array. What is
/// not known before the job runs, such as its node, stays as it is.
fn fill_pattern(pattern: &str, job: &Job, name: &str) -> String {
    /// What Slurm writes as the index of a job that has none.
    const NO_INDEX: u64 = 4_294_967_294;
    if pattern.contains('\\') {
        return pattern.replace('\\', "");
    }
    let (mut filled, mut rest) = (String::new(), pattern);
    while let Some((plain, after)) = rest.split_once('%') {
        let mut tail = after.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
        let digits = &after[..after.len() - tail.as_str().len()];
        let (width, symbol) = (digits.parse().unwrap_or(0).min(10), tail.next());
        rest = tail.as_str();
        filled += plain;
        filled += &match symbol {
            Some('%') => "%".to_owned(),
            Some('j' | 'A') => format!("{:0width$}", job.id),
            Some('a') => NO_INDEX.to_string(),
            Some('x') => name.to_owned(),
            Some('u') if let Ok(user) = std::env::var("USER") => user,
            _ => format!("%{}", &after[..after.len() - rest.len()]),
        };
    }
    filled + rest
}

fn without_folder_flags(command: &[String]) -> Vec<String> {
    // The verb must come first, and only --quiet can stand before it.
    let (mut words, mut kept) =
        (command.iter().skip_while(|word| word.starts_with('-')), Vec::new());
    while let Some(word) = words.next() {
        match word.as_str() {
            "--" => kept.extend([word].into_iter().chain(&mut words).cloned()),
            "--out" => drop(words.next()),
            "--force" | "--resume" => {}
            _ if word.starts_with("--out=") => {}
            _ => kept.push(word.clone()),
        }
    }
    kept
}
