use std::path::PathBuf;

use itertools::Itertools;

use super::console::Console;
use super::flags::{self, BotFlags};
use crate::dice::fresh_seed;
use crate::error::{Error, ErrorKind, Result};
use crate::lab::{Check, Context, Diagnosis, Findings, Forfeit, Observer};
use crate::registry::{Named, Registry, submissions_in};
use crate::report::figures;
use crate::text::{counted, grouped, printable};

/// Every game is kept, to be compared with its repeat.
const MAX_GAMES: u64 = 100_000;

/// Try a bot against random, and explain each fault
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour check connect4 py:strategies/connect4/starter.py
  parlour check connect4 --submissions class --sealed
  parlour check connect4 kaggle:submission.tar.gz --strict
  parlour check racko:rules=official,bonus=true strategies/racko/starter.toml --table 4")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value; see 'parlour list'
    game: String,

    /// The bot: its file or folder, 'cmd:PROGRAM ARGUMENTS', or any other player
    #[arg(required_unless_present = "submissions", conflicts_with = "submissions")]
    player: Option<String>,

    /// Check each file or folder in this folder
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,

    /// Games to play. Each is played twice, to see whether the moves repeat
    #[arg(long, value_name = "N", value_parser = games, default_value_t = 12)]
    games: u64,

    /// Players at the table, with the bot
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=4), default_value_t = 2)]
    table: u8,

    /// Seed for the deals and the players' random choices [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Exit with 1 for a warning too, such as that Kaggle would refuse the agent
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    bots: BotFlags,
}

fn games(text: &str) -> Result<u64, String> {
    let games = flags::count(text).ok().filter(|&games| games <= MAX_GAMES);
    games.ok_or_else(|| format!("give a whole number from 1 to {}", grouped(MAX_GAMES)))
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let check = Check {
            game: self.game.clone(),
            table: self.table.into(),
            games: self.games,
            seed: self.seed.unwrap_or_else(fresh_seed),
            move_time: self.bots.move_time,
        };
        let context = Context::new(registry).threads(1).cancel(&flags::interrupt());
        let context = context.observer(console).sealed(self.bots.sealed);
        let players = self.players(&check, &context)?;
        console.note(&format!("playing against random with --seed {}", check.seed));

        let (mut failed, mut printed, is_class) = (Vec::new(), Ok(()), players.len() > 1);
        check.run_all(&players, &context, |findings| {
            console.end_progress();
            failed.extend((!findings.is_pass(self.strict)).then(|| findings.label.clone()));
            let (label, text) = (&findings.label, describe(&findings));
            let text = if is_class { format!("== {label}\n{text}\n") } else { text };
            printed = console.print(printable(&text));
            Ok(())
        })?;
        match printed {
            Ok(()) if failed.is_empty() && is_class => {
                console.print(format!("All {} passed.\n", players.len()))
            }
            printed if failed.is_empty() => printed,
            Err(error) if error.kind() != ErrorKind::ClosedPipe => Err(error),
            _ if is_class => Err(Error::failed(format!(
                "{} of {} did not pass the check: {}",
                failed.len(),
                players.len(),
                failed.join(", ")
            ))),
            _ => Err(Error::failed(format!("{} did not pass the check", failed[0]))),
        }
    }

    fn players(&self, check: &Check, context: &Context<'_>) -> Result<Vec<Named>> {
        if let Some(folder) = &self.submissions {
            return submissions_in(folder, &[]);
        }
        let player = self.player.as_deref().unwrap_or_default();
        let Some(class) = check.class_in(player, context)? else {
            return Ok(vec![Named::new(player)?]);
        };
        context.observer.note(&format!("{player} holds several bots, so each is checked"));
        Ok(class)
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
