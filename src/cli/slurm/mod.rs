mod client;
mod folders;
mod options;
mod scripts;
mod submitted;

use std::path::Path;
use std::time::Duration;

use clap::Parser;
use itertools::Itertools;

use self::client::{Job, sbatch};
use self::folders::{Folders, shards_in};
pub(super) use self::options::mark_sbatch_options;
use self::options::{Known, SbatchOptions};
use self::scripts::Scripts;
use self::submitted::Submitted;
use super::console::Console;
use super::flags::RunFlags;
use super::{runs, simulate, tournament};
use crate::error::{Error, Result};
use crate::lab::{Context, IfTaken, Observer, RunRequest};
use crate::registry::Registry;
use crate::runner::Shard;
use crate::store::{Manifest, Summary};
use crate::text::counted;

/// Run a simulation or a tournament as a Slurm job array, and merge its shards
#[derive(clap::Args)]
#[command(
    override_usage = "parlour slurm --shards <N> [OPTIONS] [SBATCH OPTIONS] -- <COMMAND>...",
    after_help = "\
Any other option before -- goes to sbatch. Submitting again plays only what is missing or damaged,
and not already queued.

Examples:
  parlour slurm --shards 8 --print -- simulate racko slots slots --games 1e9 --seed 1 --out big
  parlour slurm --shards 9 --wait -c 4 -- tournament connect4 easy hard --seed 1 --out cup"
)]
pub(super) struct Args {
    /// The number of tasks to share the deals among
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Shard::MAX_COUNT))]
    shards: u64,

    /// Run at most this many tasks at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=u32::MAX.into()))]
    max_running: Option<u64>,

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

impl Args {
    pub(super) fn run(
        self,
        registry: &Registry,
        program: std::io::Result<std::path::PathBuf>,
        console: &Console,
    ) -> Result<()> {
        if !self.command.iter().any(|word| word == "simulate" || word == "tournament") {
            return Err(Error::usage(
                "only simulate and tournament can be shared out; put one after the --",
            ));
        }
        let options = SbatchOptions::parse(&self.sbatch)?;
        let quiet = options.has(Known::Quiet).then(|| Console::new(true));
        let (console, waits) =
            (quiet.as_ref().unwrap_or(console), self.wait || options.has(Known::Wait));
        let Sharded { command, .. } =
            Sharded::try_parse_from(&self.command).unwrap_or_else(|error| error.exit());
        let (request, flags) = match &command {
            ShardedCommand::Simulate(args) => (args.request(), args.flags()),
            ShardedCommand::Tournament(args) => (args.request()?, args.flags()),
        };
        let out = check(&request, flags)?;
        let context = Context::new(registry).observer(console).sealed(flags.bots.sealed);
        let plan = request.resolve(&context)?;
        let scripts =
            Scripts::new(program, &self.command, out, (self.shards, self.max_running), options)?;
        let folders = Folders { request: &request, plan: &plan, out, shards: self.shards };
        let is_merged = request.if_taken != IfTaken::Replace && folders.is_merged()?;
        if self.print {
            return console.print(scripts.printed());
        }
        if scripts.options.has(Known::TestOnly) {
            let all = (1..=self.shards).collect_vec();
            sbatch(&scripts.array_options(&all, &[], &[]), &scripts.task_script(), None)?;
            sbatch(&scripts.merge_options(&[]), &scripts.merge_script(), None)?;
            console.note("sbatch would take the array and the merge job; nothing was submitted");
            return Ok(());
        }
        if is_merged {
            console.note(&format!("{} is already finished", out.display()));
        } else {
            let merge = submit(&scripts, &folders, console)?;
            if !waits {
                return Ok(());
            }
            wait_for(&merge)?;
            if !folders.is_merged()? {
                return Err(Error::failed(format!("{merge} failed to merge the shards")).advise(
                    format!(
                        "Its log is {}; submitting again plays only what is missing.",
                        scripts.merge_logs(&merge)
                    ),
                ));
            }
        }
        runs::print(&Summary::new(&Manifest::load(out)?), &flags.output, console)
    }
}

/// Queues whatever is neither done nor queued, and gives the job that will merge the shards.
fn submit(scripts: &Scripts, folders: &Folders<'_>, console: &Console) -> Result<Job> {
    let (out, is_restarted) = (folders.out, folders.request.if_taken == IfTaken::Replace);
    // The queue is read before the shards, so that a task that ends in between is not missed.
    let mut submitted = Submitted::open(&shards_in(out), folders.plan, folders.shards)?;
    submitted.check_no_conflict(is_restarted)?;
    if is_restarted {
        folders.clear()?;
    }
    let missing = folders.shards_to_play(&submitted.queued_shards, console)?;
    console.end_progress();

    let all = counted(folders.shards, "shard");
    if !submitted.arrays.is_empty() {
        let (queued, arrays) =
            (submitted.queued_shards.len(), submitted.arrays.iter().join(" and "));
        console.note(&format!("already queued or running, in {arrays}: {queued} of {all}"));
    }
    let queue = |submitted: &mut Submitted, options: Vec<String>, script: String| {
        let job = sbatch(&options, &script, submitted.jobs().last())?;
        let job =
            job.ok_or_else(|| Error::failed("sbatch gave no job id; see what squeue lists"))?;
        submitted.add(&job).map(|()| job)
    };
    if !missing.is_empty() {
        let options = scripts.array_options(&missing, submitted.jobs(), &submitted.arrays);
        let array = queue(&mut submitted, options, scripts.task_script())?;
        console.note(&format!("{array} plays {} of {all}", missing.len()));
    }
    if let Some(merge) = submitted.merge.clone().filter(|_| missing.is_empty()) {
        console.note(&format!("{merge} is already queued to merge them; nothing was submitted"));
        return Ok(merge);
    }
    let options = scripts.merge_options(submitted.jobs());
    let merge = queue(&mut submitted, options, scripts.merge_script())
        .map_err(|error| error.advise("Submitting again queues only what is missing."))?;
    let logs = scripts.merge_logs(&merge);
    console.note(&format!("{merge} merges them into {}, and logs to {logs}", out.display()));
    Ok(merge)
}

/// Asks less and less often, as `sbatch --wait` does, to spare the controller.
fn wait_for(job: &Job) -> Result<()> {
    const LONGEST_PAUSE: Duration = Duration::from_secs(30);
    /// A controller that is restarting or overloaded gets several minutes to answer again.
    const MOST_FAILURES: u32 = 20;
    let (mut pause, mut failures) = (Duration::from_millis(500), 0);
    loop {
        match job.tasks() {
            Ok(tasks) if tasks.is_empty() => return Ok(()),
            Ok(_) => failures = 0,
            Err(error) if failures == MOST_FAILURES => return Err(error),
            Err(_) => failures += 1,
        }
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause.mul_f64(1.3));
    }
}

/// The run folder, if the command can be shared out.
fn check<'a>(request: &'a RunRequest, flags: &RunFlags) -> Result<&'a Path> {
    Err(Error::usage(match request {
        RunRequest { shard: Some(_), .. } => "--shards shares the deals out; leave --shard out",
        _ if flags.threads.is_given() => {
            "each task uses the CPUs that it is given; use --cpus-per-task before the --, not --threads"
        }
        RunRequest { seed: None, .. } => {
            "the command needs --seed, so that all the shards are of one run"
        }
        RunRequest { out: None, .. } => {
            "the command needs --out DIR, in a place that every node can write"
        }
        RunRequest { out: Some(out), .. } => return Ok(out),
    }))
}
