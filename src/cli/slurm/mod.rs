mod job;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Parser;

use self::job::{Job, shards_in};
use super::console::Console;
use super::flags::RunFlags;
use super::{runs, simulate, tournament};
use crate::error::{Error, Result};
use crate::lab::{IfTaken, Monitor, Request};
use crate::registry::Registry;
use crate::runner::Shard;
use crate::store::{Manifest, Plan, RunFolder, RunStatus, Summary, ensure_empty};
use crate::text::{counted, is_unprintable, quoted};

/// Run a simulation or a tournament as a Slurm job array, and merge its shards
#[derive(clap::Args)]
#[command(
    override_usage = "parlour slurm --shards <N> [OPTIONS] [SBATCH OPTIONS] -- <COMMAND>...",
    after_help = "\
Any other option before -- goes to sbatch. Submitting again plays only what is missing.

Examples:
  parlour slurm --shards 8 --print -- simulate racko slots slots --games 1e9 --seed 1 --out big
  parlour slurm --shards 9 --wait -c 4 -- tournament connect4 easy hard --seed 1 --out cup"
)]
pub(super) struct Args {
    /// The number of tasks to share the deals among
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Shard::MAX_COUNT))]
    shards: u64,

    /// Show the script, and submit nothing
    #[arg(long, conflicts_with = "wait")]
    print: bool,

    /// Wait for the merge, and print the results
    #[arg(long)]
    wait: bool,

    #[arg(long, hide = true)]
    sbatch: Vec<String>,

    /// A simulate or tournament command, with --seed and --out
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

#[derive(Parser)]
#[command(name = "parlour slurm --shards <N> --", no_binary_name = true)]
struct Sharded {
    #[command(subcommand)]
    command: ShardedCommand,

    #[arg(long, short, global = true, hide = true)]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum ShardedCommand {
    Simulate(simulate::Args),
    Tournament(tournament::Args),
}

/// Marks each word of a `slurm` command that is meant for sbatch, as clap cannot pass unknown
/// options through.
pub(super) fn mark_sbatch_options(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_quiet = |word: &OsString| word == "-q" || word == "--quiet";
    let mut rest = words.iter_mut().skip(1).skip_while(|word| is_quiet(word));
    if rest.next().is_some_and(|command| command == "slurm") {
        while let Some(word) = rest.next().filter(|word| *word != "--") {
            match word.to_string_lossy().as_ref() {
                "--shards" => drop(rest.next()),
                "--print" | "--wait" | "--quiet" | "--help" | "-h" => {}
                own if own.starts_with("--shards=") => {}
                other => *word = format!("--sbatch={other}").into(),
            }
        }
    }
    words
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        if !self.command.iter().any(|word| word == "simulate" || word == "tournament") {
            return Err(Error::usage(
                "only simulate and tournament can be shared out; put one after the --",
            ));
        }
        if self.sbatch.iter().any(|word| word.starts_with("--array") || word.starts_with("-a")) {
            return Err(Error::usage("--shards sets the job array; leave --array out"));
        }
        let Sharded { command, .. } =
            Sharded::try_parse_from(&self.command).unwrap_or_else(|error| error.exit());
        let (request, flags) = match &command {
            ShardedCommand::Simulate(args) => (args.request(), args.flags()),
            ShardedCommand::Tournament(args) => (args.request()?, args.flags()),
        };
        let out = check(&request, flags)?;
        let (_, plan) = request.resolve(registry, console)?;
        let job = self.job(&request, &plan, out)?;
        let is_merged = request.if_taken != IfTaken::Replace && vet(&request, out, &plan)?;
        if self.print {
            return console.print(job.printed());
        }
        if is_merged {
            console.note(&format!("{} is already finished", out.display()));
        } else {
            make_room(&request, &job)?;
            self.submit(&job, console)?;
        }
        if !is_merged && !self.wait {
            return Ok(());
        }
        runs::print(&Summary::new(&Manifest::load(out)?), &flags.output, console)
    }

    fn job(&self, request: &Request, plan: &Plan, out: &Path) -> Result<Job> {
        let mut missing = Vec::new();
        for index in 1..=self.shards {
            let plan = Plan { shard: Some(Shard { index, count: self.shards }), ..plan.clone() };
            let folder = shards_in(out).join(index.to_string());
            if self.print
                || request.if_taken == IfTaken::Replace
                || !is_finished(request, &folder, &plan)?
            {
                missing.push(index);
            }
        }
        let as_text = |path: std::io::Result<PathBuf>| {
            let text = path.map_err(Error::failed)?.into_os_string().into_string();
            text.map_err(|path| {
                Error::failed(format!("the path {} is not UTF-8; rename it", path.display()))
            })
        };
        let (program, directory) =
            (as_text(std::env::current_exe())?, as_text(std::env::current_dir())?);
        let words =
            [&self.command[..], &self.sbatch, &[program.clone(), directory.clone()]].concat();
        if let Some(word) = words.iter().find(|word| word.contains(is_unprintable)) {
            return Err(Error::usage(format!(
                "{} holds a control character; leave it out",
                quoted(word)
            )));
        }
        let (command, options) = (without_folder_flags(&self.command), self.sbatch.clone());
        Ok(Job {
            program,
            directory,
            command,
            out: out.to_owned(),
            shards: self.shards,
            missing,
            options,
        })
    }

    fn submit(&self, job: &Job, console: &Console) -> Result<()> {
        let array = (!job.missing.is_empty())
            .then(|| sbatch(&job.array_options(), &job.task_script()))
            .transpose()?;
        if let Some(id) = &array {
            console.note(&format!(
                "job {id} plays {} of {}",
                job.missing.len(),
                counted(job.shards, "shard")
            ));
        }
        let mut options = job.merge_options(array.as_deref());
        options.extend(self.wait.then(|| "--wait".to_owned()));
        let log = shards_in(&job.out).join("merge.log");
        let merge = sbatch(&options, &job.merge_script()).map_err(|error| {
            let logs = log.with_file_name("");
            error.advise(format!(
                "The logs are in {}; submitting again plays only what is missing.",
                logs.display()
            ))
        })?;
        if !self.wait {
            console.note(&format!(
                "job {merge} merges them into {}, and logs to {}",
                job.out.display(),
                log.display()
            ));
        }
        Ok(())
    }
}

/// The run folder, if the command can be shared out.
fn check<'a>(request: &'a Request, flags: &RunFlags) -> Result<&'a Path> {
    Err(Error::usage(match request {
        Request { shard: Some(_), .. } => "--shards shares the deals out; leave --shard out",
        _ if flags.threads.is_given() => {
            "each task uses the CPUs that it is given; use --cpus-per-task before the --, not --threads"
        }
        Request { seed: None, .. } => {
            "the command needs --seed, so that all the shards are of one run"
        }
        Request { out: None, .. } => {
            "the command needs --out DIR, in a place that every node can write"
        }
        Request { out: Some(out), .. } => return Ok(out),
    }))
}

/// Fails if `folder` holds another run.
fn is_finished(request: &Request, folder: &Path, plan: &Plan) -> Result<bool> {
    Ok(Manifest::exists_in(folder)
        && request.check_is_in(folder, plan)?.status == RunStatus::Finished)
}

/// Whether the run in `out` is finished. The merge job replaces a run's files unasked, so this
/// fails unless the folder is empty, or is this run's.
fn vet(request: &Request, out: &Path, plan: &Plan) -> Result<bool> {
    let is_merged = is_finished(request, out, plan)?;
    let is_under_way = shards_in(out).is_dir() && !RunFolder::has_files_of_a_run(out);
    if !is_merged && !is_under_way && out.exists() {
        ensure_empty(out)?;
    }
    Ok(is_merged)
}

fn make_room(request: &Request, job: &Job) -> Result<()> {
    let shards = shards_in(&job.out);
    if request.if_taken == IfTaken::Replace {
        let folders =
            (1..=job.shards).map(|index| shards.join(index.to_string())).chain([job.out.clone()]);
        folders.filter(|folder| folder.exists()).try_for_each(|folder| {
            RunFolder::create(&folder, true, &Default::default()).map(drop)
        })?;
    }
    std::fs::create_dir_all(&shards)
        .map_err(|cause| Error::file("make the folder", &shards, &cause))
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

/// Submits a script, and gives its job's id.
fn sbatch(options: &[String], script: &str) -> Result<String> {
    let failed = |cause| {
        Error::failed(format!("cannot run sbatch: {cause}; use a cluster's login node, or --print"))
    };
    let mut sbatch = Command::new("sbatch");
    sbatch.arg("--parsable").args(options).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = sbatch.spawn().map_err(failed)?;
    // If sbatch has already refused its options, its exit status says so.
    let _ = child.stdin.take().map(|mut input| input.write_all(script.as_bytes()));
    let output = child.wait_with_output().map_err(failed)?;
    let id: String =
        String::from_utf8_lossy(&output.stdout).chars().take_while(char::is_ascii_digit).collect();
    match (output.status.success(), id.is_empty()) {
        (true, false) => Ok(id),
        (false, false) => Err(Error::failed(format!("job {id} failed"))),
        (_, true) => Err(Error::failed("sbatch did not take the job; its reason is above")),
    }
}
