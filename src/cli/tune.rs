use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value, json};

use super::console::Console;
use super::flags::{self, Format, MoveTime, Output, Threads};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::lab::{Monitor, Trial, Tuned, Tuning};
use crate::registry::Registry;
use crate::report::figures::percent;
use crate::report::tables::Columns;
use crate::spec::{Options, is_file};
use crate::store::{Cell, Sheet, files};
use crate::text::{grouped, printable};

/// Search a player's numeric parameters, and write the best as a strategy file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour tune connect4 heuristic --against tactical --out tuned.toml
  parlour tune racko heuristic --against slots --against heuristic --games 2M --out mine.toml")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value
    game: String,

    /// The player, with the parameters to start from
    player: String,

    /// An opponent to do well against; repeat it for several
    #[arg(long, value_name = "PLAYER", required = true)]
    against: Vec<String>,

    /// The strategy file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace that file if it exists
    #[arg(long)]
    force: bool,

    /// Games in all, a fifth of which measure the gain
    #[arg(long, value_name = "N", value_parser = flags::count, default_value = "1M")]
    games: u64,

    /// Tune only these parameters
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,

    /// Players at a table; one opponent takes all the other seats
    #[arg(long, value_name = "N", default_value_t = 2)]
    table: usize,

    /// Seed for the search and the deals [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    move_time: MoveTime,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let Args { game, player, against, out, games, only, table, .. } = self;
        if !is_file(&out.to_string_lossy()) {
            return Err(Error::usage("the name of a strategy file ends in .toml; change --out"));
        }
        files::check_writable(&out, self.force)?;
        let (seed, move_time) = (self.seed.unwrap_or_else(fresh_seed), self.move_time.move_time);
        if self.seed.is_none() {
            console.note(&format!("no seed was given; --seed {seed} repeats this search"));
        }
        let tuning = Tuning { game, player, against, table, only, games, seed, move_time };
        let tuned = tuning.run(registry, &self.threads.crew()?, console)?;
        console.end_progress();
        tuned.warnings.iter().for_each(|warning| console.warn(warning));

        let is_no_better = tuned.trial.as_ref().is_some_and(|trial| !trial.shows_a_gain());
        let kept = if is_no_better { &tuned.original } else { &tuned.found };
        files::replace(&out, strategy_file(&tuning, &tuned, kept)?.as_bytes())?;
        let Some(trial) = &tuned.trial else {
            let out = out.display();
            return Err(Error::interrupted(format!(
                "interrupted; {out} has the parameters so far, not measured"
            )));
        };
        match self.output.format {
            Format::Table => console.print(describe(&tuned, trial, &out)),
            Format::Csv => {
                console.print(sheet(&tuning, &tuned, trial).to_csv(!self.output.no_header))
            }
            Format::Json => {
                let mut json = sheet(&tuning, &tuned, trial).to_json()[0].take();
                json["params"] = json!(kept);
                console.print_json(&json)
            }
        }
    }
}

fn conclusion(trial: &Trial) -> String {
    let points = |share: f64| format!("{:+.2}", 100.0 * share);
    let figures = format!(
        "On {} fresh games each, the score went from {} to {}: {} points (95% interval {} to {}).",
        grouped(trial.games_each),
        percent(trial.score_before),
        percent(trial.score_after),
        points(trial.gain.value),
        points(trial.gain.low),
        points(trial.gain.high)
    );
    let meaning = match trial.gain {
        _ if trial.shows_a_gain() => "That gain is unlikely to be chance.",
        gain if gain.value > 0.0 => {
            "No gain was shown: that could be chance, so the file keeps the parameters as they were."
        }
        _ => "There is no gain, so the file keeps the parameters as they were.",
    };
    format!("{figures}\n{meaning}")
}

fn describe(tuned: &Tuned, trial: &Trial, out: &Path) -> String {
    let rows = tuned.found.iter().collect_vec();
    let table = Columns::of(&rows)
        .add("Parameter", |(name, _)| name.to_string())
        .add("Before", |(name, _)| tuned.original[*name].to_string())
        .add("Found", |(_, value)| value.to_string())
        .build();
    printable(&format!("{table}\n{}\nWrote {}.\n", conclusion(trial), out.display()))
}

fn sheet(tuning: &Tuning, tuned: &Tuned, trial: &Trial) -> Sheet {
    let mut row = vec![tuned.before.spec.as_str().into(), tuned.game.spec.as_str().into()];
    row.extend([tuning.seed, trial.games_each].map(Cell::from));
    row.extend(
        [trial.score_before, trial.score_after, trial.gain.value, trial.gain.low, trial.gain.high]
            .map(Cell::rate),
    );
    row.push(Cell::Flag(trial.shows_a_gain()));
    Sheet::new(
        "player_spec,game_spec,seed,games,score_before,score_after,gain,gain_low,gain_high,improved"
            .split(','),
        [row],
    )
}

fn strategy_file(tuning: &Tuning, tuned: &Tuned, params: &Options) -> Result<String> {
    let Tuning { against, table, games, seed, .. } = tuning;
    let ending = tuned.trial.as_ref().map_or_else(
        || format!("Interrupted after {} games, so these are not measured.", tuned.games_played),
        conclusion,
    );
    let story = format!(
        "Tuned for {} with {table} players, against {}, with --games {games} --seed {seed}.\n{ending}",
        tuned.game.spec,
        against.join(" and ")
    );
    let comment: String = printable(&story).lines().map(|line| format!("# {line}\n")).collect();
    // A strategy file's paths start from its own folder, and these start from the current one.
    let mut params = params.clone();
    for value in params.values_mut() {
        if let Some(path) = value.as_str().filter(|&path| tuned.before.files.contains_key(path)) {
            *value =
                Value::from(std::path::absolute(path).map_err(Error::failed)?.to_string_lossy());
        }
    }
    let file = json!({"format": 1, "game": tuned.game.name, "player": tuned.before.name, "params": params});
    Ok(comment + &toml::to_string(&file).map_err(Error::failed)?)
}
