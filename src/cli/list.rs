use comfy_table::{Table, presets};

use super::console::Console;
use crate::error::Result;
use crate::registry::{AnyGame, Listing, Registry};

/// Show the games and players, with their options, defaults and ranges
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour list
  parlour list racko")]
pub(super) struct Args {
    /// Show only this game
    game: Option<String>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let games = match &self.game {
            Some(name) => vec![registry.find(name)?],
            None => registry.games().collect(),
        };
        console.print(games.into_iter().map(describe).collect::<Vec<_>>().join("\n"))
    }
}

fn describe(game: &dyn AnyGame) -> String {
    let listings = game.listings();
    let players: String = listings[1..].iter().map(|player| entry(player, "  ")).collect();
    format!("{}\nPlayers of {}:\n{players}", entry(&listings[0], ""), game.name())
}

fn entry(listing: &Listing<'_>, indent: &str) -> String {
    let mut options = Table::new();
    options.load_style(presets::NOTHING);
    for param in listing.params {
        let default = param.default.as_ref().map(|value| format!("={value}")).unwrap_or_default();
        options.add_row([
            format!("{}{default}", param.name),
            param.range(),
            param.about.to_owned(),
        ]);
    }
    let lines = options.lines().map(|line| format!("{indent}  {}\n", line.trim_end()));
    format!("{indent}{}: {}\n{}", listing.name, listing.about, lines.collect::<String>())
}
