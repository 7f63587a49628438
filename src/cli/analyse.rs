use super::console::Console;
use super::flags::{Output, Threads};
use crate::error::Result;
use crate::lab::Analysis;
use crate::registry::Registry;

/// Review a Connect 4 game move by move, and give the best moves now
///
/// A blunder turns a win into a draw or a loss, or a draw into a loss. An inaccuracy keeps the
/// result, but wins later or loses sooner than it might.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour analyse connect4 4453
  parlour analyse connect4 3 3 4 2 --from-zero --format json")]
pub(super) struct Args {
    /// The game: connect4, or a board of connectx
    game: String,

    /// Its moves, in columns from 1 or from a [default: the empty board]
    moves: Vec<String>,

    /// The moves count the columns from 0
    #[arg(long)]
    from_zero: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let context = self.threads.context(registry, console);
        let analysis =
            Analysis::as_typed(&self.game, &self.moves.join(" "), self.from_zero, &context)?;
        self.output.print(&analysis, || analysis.sheet(), &[], console)
    }
}
