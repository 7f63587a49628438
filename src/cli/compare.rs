use super::console::Console;
use super::flags::{self, RunFlags};
use super::runs;
use crate::error::Result;
use crate::lab::Comparison;
use crate::registry::Registry;

/// Play until it is known whether one player is stronger than another
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  parlour compare connect4 heuristic:centre=2 heuristic
  parlour compare racko heuristic slots --elo0 -5 --elo1 0 --out results/no-worse
  parlour compare racko:cards=40 expert heuristic --adjust-luck"
)]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value
    game: String,

    /// The player that may be stronger
    new: String,

    /// The player to beat
    base: String,

    /// A lead of this much Elo, or less, counts as not stronger
    #[arg(long, value_name = "ELO", default_value_t = Comparison::DEFAULT_TEST.elo0)]
    elo0: f64,

    /// A lead of this much Elo, or more, counts as stronger
    #[arg(long, value_name = "ELO", default_value_t = Comparison::DEFAULT_TEST.elo1)]
    elo1: f64,

    /// The chance of saying stronger when the lead is elo0
    #[arg(long, value_name = "P", default_value_t = Comparison::DEFAULT_TEST.alpha)]
    alpha: f64,

    /// The chance of saying not stronger when the lead is elo1
    #[arg(long, value_name = "P", default_value_t = Comparison::DEFAULT_TEST.beta)]
    beta: f64,

    /// Give up as undecided after this many games
    #[arg(long, alias = "games", value_name = "N", value_parser = flags::count, default_value_t = Comparison::DEFAULT_GAMES)]
    max_games: u64,

    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let Args { game, new, base, elo0, elo1, alpha, beta, max_games, run } = self;
        let comparison = Comparison::new(game, new, base).elo(elo0, elo1).error_rates(alpha, beta);
        runs::start(&run.apply(comparison.max_games(max_games)), &run, registry, console)
    }
}
