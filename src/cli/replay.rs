use std::io::{BufWriter, Write};
use std::path::PathBuf;

use itertools::Itertools;

use super::console::Console;
use super::flags::Threads;
use crate::error::{Error, Result};
use crate::game::Seat;
use crate::lab::{Archive, Context, Observer, Replayed, Review};
use crate::registry::Registry;
use crate::runner::{Detail, Executor, Step};
use crate::store::{Record, RunStatus, files};
use crate::text::{counted, printable};

/// Show one game of a run, check them all, or export them as training data
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").args(["game", "verify", "export"]).required(true).multiple(true),
    after_help = "\
Examples:
  parlour replay results/first --game 7 --analyse
  parlour replay results/first --game 7 --html game.html
  parlour replay results/first --verify
  parlour replay results/first --export > decisions.jsonl"
)]
pub(super) struct Args {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Show this game turn by turn, with the hidden cards open; games count from 0
    #[arg(long, value_name = "N", value_parser = game_number)]
    game: Option<u64>,

    /// Mark the moves that changed the outcome; in Rack-O, the costly decisions and the luck
    #[arg(long, alias = "analyze", requires = "game", conflicts_with = "export")]
    analyse: bool,

    /// Write that game to this file, as a page to step through
    #[arg(long, value_name = "FILE", requires = "game", conflicts_with = "export")]
    html: Option<PathBuf>,

    /// Check every game against the rules, and the totals against the games
    #[arg(long, conflicts_with_all = ["game", "export"])]
    verify: bool,

    /// Print a line of JSON for every decision, or for those of --game
    #[arg(long)]
    export: bool,

    #[command(flatten)]
    threads: Threads,
}

fn game_number(text: &str) -> Result<u64, &'static str> {
    let number =
        crate::spec::quantity::parse_integer(text).and_then(|number| number.try_into().ok());
    number.ok_or("give a game's number, from the column 'game' of games.csv")
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let (archive, context) =
            (Archive::open(&self.folder, registry)?, self.threads.context(registry, console));
        let executor = context.executor()?;
        if archive.manifest.status != RunStatus::Finished {
            console.warn(&format!(
                "this run is unfinished, with {} so far",
                counted(archive.manifest.games_done, "game")
            ));
        }
        let (cancel, mut out) = (&executor.interrupt, BufWriter::with_capacity(1 << 16, console));
        match self.game {
            Some(game) if self.export => {
                archive.export_game(&archive.game(game, cancel)?, cancel, &mut out)
            }
            Some(game) => self.show(&archive, game, &context, console, &mut out),
            None if self.export => archive.export(executor, console, &mut out),
            None => self.verify(&archive, executor, console),
        }?;
        out.flush().map_err(Error::output)
    }

    fn verify(&self, archive: &Archive<'_>, executor: &Executor, console: &Console) -> Result<()> {
        archive.verify(executor, console)?;
        console.end_progress();
        let how = match archive.manifest.plan.record {
            Record::Moves => "their moves follow the rules, and end as recorded",
            Record::Games => "played again from the seed, each ends as recorded",
            Record::None => "played again from the seed, they give the recorded totals",
        };
        console
            .print(format!("{} verified: {how}.\n", counted(archive.manifest.games_done, "game")))
    }

    fn show(
        &self,
        archive: &Archive<'_>,
        game: u64,
        context: &Context<'_>,
        console: &Console,
        out: &mut impl Write,
    ) -> Result<()> {
        let (plan, executor) = (&archive.manifest.plan, context.executor()?);
        let replayed = archive.game(game, &executor.interrupt)?;
        let Replayed { fixture, ref record, .. } = replayed;
        if plan.record == Record::None {
            console.note(
                "this run kept no rows, so the game is played from its seed and is not checked",
            );
        }
        let name = |seat: Seat| format!("seat {seat}, {}", archive.label(fixture, seat));
        let review = self.analyse.then(|| Review::of(archive, &replayed, context));
        let Review { remarks, conclusion } = review.transpose()?.unwrap_or_default();
        console.end_progress();

        let mut say =
            |text: String| out.write_all(printable(&text).as_bytes()).map_err(Error::output);
        if let Some(path) = &self.html {
            let mut page = archive.game_page(&replayed, remarks, &executor.interrupt)?;
            page.verdict = conclusion;
            // Another kind of file is more likely a slip than something to replace.
            files::check_writable(
                path,
                path.extension().is_some_and(|it| it == "html" || it == "htm"),
            )
            .map_err(|error| {
                Error::failed(error.reason()).suggest("name a file that ends in .html")
            })?;
            files::replace(path, page.to_html().as_bytes())?;
            return say(format!("{}\n", path.display()));
        }
        let seats = Seat::all(plan.game.seats).map(name).join("; ");
        let (spec, deal, seed) = (&plan.game.spec, fixture.deal, plan.seed);
        say(format!("{spec}: game {game}, deal {deal}, seed {seed}\n{seats}\n\n"))?;
        let mut remarks = remarks.into_iter();
        archive.tell(&replayed, Detail::Pictures, &executor.interrupt, |step| match step {
            Step::Dealt { picture } => say(picture),
            Step::Turn { seat, turn, picture } => {
                let remark = remarks.next().flatten();
                let remark = remark.map(|remark| format!("?? {remark}\n")).unwrap_or_default();
                say(format!("\nTurn {turn}: {}\n{picture}{remark}", name(seat)))
            }
            Step::Diagram { .. } | Step::Decision { .. } => Ok(()),
        })?;

        let winner =
            record.outcome.winner().map(|seat| format!(" {} wins.", archive.label(fixture, seat)));
        say(format!("\nThe game is {}.{}\n", record.describe(), winner.unwrap_or_default()))?;
        conclusion.into_iter().try_for_each(|sentence| say(sentence + "\n"))
    }
}
