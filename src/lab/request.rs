//! From what a user asks for to a run that is ready to play.

use std::path::PathBuf;
use std::time::Duration;

use super::run::{Monitor, Run};
use crate::dice::fresh_seed;
use crate::error::{Error, Result};
use crate::registry::{Contest, Context, Named, Registry};
use crate::runner::{Seats, Shard};
use crate::store::{Kind, Manifest, Plan, Record, RunFolder};
use crate::text::{counted, grouped};

/// A run as it is asked for, with its specs still as text.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) kind: Kind,
    pub(crate) game: String,
    pub(crate) players: Vec<String>,
    /// The games of each pairing.
    pub(crate) games: u64,
    pub(crate) seed: Option<u64>,
    pub(crate) seats: Seats,
    pub(crate) shard: Option<Shard>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) force: bool,
    pub(crate) record: Option<Record>,
}

impl Request {
    pub(crate) const DEFAULT_GAMES: u64 = 10_000;

    /// A simulation with every default.
    pub(crate) fn new(game: String, players: Vec<String>) -> Request {
        Request {
            kind: Kind::Simulate,
            game,
            players,
            games: Request::DEFAULT_GAMES,
            seed: None,
            seats: Seats::Rotate,
            shard: None,
            move_time: None,
            out: None,
            force: false,
            record: None,
        }
    }

    /// Checks everything, and only then touches the run folder.
    pub(crate) fn prepare(&self, registry: &Registry, monitor: &dyn Monitor) -> Result<Run> {
        if self.out.is_none() && self.record.is_some_and(|record| record != Record::None) {
            return Err(Error::usage("--record has nowhere to write; add --out DIR"));
        }
        let context = Context {
            move_time: self.move_time,
            logs: self.out.as_deref().map(RunFolder::logs_in),
            ..Context::default()
        };
        let named = Named::all(&self.players)?;
        let contest =
            registry.find(&self.game)?.contest(&self.game, named.len(), &named, &context)?;
        let plan = self.plan(&contest, monitor)?;
        let folder =
            self.out.as_deref().map(|out| RunFolder::create(out, self.force)).transpose()?;
        if self.seed.is_none() {
            monitor.note(&format!("no seed was given; --seed {} repeats this run", plan.seed));
        }
        Ok(Run { arena: contest.arena, manifest: Manifest::new(plan), folder })
    }

    fn plan(&self, contest: &Contest, monitor: &dyn Monitor) -> Result<Plan> {
        let players = &contest.players;
        let is_repeatable = players.iter().all(|player| player.repeatable);
        let uses_paths = !is_repeatable || players.iter().any(|player| !player.files.is_empty());
        let usual_record = if is_repeatable { Record::Games } else { Record::Moves };
        let mut plan = Plan {
            kind: self.kind.clone(),
            game: contest.game.clone(),
            players: players.clone(),
            seed: self.seed.unwrap_or_else(fresh_seed),
            seats: self.seats,
            record: self.out.as_ref().map_or(Record::None, |_| self.record.unwrap_or(usual_record)),
            deals: 0,
            shard: self.shard,
            move_time_ms: self.move_time.map(|time| time.as_millis() as u64),
            directory: std::env::current_dir()
                .ok()
                .filter(|path| uses_paths && path.to_str().is_some()),
        };
        plan.deals = deals_for(self.games, &plan, monitor)?;
        Ok(plan)
    }
}

/// The whole deals that give each pairing at least `games` games.
pub(super) fn deals_for(games: u64, plan: &Plan, monitor: &dyn Monitor) -> Result<u64> {
    let pairings = plan.pairings().len() as u64;
    let most = Plan::MAX_GAMES / pairings;
    if !(1..=most).contains(&games) {
        return Err(Error::usage(format!("games must be 1 to {}, not {games}", grouped(most))));
    }
    let per_deal = plan.schedule().games_per_deal() as u64 / pairings;
    let deals = games.div_ceil(per_deal);
    if deals * per_deal != games {
        monitor.note(&format!(
            "{} rounded up to {}, so that each deal is played once with each player first",
            counted(games, "game"),
            grouped(deals * per_deal)
        ));
    }
    Ok(deals)
}
