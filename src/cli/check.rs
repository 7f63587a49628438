use itertools::Itertools;

use super::console::Console;
use super::flags::{self, MoveTime};
use crate::dice::fresh_seed;
use crate::error::{Error, ErrorKind, Result};
use crate::lab::{Check, Diagnosis, Findings, Forfeit, Observer};
use crate::registry::Registry;
use crate::report::figures;
use crate::runner::Executor;
use crate::text::{counted, grouped, printable};

/// Every game is kept, to be compared with its repeat.
const MAX_GAMES: u64 = 100_000;

/// Try a bot against random, and explain each fault
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour check connect4 py:strategies/connect4/starter.py
  parlour check connect4 kaggle:submission.tar.gz --strict
  parlour check racko:rules=official,bonus=true strategies/racko/starter.toml --table 4")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value; see 'parlour list'
    game: String,

    /// The bot: 'cmd:PROGRAM ARGUMENTS', kaggle:FILE, a strategy file, or any other player
    player: String,

    /// Games to play. Each is played twice, to see whether the moves repeat
    #[arg(long, value_name = "N", value_parser = games, default_value_t = 12)]
    games: u64,

    /// Players at the table, with the bot
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=4), default_value_t = 2)]
    table: u8,

    /// Seed for all deals and dice [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Exit with 1 for a warning too, such as that Kaggle would refuse the agent
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    move_time: MoveTime,
}

fn games(text: &str) -> Result<u64, String> {
    let games = flags::count(text).ok().filter(|&games| games <= MAX_GAMES);
    games.ok_or_else(|| format!("give a whole number from 1 to {}", grouped(MAX_GAMES)))
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let check = Check {
            game: self.game,
            player: self.player,
            table: self.table.into(),
            games: self.games,
            seed: self.seed.unwrap_or_else(fresh_seed),
            move_time: self.move_time.move_time,
        };
        console.note(&format!("playing against random with --seed {}", check.seed));
        let findings =
            check.run(registry, &Executor::new(Some(1), flags::interrupt())?, console)?;
        console.end_progress();
        match console.print(printable(&describe(&findings))) {
            printed if findings.is_pass(self.strict) => printed,
            Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
            _ => Err(Error::failed(format!("{} did not pass the check", findings.label))),
        }
    }
}

fn describe(findings: &Findings) -> String {
    let notes = findings.notes.iter().map(|note| format!("{note}\n"));
    let warnings = findings.warnings.iter().map(|warning| format!("warning: {warning}\n"));
    [describe_games(findings)].into_iter().chain(notes).chain(warnings).collect()
}

fn describe_games(findings: &Findings) -> String {
    let (label, games) = (&findings.label, counted(findings.games, "game"));
    let pace = findings.thinking.seconds_per_turn().map(figures::duration);
    let pace = pace.map(|time| format!(", taking {time} a turn")).unwrap_or_default();
    let sound = format!("{label} played {games} with no fault{pace}.");
    match &findings.diagnosis {
        Diagnosis::Repeats => format!("{sound}\nIt repeats its moves under one seed.\n"),
        Diagnosis::Varies { game } => format!(
            "{sound}\nIt does not repeat its moves under one seed: game {game} went another way \
             the second time.\nFor runs that repeat, seed its dice from the seed of each game, \
             look at no clock,\nand carry nothing over from game to game.\n"
        ),
        Diagnosis::Forfeits(forfeits) => describe_forfeits(forfeits),
        Diagnosis::Broken(reason) => format!("{label} {reason}\n"),
    }
}

/// A fault that recurs is explained once.
fn describe_forfeits(forfeits: &[Forfeit]) -> String {
    let headline = |forfeit: &Forfeit| forfeit.explanation.lines().next().map(str::to_owned);
    let describe = |first: &Forfeit| {
        let alike = forfeits.iter().filter(|other| headline(other) == headline(first));
        let recurrences = alike.skip(1).map(|other| format!("game {}", other.game)).join(", ");
        let mut text = format!(
            "Game {} was forfeited ({}): the bot {}\n",
            first.game,
            first.reason.name(),
            first.explanation
        );
        if !recurrences.is_empty() {
            text += &format!("The same happened in {recurrences}.\n");
        }
        text
    };
    forfeits.iter().unique_by(|forfeit| headline(forfeit)).map(describe).join("\n")
}
