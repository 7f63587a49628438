//! The `parlour` command line, over any registry.

mod analyse;
mod book;
mod check;
mod compare;
mod completions;
mod console;
mod exploit;
mod flags;
mod grade;
mod help;
mod list;
mod merge;
mod new;
mod play;
mod positions;
mod rate;
mod replay;
mod report;
mod resume;
mod runs;
mod signals;
mod simulate;
mod slurm;
mod solve;
mod tournament;
mod train;
mod tune;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Console;
use crate::error::{ErrorKind, Result};
use crate::registry::Registry;
use crate::spec::quantity;

/// Simulate, solve and rate strategies for Connect 4 and Rack-O
#[derive(Parser)]
#[command(name = "parlour", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Show no progress and no notes
    #[arg(long, short, global = true, display_order = 100)]
    quiet: bool,

    /// Stop as at Ctrl-C after this long, such as 30s or 5m, and exit with 124
    #[arg(long, global = true, value_name = "T", value_parser = quantity::parse_duration, display_order = 100)]
    time_limit: Option<Duration>,
}

const EXAMPLES: &str = "\
Examples:
  parlour simulate connect4 heuristic random --games 1M --seed 1 --out results/first
  parlour list racko";

#[derive(Subcommand)]
enum Command {
    Simulate(simulate::Args),
    Play(play::Args),
    Compare(compare::Args),
    Tournament(tournament::Args),
    Rate(rate::Args),
    Report(report::Args),
    Replay(replay::Args),
    Resume(resume::Args),
    Merge(merge::Args),
    Slurm(slurm::Args),
    Solve(solve::Args),
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    Grade(grade::Args),
    Exploit(exploit::Args),
    Book(book::Args),
    Tune(tune::Args),
    Train(train::Args),
    New(new::Args),
    Check(check::Args),
    List(list::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments give, and returns its exit status.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     parlour::cli::run(&parlour::Registry::builtin())
/// }
/// ```
pub fn run(registry: &Registry) -> ExitCode {
    ExitCode::from(execute(registry, std::env::current_exe(), std::env::args_os().collect()))
}

/// The same for a process that is not the program itself, such as an interpreter. `program` is the
/// file by which Slurm's jobs run it again, and `arguments` are those that follow its name.
pub fn run_as(registry: &Registry, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    execute(registry, Ok(program), [vec!["parlour".into()], arguments].concat())
}

fn execute(registry: &Registry, program: io::Result<PathBuf>, words: Vec<OsString>) -> u8 {
    let matches = help::grouped(Cli::command()).get_matches_from(slurm::mark_sbatch_options(words));
    let Cli { command, quiet, time_limit } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::survive_file_size_limit();
    time_limit.inspect(|&limit| signals::interrupt_after(limit));
    let console = Console::new(quiet);
    let Err(error) = command.run(registry, program, &console) else { return 0 };
    let status = match error.kind() {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Failed => 1,
        ErrorKind::Usage => 2,
        ErrorKind::Interrupted => signals::status_of_interruption(),
    };
    console.error(&match status {
        signals::TIMED_OUT => error.within("the time limit has passed"),
        _ => error,
    });
    status
}

impl Command {
    fn run(
        self,
        registry: &Registry,
        program: io::Result<PathBuf>,
        console: &Console,
    ) -> Result<()> {
        match self {
            Command::Simulate(args) => args.run(registry, console),
            Command::Play(args) => args.run(registry, console),
            Command::Compare(args) => args.run(registry, console),
            Command::Tournament(args) => args.run(registry, console),
            Command::Rate(args) => args.run(registry, console),
            Command::Report(args) => args.run(registry, console),
            Command::Replay(args) => args.run(registry, console),
            Command::Resume(args) => args.run(registry, console),
            Command::Merge(args) => args.run(registry, console),
            Command::Slurm(args) => args.run(registry, program, console),
            Command::Tune(args) => args.run(registry, console),
            Command::Train(args) => args.run(registry, console),
            Command::New(args) => args.run(registry, console),
            Command::Check(args) => args.run(registry, console),
            Command::Solve(args) => args.run(registry, console),
            Command::Grade(args) => args.run(registry, console),
            Command::Analyse(args) => args.run(registry, console),
            Command::Exploit(args) => args.run(registry, console),
            Command::Book(args) => args.run(console),
            Command::List(args) => args.run(registry, console),
            Command::Completions(args) => args.run(console),
        }
    }
}
