use std::path::PathBuf;

use super::console::Console;
use super::flags::{self, Threads};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::games::racko::Racko;
use crate::games::racko::players::expert::Weights;
use crate::games::racko::players::expert::training::TrainingPlan;
use crate::lab::{Observer, Training, train_judge};
use crate::registry::Registry;
use crate::text::{grouped, printable, quoted};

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

    /// Train the judge's network, which only a build from source can use, and write it to --out
    #[arg(long, hide = true)]
    judge: bool,

    #[command(flatten)]
    threads: Threads,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let read = if self.judge { Weights::read_judge } else { Weights::read };
        let plan = TrainingPlan {
            games: self.rule_sets(registry)?,
            rounds: self.games,
            seed: self.seed.unwrap_or_else(fresh_seed),
            start: self.from.as_deref().map(read).transpose()?,
        };
        if self.judge {
            return train_judge(
                &plan,
                &self.out,
                self.force,
                &self.threads.context(registry, console),
            );
        }
        let mut training = Training::new((&plan, &self.game), &self.out, self.force, console)?;
        if self.seed.is_none() {
            console.note(&format!("no seed was given; --seed {} repeats this training", plan.seed));
        }
        training.run_in(&self.threads.context(registry, console))?;
        console.end_progress();

        let Some(best) = &training.best else {
            return Err(Error::interrupted("interrupted before there were weights to keep"));
        };
        let kept = format!("{} has the weights: {best}", self.out.display());
        if training.evaluations.last().is_some_and(|last| last.rounds == plan.rounds) {
            let start = training.evaluations[0].wins;
            let judgement = match best.wins > start {
                true => "; the evaluations are short, so measure the gain with 'parlour compare'",
                false => ", so no gain was shown; it takes more --games",
            };
            console.print(printable(&format!(
                "{kept}.\nAt the start they won {}{judgement}.\nThe learning curve is in {}.\n",
                grouped(start),
                training.curve.display()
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
