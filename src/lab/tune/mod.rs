//! Searches a player's parameters, and then measures what was gained on fresh deals.

mod bench;
mod space;
mod strategy;
mod tuned;

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use self::bench::Bench;
use self::space::Space;
pub use self::tuned::{Trial, Tuned};
use super::context::Context;
use super::midway::MidwayFailures;
use super::request::{note_variety, varied};
use crate::dice::{Dice, fresh_seed};
use crate::error::{Error, Result};
use crate::registry::Named;
use crate::text::grouped;

const POPULATION: usize = 16;
const GENERATIONS: u64 = 40;
/// The result is the mean of this many last generations, which evens out their noise.
const AVERAGED_GENERATIONS: usize = 12;
/// One game in this many is kept back for the final measurement.
const KEPT_BACK: u64 = 5;

/// A search of a player's numeric parameters, with a test of the gain on fresh deals: what
/// `parlour tune` does.
///
/// ```
/// use parlour::{Context, Registry, Tuning};
///
/// let tuning = Tuning::new("connect4", "heuristic:centre=0", ["tactical"]).only(["centre"]);
/// let tuned = tuning.games(40_000).seed(1).run_in(&Context::new(&Registry::builtin()))?;
/// println!("{}", tuned.strategy_file()?);
/// assert_eq!(tuned.trial().unwrap().games_each, 4000);
/// # Ok::<(), parlour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuning {
    game: String,
    player: String,
    against: Vec<String>,
    table: usize,
    only: Vec<String>,
    games: u64,
    seed: Option<u64>,
    move_time: Option<Duration>,
}

impl Tuning {
    pub(crate) const DEFAULT_GAMES: u64 = 1_000_000;

    /// A search from the parameters of `player`, for those that do best `against` these opponents.
    pub fn new(
        game: impl Into<String>,
        player: impl Into<String>,
        against: impl IntoIterator<Item = impl Into<String>>,
    ) -> Tuning {
        Tuning {
            game: game.into(),
            player: player.into(),
            against: against.into_iter().map(Into::into).collect(),
            table: 2,
            only: Vec::new(),
            games: Tuning::DEFAULT_GAMES,
            seed: None,
            move_time: None,
        }
    }

    /// Sets the games in all, a fifth of which measure the gain. The default is a million.
    pub fn games(self, games: u64) -> Tuning {
        Tuning { games, ..self }
    }

    /// Tunes only these parameters.
    pub fn only(self, names: impl IntoIterator<Item = impl Into<String>>) -> Tuning {
        Tuning { only: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets the players at a table, where one opponent takes all the other seats.
    pub fn table(self, table: usize) -> Tuning {
        Tuning { table, ..self }
    }

    /// Sets the seed. Without one, the result tells which was chosen.
    pub fn seed(self, seed: u64) -> Tuning {
        Tuning { seed: Some(seed), ..self }
    }

    /// Sets the time that an outside program has for a move, which is 10 seconds by default.
    pub fn move_time(self, move_time: Duration) -> Tuning {
        Tuning { move_time: Some(move_time), ..self }
    }

    /// Searches, and measures. If it is cancelled after the search has made a step, the result has
    /// the parameters so far, and no [`trial`](Tuned::trial).
    ///
    /// # Errors
    /// If a spec or a number is wrong, or a player cannot play.
    pub fn run_in(&self, context: &Context<'_>) -> Result<Tuned> {
        let (registry, executor, observer) =
            (context.registry, context.executor()?, context.observer);
        let seed = self.seed.unwrap_or_else(fresh_seed);
        if self.seed.is_none() {
            observer.note(&format!("no seed was given; --seed {seed} repeats this search"));
        }
        let game = registry.find(&self.game)?;
        let varied = varied(&self.game, game)?.inspect(|spec| note_variety(spec, game, observer));
        let spec = varied.unwrap_or_else(|| self.game.clone());
        let context = context.loading(self.move_time)?;
        let mut contest =
            game.contest(&spec, self.table, &[Named::new(&self.player)?], &context)?;
        let before = contest.players.swap_remove(0);
        let listings = game.listings();
        let params =
            listings[1..].iter().find(|it| it.name == before.name).map_or(&[][..], |it| it.params);
        let space = Space::new(&before, params, &self.only)?;

        let too_early = |error: Error| match error.is_interrupted() {
            true => Error::interrupted("interrupted before there were parameters to keep"),
            false => error,
        };
        let mut warnings = Vec::new();
        if contest.rules.deals_openings() {
            let opponents =
                game.contest(&spec, self.table, &Named::all(&self.against)?, &context)?;
            let failures = MidwayFailures::among(
                &opponents.players,
                (game, &spec),
                &context,
                executor,
                observer,
            );
            warnings = failures.map_err(too_early)?.caveats();
        }

        // Each seat needs an instance of its own, so an opponent is entered once for each.
        let opponents = self.against.iter().flat_map(|it| std::iter::repeat_n(it, self.table - 1));
        let opponents = opponents.map(|it| Named::new(it)).try_collect()?;
        let (info, total) = (contest.game, self.games);
        let mut bench = Bench {
            game,
            info: &info,
            context,
            opponents,
            executor,
            observer,
            played: 0,
            total,
            forfeits: BTreeMap::new(),
        };
        let (search_deals, trial_deals) = self.share_out_games()?;
        let mut dice = Dice::new(seed);
        let trial_seed = dice.bits();

        let mut means = vec![space.start()];
        let searched = bench
            .try_opponents(before.spec.clone(), seed)
            .and_then(|()| bench.search(&space, search_deals, &mut dice, &mut means));
        let recent =
            &means[means.len().saturating_sub(AVERAGED_GENERATIONS).max(means.len() / 2)..];
        let average =
            |axis: usize| recent.iter().map(|mean| mean[axis]).sum::<f64>() / recent.len() as f64;
        let found = (0..means[0].len()).map(average).collect_vec();
        let rivals = [space.spec(&found), before.spec.clone()];
        let trial = match searched.and_then(|()| bench.trial(rivals, trial_deals, trial_seed)) {
            Ok(trial) => Some(trial),
            Err(error) if error.is_interrupted() && means.len() > 1 => None,
            Err(error) => return Err(too_early(error)),
        };
        let (found, original) = (space.options(&found), space.options(&space.start()));
        warnings.extend(bench.warnings());
        let games_played = bench.played;
        let (tuning, game) = (self.clone(), info.clone());
        Ok(Tuned { tuning, seed, game, before, found, original, trial, games_played, warnings })
    }

    /// The deals of each generation, and of the final measurement.
    fn share_out_games(&self) -> Result<(u64, u64)> {
        if self.against.is_empty() {
            return Err(Error::usage("tuning needs an opponent to do well against"));
        }
        let per_candidate = (self.against.len() * self.table) as u64;
        let per_search_deal = GENERATIONS * POPULATION as u64 * per_candidate;
        let search_deals = (self.games - self.games / KEPT_BACK) / per_search_deal;
        if search_deals == 0 {
            let fewest = grouped((per_search_deal * KEPT_BACK).div_ceil(KEPT_BACK - 1));
            return Err(Error::usage(format!("tuning this needs at least {fewest} games"))
                .suggest("raise --games"));
        }
        Ok((search_deals, (self.games - search_deals * per_search_deal) / (2 * per_candidate)))
    }
}
