use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::flags::{self, Threads};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::racko::Racko;
use crate::games::racko::players::expert::Weights;
use crate::games::racko::players::expert::training::{Course, Exam, TrainingObserver};
use crate::lab::Monitor;
use crate::registry::Registry;
use crate::report::figures::percent;
use crate::spec::is_file;
use crate::store::{Cell, Sheet, files};
use crate::text::{counted, grouped, printable, quoted};

/// Learn weights for the Rack-O expert by self-play, and write them with a strategy file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour train racko:cards=45 --out mine.toml
  parlour train racko:run=4 --table 3 --also racko:run=4/2 --games 1M --seed 1 --out runs.toml")]
pub(super) struct Args {
    /// The rules, as racko or racko:key=value,key=value
    game: String,

    /// The strategy file to write. NAME.weights and NAME.curve.csv go beside NAME.toml
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Replace those files if they exist
    #[arg(long)]
    force: bool,

    /// Rounds to learn from; each round of a match counts
    #[arg(long, visible_alias = "rounds", value_name = "N", value_parser = flags::count, default_value = "300k", allow_negative_numbers = true)]
    games: u64,

    /// Players at the table
    #[arg(long, value_name = "N", default_value_t = 2)]
    table: usize,

    /// Other rules to learn, with /N for another size of table; these share half the rounds
    #[arg(long, value_name = "GAME[/N]", num_args = 1..)]
    also: Vec<String>,

    /// A .weights file to go on from, trained for any rules
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Seed for the deals and the learning [default: chosen and printed]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let course = Course {
            games: self.rule_sets(registry)?,
            rounds: self.games,
            seed: self.seed.unwrap_or_else(fresh_seed),
            start: self.from.as_deref().map(Weights::read).transpose()?,
        };
        let crew = self.threads.crew()?;
        let mut record = Record::new(&self, &course, console)?;
        if self.seed.is_none() {
            console
                .note(&format!("no seed was given; --seed {} repeats this training", course.seed));
        }
        crew.pool.install(|| course.run(&mut record, &crew.interrupt))?;
        console.end_progress();

        let Some(best) = &record.best else {
            return Err(Error::interrupted("interrupted before there were weights to keep"));
        };
        let kept = format!("{} has the weights: {}", self.out.display(), verdict(best));
        if record.exams.last().is_some_and(|last| last.rounds == course.rounds) {
            let start = record.exams[0].wins;
            let judgement = match best.wins > start {
                true => "; exams are small, so measure the gain with 'parlour compare'",
                false => ", so no gain was shown; it takes more --games",
            };
            console.print(printable(&format!(
                "{kept}.\nAt the start they won {}{judgement}.\nThe learning curve is in {}.\n",
                grouped(start),
                record.curve.display()
            )))
        } else {
            Err(Error::interrupted(format!("interrupted; {kept}")))
        }
    }

    fn rule_sets(&self, registry: &Registry) -> Result<Vec<Racko>> {
        if registry.find(&self.game)?.name() != "racko" {
            return Err(Error::usage(
                "only racko can be trained; for other games, see 'parlour tune'",
            ));
        }
        if self.also.len() >= Weights::MOST_RULE_SETS {
            let most = Weights::MOST_RULE_SETS - 1;
            return Err(Error::usage(format!("--also takes at most {most} games; name fewer")));
        }
        let other = |text: &String| {
            let (spec, table) = text
                .rsplit_once('/')
                .map_or((text.as_str(), Ok(self.table)), |(spec, table)| (spec, table.parse()));
            let table = table.map_err(|_| Error::usage("after the / comes a number of players"));
            let game = table.and_then(|table| registry.game(spec, table));
            game.map_err(|error| error.within(format!("--also {}", quoted(text))))
        };
        [registry.game(&self.game, self.table)]
            .into_iter()
            .chain(self.also.iter().map(other))
            .collect()
    }
}

/// Keeps the files up to date, so that however training ends they hold the best so far.
struct Record<'a> {
    args: &'a Args,
    course: &'a Course,
    console: &'a Console,
    weights: PathBuf,
    curve: PathBuf,
    exams: Vec<Exam>,
    best: Option<Exam>,
}

impl<'a> Record<'a> {
    fn new(args: &'a Args, course: &'a Course, console: &'a Console) -> Result<Record<'a>> {
        let out = &args.out;
        if !out.to_str().is_some_and(is_file) {
            return Err(Error::usage(
                "the name of a strategy file is text that ends in .toml; change --out",
            ));
        }
        let (weights, curve) = (out.with_extension("weights"), out.with_extension("curve.csv"));
        [out, &weights, &curve]
            .iter()
            .try_for_each(|path| files::check_writable(path, args.force))?;
        Ok(Record { args, course, console, weights, curve, exams: Vec::new(), best: None })
    }

    fn strategy_file(&self, exam: &Exam) -> Result<String> {
        let story = format!(
            "Trained for {} with {} players and seed {}:\n{}.",
            self.args.game,
            self.args.table,
            self.course.seed,
            verdict(exam)
        );
        let comment: String = printable(&story).lines().map(|line| format!("# {line}\n")).collect();
        let weights = self.weights.file_name().map(Path::new);
        let file = json!({"format": 1, "game": "racko", "player": "expert", "params": {"weights": weights}});
        Ok(comment + &toml::to_string(&file).map_err(Error::failed)?)
    }

    fn learning_curve(&self) -> Sheet {
        let row = |exam: &Exam| {
            let is_kept = self.best.as_ref() == Some(exam);
            let mut row = [exam.rounds, exam.games, exam.wins].map(Cell::from).to_vec();
            row.extend([
                Cell::rate(exam.win_rate()),
                Cell::rate(exam.error),
                u64::from(is_kept).into(),
            ]);
            row
        };
        Sheet::new(
            ["rounds", "games", "wins", "win_rate", "error", "kept"],
            self.exams.iter().map(row),
        )
    }
}

impl TrainingObserver for Record<'_> {
    fn progress(&mut self, rounds: u64) {
        let status = self
            .exams
            .last()
            .map(|exam| format!("{} against the heuristic", percent(exam.win_rate())));
        self.console.progress(rounds, self.course.rounds, &status.unwrap_or_default());
    }

    fn examined(&mut self, exam: &Exam, best: Option<&Weights>) -> Result<()> {
        self.exams.push(*exam);
        if let Some(weights) = best {
            files::replace(&self.weights, &weights.to_bytes())?;
            files::replace(&self.args.out, self.strategy_file(exam)?.as_bytes())?;
            self.best = Some(*exam);
        }
        files::replace(&self.curve, &self.learning_curve().to_csv(true))
    }
}

fn verdict(exam: &Exam) -> String {
    format!(
        "after {} they won {} of {} against the heuristic",
        counted(exam.rounds, "round"),
        grouped(exam.wins),
        counted(exam.games, "game")
    )
}
