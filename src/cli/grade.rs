use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::console::Console;
use super::flags::{self, Format, MoveTime, Output, Threads};
use super::solve::input::{Complaints, Item, Source};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::connect4::State;
use crate::games::connect4::positions::{Entry, Fault};
use crate::lab::Monitor;
use crate::lab::grade::{self, Exam, Phase, Report};
use crate::registry::{Context, Registry};
use crate::runner::Crew;
use crate::store::{RunFolder, files};
use crate::text::grouped;

const POSITIONS_FILE: &str = "positions.csv";
/// Every mark is kept until the end, at about a kilobyte each while they are written.
const MAX_POSITIONS: u64 = 1_000_000;

/// Score a Connect 4 player's moves against perfect play
///
/// A move is optimal if it wins as quickly, or holds out as long, as any. It is a blunder if it
/// turns a win into a draw or a loss, or a draw into a loss.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour grade heuristic --seed 1
  parlour grade mcts:iterations=10k --positions 3k --phase middle,end --out results/mcts
  parlour grade alphabeta:depth=6 --file positions.txt --format json")]
pub(super) struct Args {
    /// The player, as NAME or NAME:key=value,key=value; see 'parlour list connect4'
    player: String,

    /// Random positions to put to it, such as 500 or 10k
    #[arg(long, value_name = "N", value_parser = |text: &str| flags::count_up_to(MAX_POSITIONS, text), default_value_t = 600, allow_negative_numbers = true)]
    positions: u64,

    /// Take them from these phases only [default: all three in turn]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    phase: Vec<Phase>,

    /// Use the positions in this file, one a line, in place of random ones
    #[arg(long, value_name = "F", conflicts_with_all = ["positions", "phase"])]
    file: Option<PathBuf>,

    /// Seed for the positions and the player's dice [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Write positions.csv, with a row for each position, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Use that folder even if it holds something, and replace its positions.csv
    #[arg(long, requires = "out")]
    force: bool,

    #[command(flatten)]
    move_time: MoveTime,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let context = Context {
            move_time: self.move_time.move_time,
            logs: self.out.as_deref().map(RunFolder::logs_in),
            ..Context::default()
        };
        let exam = Exam::new(registry, &self.player, &context, seed)?;
        let crew = self.threads.crew()?;
        let Some(source) = self.file.clone().map(Source::file) else {
            let phases = Vec::from_iter(self.phase.iter().copied().sorted().dedup());
            let phases = if phases.is_empty() { &Phase::ALL[..] } else { &phases };
            let positions = grade::sample(self.positions, phases, seed);
            return self.grade(&exam, &positions, &crew, console).map(drop);
        };

        let mut complaints = Complaints::new(&source, console);
        let entries = read(&source, &mut complaints, &crew, console)?;
        if !entries.is_empty() {
            let positions: Vec<State> = entries.iter().map(|(_, entry)| entry.state).collect();
            let report = self.grade(&exam, &positions, &crew, console)?;
            for ((number, entry), mark) in entries.iter().zip(&report.marks) {
                if let Some(contradiction) = entry.contradiction(mark.score) {
                    complaints.contradict(*number, &contradiction);
                }
            }
        }
        complaints.verdict(entries.len() as u64)
    }

    /// Saves and prints the results so far even when interrupted.
    fn grade(
        &self,
        exam: &Exam,
        positions: &[State],
        crew: &Crew,
        console: &Console,
    ) -> Result<Report> {
        let file = self.out.as_deref().map(|out| claim(out, self.force)).transpose()?;
        let report = exam.sit(positions, crew, console)?;
        console.end_progress();
        if !report.marks.is_empty() {
            let save = |file| files::replace(file, &report.positions().to_csv(true));
            let saved = file.as_deref().map_or(Ok(()), save);
            saved.and(self.print(&report, console))?;
            file.inspect(|file| console.note(&format!("wrote {}", file.display())));
        }
        if report.marks.len() < positions.len() {
            let (done, all) = (grouped(report.marks.len() as u64), grouped(positions.len() as u64));
            return Err(Error::interrupted(format!("interrupted after {done} of {all} positions")));
        }
        Ok(report)
    }

    fn print(&self, report: &Report, console: &Console) -> Result<()> {
        match self.output.format {
            Format::Table => console.print(report.to_string()),
            Format::Csv => console.print(report.summary().to_csv(!self.output.no_header)),
            Format::Json => console.print_json(&report.to_json()),
        }?;
        if let Some(forfeit) = report.first_forfeit() {
            console.warn(&format!("a forfeit counts as a losing move; the first was {forfeit}"));
        }
        Ok(())
    }
}

/// The positions of `source` that have a move to make, with the numbers of their lines.
fn read(
    source: &Source,
    complaints: &mut Complaints<'_>,
    crew: &Crew,
    console: &Console,
) -> Result<Vec<(u64, Entry)>> {
    let mut entries = Vec::new();
    source.read(console, &crew.interrupt, |items| {
        for Item { number, entry } in items {
            match entry {
                Ok(entry) if entry.state.board().is_over() => {
                    complaints.refuse(number, &Fault::Finished(entry.moves));
                }
                Ok(entry) => entries.push((number, entry)),
                Err(fault) => complaints.refuse(number, &fault),
            }
        }
        check_count(entries.len() as u64)
    })?;
    Ok(entries)
}

fn check_count(positions: u64) -> Result<()> {
    if positions > MAX_POSITIONS {
        let most = grouped(MAX_POSITIONS);
        return Err(Error::usage(format!("grade takes at most {most} positions; give it fewer")));
    }
    Ok(())
}

/// Makes `folder` ready before any work is done, and gives the path of the file to write in it.
fn claim(folder: &Path, force: bool) -> Result<PathBuf> {
    if folder.as_os_str().is_empty() {
        return Err(Error::usage("the path after --out is empty; name a folder"));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::file("make the folder", folder, &cause))?;
    let mut contents = fs::read_dir(folder).map_err(|cause| Error::file("read", folder, &cause))?;
    if !force && contents.next().is_some() {
        return Err(Error::failed(format!(
            "{} is not empty; choose another folder, or add --force to replace {POSITIONS_FILE}",
            folder.display()
        )));
    }
    tempfile::tempfile_in(folder).map_err(|cause| Error::file("write in", folder, &cause))?;
    Ok(folder.join(POSITIONS_FILE))
}
