mod style;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use self::style::Style;
use super::book::Hash;
use super::console::Console;
use super::flags::{Format, Output, Threads};
use super::positions::ListFlags;
use crate::error::{Error, Result};
use crate::games::connect4::book::Book;
use crate::games::connect4::positions::{Options, Source, Spelling};
use crate::games::connectx::{Shape, Solver};
use crate::lab::SolverPool;
use crate::lab::solve::Solving;
use crate::registry::Registry;
use crate::text::quoted;

/// Give the exact score of Connect 4 and Connect X positions
///
/// A score is for the side to move: 0 for a draw, positive for a win and negative for a loss. In
/// Connect 4, its size is 22 minus the number of discs that the winner plays. On any board, it is 1
/// more than half the cells that are free at the end.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour solve 4453 ddecf
  parlour solve - --all-moves
  parlour solve - --game connectx:columns=6,rows=5
  parlour solve --file positions.txt --no-book --hash 1024
  parlour solve --file games.csv --column position --from-zero")]
pub(super) struct Args {
    /// Positions as their moves, as column numbers from 1 or letters from a; - is the empty board [default: read
    /// standard input]
    moves: Vec<String>,

    /// The game: connect4, or a board of connectx
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    game: String,

    /// Read moves or boards from this text, CSV or JSON file, and check any scores that it holds
    #[arg(long, value_name = "F", conflicts_with = "moves")]
    file: Option<PathBuf>,

    #[command(flatten)]
    list: ListFlags,

    /// Score each column, with - for a full one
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
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        self.check_arguments(registry, console)?;
        let shape = Shape::of_game(&self.game, registry)?;
        let (executor, style) = (self.threads.executor()?, self.style());
        let solvers = SolverPool::new(&self.solver(shape)?, &executor);
        if matches!(style, Style::Csv) && !self.output.no_header {
            console.print(style::csv_header(shape, self.all_moves))?;
        }
        let ListFlags { column, from_zero } = self.list.clone();
        let options =
            Options { column, spelling: Spelling { shape, from_zero }, ..Options::default() };
        let solving = Solving { source: self.source(), options, all_moves: self.all_moves };
        solving.run(&solvers, console, |solved| {
            let lines = solved.iter().map(|(entry, solution)| style.line(entry, solution) + "\n");
            console.print(String::from_iter(lines))
        })
    }

    /// Catches two habits from `analyse`, which takes a game and then its moves one by one.
    fn check_arguments(&self, registry: &Registry, console: &Console) -> Result<()> {
        if let Some(game) = self.moves.first().filter(|first| registry.find(first).is_ok()) {
            return Err(Error::usage(format!("{} is a game, and not a position", quoted(game)))
                .suggest("give the position first, and the game with --game"));
        }
        if self.moves.len() > 1 && self.moves.iter().all(|it| it.len() == 1 && it != "-") {
            let (count, joined) = (self.moves.len(), self.moves.concat());
            console.warn(&format!("these are {count} positions; for one game, write {joined}"));
        }
        Ok(())
    }

    fn solver(&self, shape: Shape) -> Result<Solver> {
        let solver = self.hash.solver(shape)?;
        match &self.book {
            None if self.no_book => Ok(solver.without_book()),
            None => Ok(solver),
            Some(path) if shape == Shape::CLASSIC => Ok(solver.with_book(Book::open(Some(path))?)),
            Some(_) => Err(Error::usage("a book is for the board of connect4; leave out --book")),
        }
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
