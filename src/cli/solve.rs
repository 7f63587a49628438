mod style;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use self::style::Style;
use super::book::Hash;
use super::console::Console;
use super::flags::{Format, Output, Threads};
use super::positions::ListFlags;
use crate::error::Result;
use crate::games::connect4::Solver;
use crate::games::connect4::book::Book;
use crate::games::connect4::positions::{Options, Source};
use crate::lab::SolverPool;
use crate::lab::solve::Solving;

/// Give the exact score of Connect 4 positions
///
/// A score is for the side to move: 0 for a draw, and otherwise 22 less the discs that the winner
/// has played at the end, positive for a win and negative for a loss.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour solve 4453 ddecf
  parlour solve - --all-moves
  parlour solve --file positions.txt --no-book --hash 1024
  parlour solve --file games.csv --column position --from-zero")]
pub(super) struct Args {
    /// Positions as their moves, in columns 1 to 7 or a to g; - is the empty board [default: read
    /// standard input]
    moves: Vec<String>,

    /// Read moves or boards from this text, CSV or JSON file, and check any scores that it holds
    #[arg(long, value_name = "F", conflicts_with = "moves")]
    file: Option<PathBuf>,

    #[command(flatten)]
    list: ListFlags,

    /// Score each of the seven columns, with - for a full one
    #[arg(long)]
    all_moves: bool,

    /// Search even the openings, which takes seconds each
    #[arg(long)]
    no_book: bool,

    /// Use this book from 'parlour book build' in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,

    #[command(flatten)]
    hash: Hash,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, console: &Console) -> Result<()> {
        let (executor, style) = (self.threads.executor()?, self.style());
        let solvers = SolverPool::new(&self.solver()?, &executor);
        if matches!(style, Style::Csv) && !self.output.no_header {
            console.print(style::csv_header(self.all_moves))?;
        }
        let ListFlags { column, from_zero } = self.list.clone();
        let options = Options { column, from_zero, ..Options::default() };
        let solving = Solving { source: self.source(), options, all_moves: self.all_moves };
        solving.run(&solvers, console, |solved| {
            let lines = solved.iter().map(|(entry, solution)| style.line(entry, solution) + "\n");
            console.print(String::from_iter(lines))
        })
    }

    fn solver(&self) -> Result<Solver> {
        let solver = self.hash.solver()?;
        Ok(match self.no_book {
            true => solver.without_book(),
            false => solver.with_book(Book::open(self.book.as_deref())?),
        })
    }

    fn source(&self) -> Source {
        match &self.file {
            Some(path) => Source::file(path.clone()),
            None if self.moves.is_empty() => Source::StandardInput,
            None => Source::Arguments(self.moves.clone()),
        }
    }

    fn style(&self) -> Style {
        match self.output.format {
            Format::Table if io::stdout().is_terminal() => Style::Worded,
            Format::Table => Style::Plain,
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
        }
    }
}
