use std::path::PathBuf;

use super::console::Console;
use super::flags::{self, BotFlags, Format, Output, Threads, WithEach};
use super::positions::ListFlags;
use crate::error::Result;
use crate::lab::Observer;
use crate::lab::grade::{Grades, Grading, Phase};
use crate::registry::Registry;

/// Score a player's moves against perfect play, or in Rack-O against rollouts
///
/// A move is optimal if it wins as quickly, or holds out as long, as any. It is a blunder if it
/// turns a win into a draw or a loss, or a draw into a loss. A position is decisive if some legal
/// move is a blunder.
///
/// In Rack-O the player meets the expert, and is given the chance of winning that it throws away in a game.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour grade heuristic --seed 1
  parlour grade mcts:iterations=10k --positions 3k --phase middle,end --out results/mcts
  parlour grade mcts alphabeta --seed 1
  parlour grade medium --game connectx:columns=6,rows=5
  parlour grade heuristic --game racko:cards=40 --games 50 --seed 1
  parlour grade --run results/first heuristic --positions 5k
  parlour grade alphabeta:depth=6 --file positions.txt --format json")]
pub(super) struct Args {
    /// The player, as NAME or NAME:key=value,key=value, or two to compare; with --run, their labels
    #[arg(value_name = "PLAYER", required_unless_present = "run")]
    players: Vec<String>,

    /// The game: connect4, a board of connectx, or racko with any options [default: connect4]
    #[arg(long, value_name = "SPEC")]
    game: Option<String>,

    /// Grade the moves that these players, or all, made in this run folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["game", "phase", "file", "seed", "move_time", "sealed"])]
    run: Option<PathBuf>,

    /// Random positions to grade it on [default: 600]; with --run, the most moves to grade
    #[arg(long, value_name = "N", value_parser = |text: &str| flags::count_up_to(Grading::MAX_POSITIONS, text), allow_negative_numbers = true)]
    positions: Option<u64>,

    /// Take them from these phases only [default: all three in turn]
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true)]
    phase: Vec<Phase>,

    /// Use the positions in this text, CSV or JSON file, in place of random ones
    #[arg(long, value_name = "F", conflicts_with_all = ["positions", "phase"])]
    file: Option<PathBuf>,

    #[command(flatten)]
    list: ListFlags,

    /// In Rack-O, the games that it plays against the expert [default: 200]
    #[arg(long, value_name = "N", value_parser = flags::count, allow_negative_numbers = true)]
    games: Option<u64>,

    /// In Rack-O, the players at the table [default: 2]
    #[arg(long, value_name = "N")]
    table: Option<usize>,

    /// In Rack-O, the sampled worlds in which a doubtful decision is rolled out [default: 64]
    #[arg(long, value_name = "N", value_parser = flags::count)]
    worlds: Option<u64>,

    /// Seed for the positions and the player's random choices [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Write a folder with a row for each move: positions.csv, or in Rack-O decisions.csv
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Use that folder even if it holds something, and replace those files
    #[arg(long, requires = "out")]
    force: bool,

    #[command(flatten)]
    bots: BotFlags,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let grading = match &self.run {
            Some(run) => Grading::of_run(run, &self.players),
            None => Grading::new(&self.players[0]).with_each(&self.players[1..], Grading::against),
        };
        let grading = grading
            .with_each(self.positions, Grading::positions)
            .with_each(self.games, Grading::games)
            .with_each(self.table, Grading::table)
            .with_each(self.worlds, Grading::worlds)
            .with_each(self.game.as_ref(), Grading::game)
            .phases(self.phase.clone())
            .force(self.force)
            .with_each(self.file.as_ref().map(|path| self.list.file(path)), Grading::file)
            .with_each(self.seed, Grading::seed)
            .with_each(self.bots.move_time, Grading::move_time)
            .with_each(self.out.as_ref(), Grading::out);
        let context = self.threads.context(registry, console).sealed(self.bots.sealed);
        if !grading.is_racko(registry) {
            return grading.run_with(&context, |grades| self.print(grades, console));
        }
        let grades = grading.run_racko_in(&context)?;
        self.output.print(&grades, || grades.summary(), grades.warnings(), console)
    }

    fn print(&self, grades: &Grades, console: &Console) -> Result<()> {
        self.output.print(grades, || grades.summary(), &grades.caveats, console)?;
        grades
            .verdict()
            .filter(|_| self.output.format == Format::Csv)
            .inspect(|it| console.note(it));
        grades.forfeit_warnings().for_each(|warning| console.warn(&warning));
        Ok(())
    }
}
