//! `parlour play`: people at the keyboard, against any strategy or each other.

mod connect4;
mod host;
mod input;
mod name;
mod racko;
mod scores;
mod terminal;

use std::path::PathBuf;

use self::host::Sitting;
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
use crate::lab::Observer;
use crate::registry::Registry;

/// Play at the terminal, against any strategy or each other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour play connect4
  parlour play connect4 --vs heuristic --first
  parlour play racko
  parlour play racko:rules=official --vs Ann=human --vs heuristic")]
pub(super) struct Args {
    /// connect4, connectx or racko, with any options as NAME:key=value,key=value; see 'parlour list'
    game: String,

    /// An opponent: any player, or human to share the keyboard. Repeat it to fill more seats
    /// [default: random in Connect 4, heuristic in Rack-O]
    #[arg(long, value_name = "PLAYER")]
    vs: Vec<String>,

    /// Take white in Connect 4, and so move first. In Rack-O you always start
    #[arg(long)]
    first: bool,

    /// Seed for the colours, the deals and the opponents' dice [default: chosen and printed]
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
            context: Context::new(registry)
                .cancel(&cancel)
                .sealed(self.bots.sealed)
                .loading(self.bots.move_time)?,
            seed: self.seed.unwrap_or_else(fresh_seed),
            cancel,
        };
        let ending = self.play(registry, &sitting, console).and_then(|()| sitting.terminal.check());
        let failure = ending.as_ref().err().map(Error::kind);
        if self.seed.is_none() && matches!(failure, None | Some(ErrorKind::Interrupted)) {
            // Told last, so that nothing comes before the menu and no cleared screen takes it.
            console.note(&format!("--seed {} repeats this sitting", sitting.seed));
        }
        ending
    }

    fn play(&self, registry: &Registry, sitting: &Sitting<'_>, console: &Console) -> Result<()> {
        let name = registry.find(&self.game)?.name();
        let scores = || ScoreFile::new(self.scores.clone(), &sitting.terminal);
        if let Ok(kind) = registry.kind::<Connect4>(name) {
            connect4::play(self, kind, sitting, &scores())
        } else if let Ok(kind) = registry.kind::<ConnectX>(name) {
            connect4::play(self, kind, sitting, &scores())
        } else if let Ok(kind) = registry.kind::<Racko>(name) {
            if self.scores.is_some() {
                console.note("Rack-O keeps no high scores, so --scores does nothing here");
            }
            racko::play(self, kind, sitting)
        } else {
            Err(Error::usage(format!(
                "only connect4, connectx and racko can be played by hand; try 'parlour simulate {name}'"
            )))
        }
    }
}
