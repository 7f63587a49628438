use super::console::Console;
use super::flags::{self, RunFlags, ShardFlag};
use super::runs;
use crate::error::Result;
use crate::lab::{HasRequest, RunRequest, Simulation};
use crate::registry::Registry;

/// Play many seeded games, and report who won
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour simulate connect4 heuristic random --games 1M --seed 1 --out results/first
  parlour simulate racko:rules=official heuristic slots slots --format json
  parlour simulate connect4 hard medium --openings suite.txt --games 200")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value; see 'parlour list'
    game: String,

    /// A player for each seat, in the same form, and with LABEL= in front if you like
    #[arg(value_name = "PLAYER")]
    players: Vec<String>,

    /// Games to play, such as 500, 10k or 1e6
    #[arg(long, value_name = "N", value_parser = flags::count, default_value_t = RunRequest::DEFAULT_GAMES, allow_negative_numbers = true)]
    games: u64,

    #[command(flatten)]
    shard: ShardFlag,

    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    fn simulation(&self) -> Simulation {
        let simulation = Simulation::new(&self.game, &self.players).games(self.games);
        self.shard.apply(self.run.apply(simulation))
    }

    pub(super) fn request(&self) -> RunRequest {
        self.simulation().request().clone()
    }

    pub(super) fn flags(&self) -> &RunFlags {
        &self.run
    }

    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        runs::start(&self.simulation(), &self.run, registry, console)
    }
}
