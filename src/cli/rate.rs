use super::console::Console;
use super::flags::{self, BotFlags, Output, Threads, WithEach};
use crate::error::Result;
use crate::lab::Rating;
use crate::registry::Registry;

/// Place players on a fixed scale, on which random is 0
///
/// Each plays the scale's anchors, mostly those of about its own strength. The number means the same
/// on any machine and in any release, whoever else is rated.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour rate connect4 heuristic mcts --seed 1
  parlour rate racko py:bot.py --games 10k --format json")]
pub(super) struct Args {
    /// The game, with its default rules
    game: String,

    /// The players, each as NAME or NAME:key=value,key=value, with an optional LABEL= in front
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,

    /// Games for each player, at least 100 [default: until its interval is within ±30, or 2,000]
    #[arg(long, value_name = "N", value_parser = flags::count, allow_negative_numbers = true)]
    games: Option<u64>,

    /// Seed for the deals and the players' random choices [default: chosen and printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    bots: BotFlags,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let (rated, ending) = Rating::new(self.game, self.players)
            .with_each(self.games, Rating::games)
            .with_each(self.seed, Rating::seed)
            .with_each(self.bots.move_time, Rating::move_time)
            .run_for_as_long_as_it_can(
                &self.threads.context(registry, console).sealed(self.bots.sealed),
            )?;
        if !rated.players().is_empty() {
            self.output.print(&rated, || rated.sheet(), &rated.warnings(), console)?;
        }
        ending
    }
}
