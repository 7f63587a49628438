//! Playing a run and telling how it went, for every command that has one.

use std::io::{self, IsTerminal};

use super::console::Console;
use super::flags::{Format, Output, RunFlags};
use crate::error::{Error, Result};
use crate::lab::{Context, Observer, Run, RunBuilder};
use crate::registry::Registry;
use crate::report::figures;
use crate::store::{Manifest, RunFolder, RunStatus, Summary};
use crate::text::grouped;

pub(super) fn start(
    builder: &impl RunBuilder,
    flags: &RunFlags,
    registry: &Registry,
    console: &Console,
) -> Result<()> {
    let context = flags.threads.context(registry, console).sealed(flags.bots.sealed);
    play(builder.start(&context)?, &context, &flags.output, console)
}

/// Prints the results so far even when the run ends early.
pub(super) fn play(
    mut run: Run,
    context: &Context<'_>,
    output: &Output,
    console: &Console,
) -> Result<()> {
    let had_games_to_play = run.manifest.status != RunStatus::Finished;
    let ending = run.play(context);
    console.end_progress();
    let summary = run.summary();
    let has_results = ending.is_ok() || summary.games() > 0;
    let printed = if has_results { print(&summary, output, console) } else { Ok(()) };
    ending.map_err(|error| with_way_on(error, &run))?;
    printed?;
    if !had_games_to_play {
        return Ok(());
    }
    let speed = grouped(summary.games_per_second().unwrap_or(0.0) as u64);
    let time = figures::duration(summary.manifest.timings.seconds);
    let files = run.folder.map(|folder| format!("; the files are in {}", folder.path().display()));
    console.note(&format!("played in {time}, {speed} games a second{}", files.unwrap_or_default()));
    Ok(())
}

/// Says how to go on with a run that ended early.
fn with_way_on(error: Error, run: &Run) -> Error {
    let lead = match run.manifest.has_broken_player() {
        true => {
            "'parlour check' explains a bot's faults, and a mended bot needs a new run.\n\
             If the cause lay elsewhere"
        }
        false => "To go on",
    };
    match run.folder.as_ref().map(|folder| folder.path()).filter(|path| Manifest::exists_in(path)) {
        Some(path) => error.advise(format!("{lead}: {}", RunFolder::resume_command(path))),
        None if error.is_interrupted() => error.advise("With --out DIR, a run can be resumed."),
        None => error,
    }
}

pub(super) fn print(summary: &Summary, output: &Output, console: &Console) -> Result<()> {
    match output.format {
        Format::Table => console.print(summary.to_string()),
        Format::Csv => console.print(summary.players_sheet().to_csv(!output.no_header)),
        Format::Json => console.print_json(&summary.to_json()),
    }?;
    let qualifications = summary.qualifications();
    for warning in summary.warnings() {
        match output.format {
            // The table has just shown it on the same screen.
            Format::Table if io::stdout().is_terminal() => {}
            // CSV has no place for it, so even a quiet run tells it.
            Format::Csv if qualifications.contains(&warning) => console.alert(&warning),
            _ => console.warn(&warning),
        }
    }
    Ok(())
}
