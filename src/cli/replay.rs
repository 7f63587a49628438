use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::console::Console;
use super::flags::Threads;
use crate::error::{Error, Result};
use crate::game::Seat;
use crate::lab::{Archive, Monitor, Replayed};
use crate::registry::Registry;
use crate::runner::{Crew, Detail};
use crate::store::{Record, RunStatus, Summary, audit};
use crate::text::{counted, printable};

/// Show one game of a run, check them all, or export them as training data
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("what").args(["game", "verify", "export"]).required(true).multiple(true),
    after_help = "\
Examples:
  parlour replay results/first --game 7 --analyse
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

    /// In Connect 4, mark the moves that changed the outcome under perfect play
    #[arg(long, alias = "analyze", requires = "game", conflicts_with = "export")]
    analyse: bool,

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
        let (archive, crew) = (Archive::open(&self.folder, registry)?, self.threads.crew()?);
        if archive.manifest.status != RunStatus::Finished {
            console.warn(&format!(
                "this run is unfinished, with {} so far",
                counted(archive.manifest.games_done, "game")
            ));
        }
        match self.game {
            Some(game) if self.export => {
                console.print(decisions(&archive, &archive.game(game, Detail::Decisions, &crew)?))
            }
            Some(game) => self.show(&archive, game, &crew, console),
            None if self.export => archive.each_game(Detail::Decisions, &crew, console, |game| {
                console.print(decisions(&archive, game))
            }),
            None => self.verify(&archive, &crew, console),
        }
    }

    fn verify(&self, archive: &Archive<'_>, crew: &Crew, console: &Console) -> Result<()> {
        let faults = audit(&self.folder, &Summary::new(&archive.manifest));
        if !faults.is_empty() {
            return Err(Error::failed(faults.iter().format("\n")));
        }
        archive.each_game(Detail::None, crew, console, |_| Ok(()))?;
        console.end_progress();
        let how = match archive.manifest.plan.record {
            Record::Moves => "their moves follow the rules, and end as recorded",
            Record::Games => "played again from the seed, each ends as recorded",
            Record::None => "played again from the seed, they give the recorded totals",
        };
        console
            .print(format!("{} verified: {how}.\n", counted(archive.manifest.games_done, "game")))
    }

    fn show(&self, archive: &Archive<'_>, game: u64, crew: &Crew, console: &Console) -> Result<()> {
        let plan = &archive.manifest.plan;
        if self.analyse && plan.game.name != "connect4" {
            return Err(Error::usage("--analyse needs perfect play, which only connect4 has"));
        }
        let Replayed { fixture, record, transcript } =
            archive.game(game, Detail::Pictures, crew)?;
        if plan.record == Record::None {
            console.note(
                "this run kept no rows, so the game is played from its seed and is not checked",
            );
        }
        let name = |seat: Seat| format!("seat {seat}, {}", archive.label(fixture, seat));
        let mut remarks = match self.analyse {
            true => {
                crate::lab::turning_points(record.moves(), transcript.steps.len(), &crew.interrupt)?
            }
            false => Vec::new(),
        };
        remarks.resize(transcript.steps.len(), None);

        let seats = Seat::all(plan.game.seats).map(name).join("; ");
        let mut text = format!(
            "{}: game {game}, deal {}, seed {}\n{seats}\n\n",
            plan.game.spec, fixture.deal, plan.seed
        );
        text.extend(transcript.picture);
        for (step, remark) in transcript.steps.iter().zip(&remarks) {
            let Some(picture) = &step.picture else { continue };
            let remark = remark.as_ref().map(|remark| format!("?? {remark}\n")).unwrap_or_default();
            text += &format!("\nTurn {}: {}\n{picture}{remark}", step.turn, name(step.seat));
        }
        let winner =
            record.outcome.winner().map(|seat| format!(" {} wins.", archive.label(fixture, seat)));
        text += &format!("\nThe game is {}.{}\n", record.describe(), winner.unwrap_or_default());
        if self.analyse {
            let turns =
                transcript.steps.iter().zip(&remarks).filter(|(_, remark)| remark.is_some());
            text += &match turns.map(|(step, _)| step.turn).join(", ") {
                turns if turns.is_empty() => "No move changed the outcome.\n".to_owned(),
                turns => format!("Turns that changed the outcome: {turns}.\n"),
            };
        }
        console.print(printable(&text))
    }
}

/// A line of JSON for each decision of a game.
fn decisions(archive: &Archive<'_>, game: &Replayed<'_>) -> String {
    let mut lines = String::new();
    for step in &game.transcript.steps {
        let (fixture, outcome) = (game.fixture, game.record.outcome);
        let mut line = json!({"game": fixture.game, "turn": step.turn, "seat": step.seat});
        line["player"] = archive.label(fixture, step.seat).into();
        for (key, value) in step.decision.iter().filter_map(|it| it.as_object()).flatten() {
            line[key] = value.clone();
        }
        (line["outcome"], line["result"]) =
            (outcome.ending().name().into(), json!(outcome.result(step.seat)));
        lines += &format!("{line}\n");
    }
    lines
}
