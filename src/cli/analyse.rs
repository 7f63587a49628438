use itertools::Itertools;

use super::console::Console;
use super::flags::{self, Output, Threads, WithEach};
use crate::error::{Error, Result};
use crate::games::racko::Racko;
use crate::lab::Analysis;
use crate::lab::advice::RackoAnalysis;
use crate::registry::Registry;
use crate::text::quoted;

/// Give the best moves now, and in Connect 4 review the game so far
///
/// A blunder turns a win into a draw or a loss, or a draw into a loss. An inaccuracy keeps the
/// result, but wins later or loses sooner than it might.
///
/// For Rack-O, give your rack and whatever else you know, and it gives each action's chance of winning.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour analyse connect4 4453
  parlour analyse connect4 3 3 4 2 --from-zero --format json
  parlour analyse racko --rack 4,41,13,22,9,35,38,17,50,57 --top 27
  parlour analyse racko:cards=40 --rack 2,5,31,12,17,8,25,29,3,38 --drawn 21 --discards 19,40,7")]
pub(super) struct Args {
    /// The game: connect4, a board of connectx, or racko with any options
    game: String,

    /// Its moves, as column numbers from 1 or letters from a [default: the empty board]
    moves: Vec<String>,

    /// The moves count the columns from 0
    #[arg(long)]
    from_zero: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    position: Option<RackoFlags>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A position of Rack-O")]
struct RackoFlags {
    /// Your ten cards, from slot 1
    #[arg(long, value_name = "CARDS", num_args = 1..)]
    rack: Vec<String>,

    /// The top discard, which goes on top of any --discards that do not end in it
    #[arg(long, value_name = "CARD")]
    top: Option<usize>,

    /// The whole discard pile, from the bottom up
    #[arg(long, value_name = "CARDS", num_args = 1..)]
    discards: Vec<String>,

    /// Ask where to put this card, which you have drawn from the stock
    #[arg(long, value_name = "CARD")]
    drawn: Option<usize>,

    /// Ask where to put this card, which you have taken from the discards
    #[arg(long, value_name = "CARD")]
    taken: Option<usize>,

    /// Ask whether to go out or play on, under bonus=true
    #[arg(long)]
    declare: bool,

    /// The next seat's ten slots: a card, x if filled from the stock, or . if as dealt; repeat it for more seats
    #[arg(long, value_name = "SLOTS")]
    opponent: Vec<String>,

    /// The stock from the top down, which is known once the discards have been turned over
    #[arg(long, value_name = "CARDS", num_args = 1..)]
    stock: Vec<String>,

    /// Each seat's total in a match, from yours in the order of play
    #[arg(long, value_name = "POINTS", num_args = 1..)]
    totals: Vec<String>,

    /// Players at the table [default: 2]
    #[arg(long, value_name = "N")]
    table: Option<usize>,

    /// Ways to deal out the hidden cards; four times as many halve the intervals [default: 2000]
    #[arg(long, value_name = "N", value_parser = flags::count)]
    worlds: Option<u64>,

    /// Seed for those worlds [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        let context = self.threads.context(registry, console);
        let (name, is_racko) =
            (registry.game_name(&self.game)?, registry.kind::<Racko>(&self.game).is_ok());
        match &self.position {
            None if !is_racko => {
                let analysis = Analysis::as_typed(
                    &self.game,
                    &self.moves.join(" "),
                    self.from_zero,
                    &context,
                )?;
                self.output.print(&analysis, || analysis.sheet(), &[], console)
            }
            Some(_) if !is_racko => Err(Error::usage(format!(
                "a position of {name} is given as its moves, and not by the flags for Rack-O"
            ))),
            Some(position)
                if !position.rack.is_empty() && self.moves.is_empty() && !self.from_zero =>
            {
                let advice = position.analysis(&self.game)?.run_in(&context)?;
                self.output.print(&advice, || advice.sheet(), advice.warnings(), console)
            }
            _ => Err(Error::usage("a position of Rack-O is given by its cards, and not as moves")
                .suggest(
                    "give --rack, with --top or --drawn; 'parlour replay --analyse' reviews a game",
                )),
        }
    }
}

impl RackoFlags {
    fn analysis(&self, game: &str) -> Result<RackoAnalysis> {
        Ok(RackoAnalysis::new(game, numbers("--rack", &self.rack)?)
            .discards(numbers("--discards", &self.discards)?)
            .stock(numbers("--stock", &self.stock)?)
            .totals(numbers("--totals", &self.totals)?)
            .declare(self.declare)
            .with_each(self.top, RackoAnalysis::top)
            .with_each(self.drawn, RackoAnalysis::drawn)
            .with_each(self.taken, RackoAnalysis::taken)
            .with_each(&self.opponent, RackoAnalysis::opponent)
            .with_each(self.table, RackoAnalysis::table)
            .with_each(self.worlds, RackoAnalysis::worlds)
            .with_each(self.seed, RackoAnalysis::seed))
    }
}

/// Numbers with commas or spaces between them, and perhaps in brackets, as a list is printed.
fn numbers<T: std::str::FromStr>(flag: &str, words: &[String]) -> Result<Vec<T>> {
    let words =
        words.iter().flat_map(|it| it.split(|c: char| ",[]".contains(c) || c.is_whitespace()));
    let number = |word: &str| {
        word.parse()
            .map_err(|_| Error::usage(format!("{flag} takes whole numbers, not {}", quoted(word))))
    };
    words.filter(|word| !word.is_empty()).map(number).try_collect()
}
