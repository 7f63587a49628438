//! `parlour play`: people at the keyboard, against any strategy or each other.

mod connect4;
mod history;
mod host;
mod input;
mod levels;
mod lineup;
mod name;
mod racko;
mod resume;
mod scores;
mod terminal;

use std::path::PathBuf;

use self::host::Sitting;
use self::name::Name;
use self::scores::ScoreFile;
use self::terminal::Terminal;
use super::console::Console;
use super::flags::{self, BotFlags};
use crate::dice::fresh_seed;
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::Connect4;
use crate::games::connectx::ConnectX;
use crate::games::racko::Racko;
use crate::lab::Context;
use crate::registry::Registry;

/// Play at the terminal, against any strategy or each other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour play connect4
  parlour play connect4 --level medium --first
  parlour play racko --name Ann --seat 2
  parlour play racko:rules=official --vs Ann=human --vs heuristic")]
pub(super) struct Args {
    /// connect4, connectx or racko, with any options as NAME:key=value,key=value; see 'parlour list'
    game: String,

    /// An opponent: any player, or human to share the keyboard. Repeat it to fill more seats
    /// [default: random in Connect 4, heuristic in Rack-O]
    #[arg(long, value_name = "PLAYER")]
    vs: Vec<String>,

    /// The computer's level: a number from 1, or a name such as easy. Type 'level' in a game for all
    #[arg(long, conflicts_with = "vs")]
    level: Option<String>,

    /// Your name [default: asked in Connect 4, Player 1 in Rack-O]
    #[arg(long, value_parser = Name::new)]
    name: Option<Name>,

    /// Your seat; seat 1 starts [default: drawn for each game in Connect 4, 1 in Rack-O]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,

    /// Move first: the same as --seat 1
    #[arg(long, conflicts_with = "seat")]
    first: bool,

    /// Offer a rematch and a review after a game of Rack-O, even when the input is a pipe
    #[arg(long)]
    rematch: bool,

    /// Take up a game after these moves. A game that you leave prints the whole command
    #[arg(long)]
    moves: Option<String>,

    /// Begin with this deal of the seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    deal: u64,

    /// Seed for the colours, the deals and the opponents' random choices [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Keep the Connect 4 high scores in this file [default: in your data directory]
    #[arg(long, value_name = "FILE")]
    scores: Option<PathBuf>,

    #[command(flatten)]
    bots: BotFlags,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let cancel = flags::interrupt();
        let sitting = Sitting {
            terminal: Terminal::new(console, cancel.clone()),
            registry,
            loading: Context::new(registry)
                .cancel(&cancel)
                .sealed(self.bots.sealed)
                .loading(self.bots.move_time)?,
            seed: self.seed.unwrap_or_else(fresh_seed),
            cancel,
        };
        let ending = self.play(&sitting).and_then(|()| sitting.terminal.check());
        let failure = ending.as_ref().err().map(Error::kind);
        if self.seed.is_none() && matches!(failure, None | Some(ErrorKind::Interrupted)) {
            // Told last, so that nothing comes before the menu and no cleared screen takes it.
            sitting
                .terminal
                .note(&format!("--seed {} gives the same colours and deals again", sitting.seed));
        }
        ending
    }

    fn play(&self, sitting: &Sitting<'_>) -> Result<()> {
        let registry = sitting.registry;
        let name = registry.find(&self.game)?.name();
        let scores = || ScoreFile::new(self.scores.clone(), &sitting.terminal);
        if let Ok(kind) = registry.kind::<Connect4>(name) {
            connect4::play(self, kind, sitting, &scores())
        } else if let Ok(kind) = registry.kind::<ConnectX>(name) {
            connect4::play(self, kind, sitting, &scores())
        } else if let Ok(kind) = registry.kind::<Racko>(name) {
            if self.scores.is_some() {
                sitting.terminal.note("Rack-O keeps no high scores, so --scores does nothing here");
            }
            racko::play(self, kind, sitting)
        } else {
            Err(Error::usage(format!(
                "only connect4, connectx and racko can be played by hand; try 'parlour simulate {name}'"
            )))
        }
    }
}
