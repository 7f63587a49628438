//! Searches a player's parameters, and then measures what was gained on fresh deals.

mod bench;
mod space;
mod strategy;

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;

use self::bench::Bench;
use self::space::Space;
use super::midway::Misfits;
use super::monitor::Monitor;
use super::request::{note_variety, varied};
use crate::dice::Dice;
use crate::error::{Error, ErrorKind, Result};
use crate::registry::{Context, GameInfo, Named, PlayerInfo, Registry};
use crate::runner::Crew;
use crate::spec::Options;
use crate::stats::Rate;
use crate::text::grouped;

const POPULATION: usize = 16;
const GENERATIONS: u64 = 40;
/// The result is the mean of this many last generations, which evens out their noise.
const AVERAGED_GENERATIONS: usize = 12;
/// One game in this many is kept back for the final measurement.
const KEPT_BACK: u64 = 5;

pub(crate) struct Tuning {
    pub(crate) game: String,
    pub(crate) player: String,
    pub(crate) against: Vec<String>,
    pub(crate) table: usize,
    pub(crate) only: Vec<String>,
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) move_time: Option<Duration>,
}

pub(crate) struct Tuned {
    pub(crate) game: GameInfo,
    pub(crate) before: PlayerInfo,
    pub(crate) found: Options,
    /// The options as they were, in the same form.
    pub(crate) original: Options,
    /// There is none if the search was interrupted.
    pub(crate) trial: Option<Trial>,
    pub(crate) games_played: u64,
    pub(crate) warnings: Vec<String>,
}

/// How the original and the found parameters scored on the same fresh deals.
pub(crate) struct Trial {
    pub(crate) games_each: u64,
    pub(crate) score_before: f64,
    pub(crate) score_after: f64,
    /// The difference between the two, which may be negative.
    pub(crate) gain: Rate,
}

impl Trial {
    pub(crate) fn shows_a_gain(&self) -> bool {
        self.gain.low > 0.0
    }
}

impl Tuning {
    pub(crate) fn run(
        &self,
        registry: &Registry,
        crew: &Crew,
        monitor: &dyn Monitor,
    ) -> Result<Tuned> {
        let game = registry.find(&self.game)?;
        let varied = varied(&self.game, game)?.inspect(|spec| note_variety(spec, game, monitor));
        let spec = varied.unwrap_or_else(|| self.game.clone());
        let context = Context { move_time: self.move_time, ..Context::default() };
        let mut contest =
            game.contest(&spec, self.table, &[Named::new(&self.player)?], &context)?;
        let before = contest.players.swap_remove(0);
        let listings = game.listings();
        let params =
            listings[1..].iter().find(|it| it.name == before.name).map_or(&[][..], |it| it.params);
        let space = Space::new(&before, params, &self.only)?;

        if contest.rules.deals_openings() {
            let opponents =
                game.contest(&spec, self.table, &Named::all(&self.against)?, &context)?;
            let misfits = Misfits::among(&opponents.players, game, self.move_time, crew, monitor)?;
            misfits.caveats().iter().for_each(|caveat| monitor.alert(caveat));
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
            crew,
            monitor,
            played: 0,
            total,
            forfeits: BTreeMap::new(),
        };
        let (search_deals, trial_deals) = self.share_out_games()?;
        let mut dice = Dice::new(self.seed);
        let trial_seed = dice.bits();

        let mut means = vec![space.start()];
        let searched = bench
            .try_opponents(before.spec.clone(), self.seed)
            .and_then(|()| bench.search(&space, search_deals, &mut dice, &mut means));
        let recent =
            &means[means.len().saturating_sub(AVERAGED_GENERATIONS).max(means.len() / 2)..];
        let average =
            |axis: usize| recent.iter().map(|mean| mean[axis]).sum::<f64>() / recent.len() as f64;
        let found = (0..means[0].len()).map(average).collect_vec();
        let rivals = [space.spec(&found), before.spec.clone()];
        let trial = match searched.and_then(|()| bench.trial(rivals, trial_deals, trial_seed)) {
            Ok(trial) => Some(trial),
            Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
            Err(_) if means.len() > 1 => None,
            Err(_) => {
                return Err(Error::interrupted("interrupted before there were parameters to keep"));
            }
        };
        let (found, original) = (space.options(&found), space.options(&space.start()));
        let (games_played, warnings) = (bench.played, bench.warnings());
        Ok(Tuned { game: info.clone(), before, found, original, trial, games_played, warnings })
    }

    /// The deals of each generation, and of the final measurement.
    fn share_out_games(&self) -> Result<(u64, u64)> {
        let per_candidate = (self.against.len() * self.table) as u64;
        let per_search_deal = GENERATIONS * POPULATION as u64 * per_candidate;
        let search_deals = (self.games - self.games / KEPT_BACK) / per_search_deal;
        if search_deals == 0 {
            let fewest = grouped((per_search_deal * KEPT_BACK).div_ceil(KEPT_BACK - 1));
            return Err(Error::usage(format!(
                "tuning this needs at least {fewest} games; raise --games"
            )));
        }
        Ok((search_deals, (self.games - search_deals * per_search_deal) / (2 * per_candidate)))
    }
}
