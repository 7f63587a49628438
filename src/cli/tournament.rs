use std::path::{Path, PathBuf};

use super::console::Console;
use super::flags::{self, RunFlags, ShardFlag, WithEach};
use super::runs;
use crate::error::Result;
use crate::lab::{HasRequest, RunRequest, Tournament};
use crate::registry::Registry;
use crate::text::read_file;

const MAX_LIST_BYTES: u64 = 1 << 20;

/// Rate several players against each other, or against a fixed field
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parlour tournament connect4 random tactical heuristic --anchor random --out results/ladder
  parlour tournament connect4 --submissions class --sealed --games 100 --out results/class
  parlour tournament racko --players class.txt --against slots --against heuristic
  parlour tournament racko heuristic slots slots random --table 3 --games 300")]
pub(super) struct Args {
    /// The game, as NAME or NAME:key=value,key=value
    game: String,

    /// The entrants, in the same form, and with LABEL= in front if you like
    #[arg(value_name = "PLAYER")]
    entrants: Vec<String>,

    /// A file of more entrants, one a line; a line that starts with # is a comment
    #[arg(long, value_name = "FILE")]
    players: Option<PathBuf>,

    /// A folder in which each file or folder is an entrant, labelled by its name
    #[arg(long, value_name = "DIR")]
    submissions: Option<PathBuf>,

    /// Take the seed of this earlier run, and its games between entrants that have not changed
    #[arg(long, value_name = "DIR")]
    reuse: Option<PathBuf>,

    /// Play a gauntlet, in which each entrant meets only this player; repeat it for several
    #[arg(long, value_name = "PLAYER")]
    against: Vec<String>,

    /// Games for each pairing, such as 500, 10k or 1e6
    #[arg(long, value_name = "N", value_parser = flags::count, default_value_t = Tournament::DEFAULT_GAMES, allow_negative_numbers = true)]
    games: u64,

    /// Players at each table
    #[arg(long, value_name = "N", default_value_t = 2)]
    table: usize,

    /// Rate this player 0 [default: the mean is 0]
    #[arg(long, value_name = "PLAYER")]
    anchor: Option<String>,

    /// Stop at a broken entrant, and do not just disqualify it
    #[arg(long)]
    strict: bool,

    #[command(flatten)]
    shard: ShardFlag,

    #[command(flatten)]
    run: RunFlags,
}

impl Args {
    fn tournament(&self) -> Result<Tournament> {
        let listed = self.players.as_deref().map(read_entrants).transpose()?.unwrap_or_default();
        let tournament = Tournament::new(&self.game, self.entrants.iter().chain(&listed))
            .with_each(&self.against, Tournament::against)
            .with_each(&self.anchor, Tournament::anchor)
            .with_each(self.submissions.as_ref(), Tournament::submissions)
            .with_each(self.reuse.as_ref(), Tournament::reuse)
            .games(self.games)
            .table(self.table)
            .strict(self.strict);
        Ok(self.shard.apply(self.run.apply(tournament)))
    }

    pub(super) fn request(&self) -> Result<RunRequest> {
        self.tournament().map(|tournament| tournament.request().clone())
    }

    pub(super) fn flags(&self) -> &RunFlags {
        &self.run
    }

    pub(super) fn run(self, registry: &Registry, console: &Console) -> Result<()> {
        runs::start(&self.tournament()?, &self.run, registry, console)
    }
}

fn read_entrants(path: &Path) -> Result<Vec<String>> {
    let text = read_file(path, MAX_LIST_BYTES)?;
    let lines = text.lines().map(without_remark).map(unquoted);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.collect())
}

/// A `#` after a spec starts a comment if it has space on both sides, which `Team #3` has not,
/// and no quote before it.
fn without_remark(line: &str) -> &str {
    let start = [" # ", "\t# "].into_iter().filter_map(|mark| line.find(mark)).min();
    start.map(|start| &line[..start]).filter(|spec| !spec.contains(['"', '\''])).unwrap_or(line)
}

/// A line without the empty cells and the quotes that a spreadsheet or a shell would put round it.
fn unquoted(line: &str) -> String {
    let line = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let inside = |quote| line.strip_prefix(quote)?.strip_suffix(quote);
    match (inside('"'), inside('\'')) {
        (Some(cell), _) => cell.replace("\"\"", "\""),
        (_, word) => word.unwrap_or(line).to_owned(),
    }
}
