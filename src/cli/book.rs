use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::console::Console;
use super::flags::{self, Threads};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::connect4::book::Book;
use crate::games::connect4::positions::{self, Entry};
use crate::games::connect4::{Solver, notation};
use crate::games::connectx::Shape;
use crate::lab::SolverPool;
use crate::lab::book::{self, BookBuild, Mismatch};
use crate::text::{counted, grouped};

/// Build, verify or export a Connect 4 opening book
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour book verify --positions 100
  parlour book export --depth 8 > book.txt
  parlour book build --out ply8.book --hash 4096")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(Build),
    Verify(Verify),
    Export(Export),
}

impl Args {
    pub(super) fn run(self, console: &Console) -> Result<()> {
        match self.command {
            Command::Build(build) => build.run(console),
            Command::Verify(verify) => verify.run(console),
            Command::Export(export) => export.run(console),
        }
    }
}

/// Solve every position to a depth; if stopped, the same command carries on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour book build --out ply8.book --hash 4096
  parlour book build --out line.book --from 4444443333 --depth 14")]
struct Build {
    /// The book to write. Until it is done, FILE.journal keeps the scores found so far
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The most discs in any of its positions, at most 12 past --from; 12 from the empty board takes over an hour
    #[arg(long, value_name = "PLIES", default_value_t = 8)]
    depth: usize,

    /// Hold only the positions that follow these moves
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,

    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    resources: Resources,
}

impl Build {
    fn run(self, console: &Console) -> Result<()> {
        let root = Entry::new(Shape::CLASSIC, self.from.as_deref().unwrap_or_default())
            .map_err(|fault| Error::usage(fault).within("--from"))?;
        let Build { ref out, depth, force, .. } = self;
        let build = BookBuild { root: root.state.cast(), depth, out, force };
        let book = self.resources.with_solvers(|solvers| build.run(solvers, console))?;
        console.end_progress();
        let (out, positions) = (self.out.display(), counted(book.positions() as u64, "position"));
        let bytes = grouped(book.as_bytes().len() as u64);
        console.print(format!("{out}: {positions} to ply {}, in {bytes} bytes\n", book.depth()))
    }
}

/// Solve a sample of a book's positions again, without the book
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour book verify
  parlour book verify my.book --positions 1k --seed 1")]
struct Verify {
    /// The book [default: the built-in one]
    file: Option<PathBuf>,

    /// Positions to solve again
    #[arg(long, value_name = "N", value_parser = flags::count, default_value_t = 50)]
    positions: u64,

    /// Seed for the sample [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    resources: Resources,
}

impl Verify {
    fn run(self, console: &Console) -> Result<()> {
        let book = Book::open(self.file.as_deref())?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let count = self.positions.min(book.positions() as u64);
        let verify =
            |pool: &SolverPool<'_>| book::verify(&book, count as usize, seed, pool, console);
        let mismatches = self.resources.with_solvers(verify)?;
        console.end_progress();
        for Mismatch { position, in_book, solved } in &mismatches {
            let moves = positions::spelt(notation::digits(position.moves()));
            console.print(format!("{moves} scores {solved}, but the book says {in_book}\n"))?;
        }
        let all = counted(book.positions() as u64, "position");
        let sample = format!("solved {} of the book's {all} again, seed {seed}", grouped(count));
        match mismatches.len() {
            0 => console.print(format!("{sample}: all agree\n")),
            wrong => Err(Error::failed(format!("{sample}: {wrong} wrong; build it again"))),
        }
    }
}

/// Print a line of moves and score for each of a book's positions, without mirror images
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour book export --depth 8 > book.txt
  parlour book export my.book | parlour solve --no-book")]
struct Export {
    /// The book [default: the built-in one]
    file: Option<PathBuf>,

    /// Only the positions of up to this many discs [default: all]
    #[arg(long, value_name = "PLIES")]
    depth: Option<usize>,
}

impl Export {
    fn run(self, console: &Console) -> Result<()> {
        let book = Book::open(self.file.as_deref())?;
        let mut out = BufWriter::with_capacity(1 << 16, console);
        let written =
            book.entries(self.depth.unwrap_or(book.depth())).try_for_each(|(state, score)| {
                writeln!(out, "{} {score}", positions::spelt(notation::digits(state.moves())))
            });
        written.and_then(|()| out.flush()).map_err(Error::output)
    }
}

#[derive(clap::Args)]
pub(super) struct Hash {
    /// Megabytes for the transposition table, which all threads share
    #[arg(long, value_name = "MB", default_value_t = Solver::DEFAULT_MEGABYTES)]
    hash: usize,
}

impl Hash {
    pub(super) fn solver(&self, shape: Shape) -> Result<Solver<Shape>> {
        Solver::for_shape(shape, self.hash).map_err(|error| Error::usage(error).within("--hash"))
    }
}

#[derive(clap::Args)]
struct Resources {
    #[command(flatten)]
    hash: Hash,

    #[command(flatten)]
    threads: Threads,
}

impl Resources {
    fn with_solvers<T>(&self, work: impl FnOnce(&SolverPool<'_>) -> Result<T>) -> Result<T> {
        let (solver, executor) =
            (self.hash.solver(Shape::CLASSIC)?.without_book(), self.threads.executor()?);
        work(&SolverPool::new(&solver, &executor))
    }
}
