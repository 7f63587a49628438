mod answer;
mod in_order;
pub(super) mod input;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use self::answer::{Answer, Style};
use self::in_order::in_order;
use self::input::{Complaints, Item, Source};
use super::book::Hash;
use super::console::Console;
use super::flags::{Format, Output, Threads};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::games::connect4::Solver;
use crate::games::connect4::book::Book;
use crate::lab::Monitor;
use crate::report::figures;
use crate::text::counted;

/// Give the exact score of Connect 4 positions
///
/// A score is for the side to move: 0 for a draw, and otherwise 22 less the discs that the winner
/// has played at the end, positive for a win and negative for a loss.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour solve 4453 ddecf
  parlour solve - --all-moves
  parlour solve --file positions.txt --no-book --hash 1024")]
pub(super) struct Args {
    /// Positions as their moves, in columns 1 to 7 or a to g; - is the empty board [default: read
    /// standard input]
    moves: Vec<String>,

    /// Read a position from each line of this file, and check its score if one follows it
    #[arg(long, value_name = "F", conflicts_with = "moves")]
    file: Option<PathBuf>,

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
        let (started, crew, solver) = (Instant::now(), self.threads.crew()?, self.solver(console)?);
        let mut solvers: Vec<Solver> = (0..crew.threads()).map(|_| solver.fork()).collect();
        let (source, style) = (self.source(), self.style());
        let mut printer = Printer::new(&source, console, style);
        if matches!(style, Style::Csv) && !self.output.no_header {
            console.print(Answer::csv_header(self.all_moves))?;
        }
        let solve = |solver: &mut Solver, item: &Item, stop: &Cancel| match &item.entry {
            Ok(entry) => {
                let query = solver.until(stop.flag());
                Answer::find(query, entry.state.board(), self.all_moves).ok().map(Some)
            }
            Err(_) => Some(None),
        };
        source.read(console, &crew.interrupt, |items| {
            printer.read += items.len() as u64;
            in_order(&crew, &mut solvers, &items, solve, |ready| printer.print(&ready))
        })?;
        if printer.checked > 0 || self.file.is_some() && printer.solved > 0 {
            let time = figures::duration(started.elapsed().as_secs_f64());
            let solved = counted(printer.solved, "position");
            let checked = counted(printer.checked, "expected score");
            console.note(&format!("solved {solved} in {time}, and checked {checked}"));
        }
        printer.complaints.verdict(printer.solved)
    }

    fn solver(&self, console: &Console) -> Result<Solver> {
        let solver = self.hash.solver()?.without_book();
        Ok(match (self.no_book, &self.book) {
            (true, _) => solver,
            (false, Some(path)) => solver.with_book(Book::open(Some(path))?),
            (false, None) => match Book::open(None) {
                Ok(book) => solver.with_book(book),
                Err(error) => {
                    console.warn(&format!("{error}; searching without it"));
                    solver
                }
            },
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

/// Prints answers and complaints in the order of their lines, and counts them.
struct Printer<'a> {
    console: &'a Console,
    complaints: Complaints<'a>,
    style: Style,
    read: u64,
    printed: u64,
    solved: u64,
    checked: u64,
}

impl<'a> Printer<'a> {
    fn new(source: &'a Source, console: &'a Console, style: Style) -> Printer<'a> {
        let complaints = Complaints::new(source, console);
        Printer { console, complaints, style, read: 0, printed: 0, solved: 0, checked: 0 }
    }

    fn print(&mut self, ready: &[(&Item, &Option<Answer>)]) -> Result<()> {
        let mut lines = String::new();
        for &(Item { number, entry }, answer) in ready {
            if let (Ok(entry), Some(answer)) = (entry, answer) {
                self.solved += 1;
                self.checked += u64::from(entry.expected.is_some());
                lines += &answer.line(entry, self.style);
                lines.push('\n');
                if let Some(contradiction) = answer.contradiction(entry) {
                    self.console.print(std::mem::take(&mut lines))?;
                    self.complaints.contradict(*number, &contradiction);
                }
            } else if let Err(fault) = entry {
                self.console.print(std::mem::take(&mut lines))?;
                self.complaints.refuse(*number, fault);
            }
        }
        self.console.print(lines)?;
        self.printed += ready.len() as u64;
        match self.printed < self.read {
            true => self.console.progress(self.printed, self.read, ""),
            false => self.console.end_progress(),
        }
        Ok(())
    }
}
