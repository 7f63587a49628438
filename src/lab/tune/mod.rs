//! Searches a player's parameters, and then measures what was gained on fresh deals.

mod space;
mod strategy;

use std::ops::ControlFlow;
use std::time::Duration;

use itertools::Itertools;

use self::space::Space;
use self::strategy::Evolution;
use super::request::varied;
use super::run::Monitor;
use crate::dice::Dice;
use crate::error::{Error, ErrorKind, Result};
use crate::game::Seat;
use crate::registry::{AnyGame, Context, GameInfo, Named, PlayerInfo, Registry};
use crate::runner::{Assignment, Crew, Deal, Progress, Schedule, Seats, Shard, Sink, Tally, fold};
use crate::spec::Options;
use crate::stats::{Histogram, Rate, Sample};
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
}

/// How the original and the found parameters scored on the same fresh deals.
pub(crate) struct Trial {
    pub(crate) games_each: u64,
    pub(crate) score_before: f64,
    pub(crate) score_after: f64,
    /// The difference between the two, which may be negative.
    pub(crate) gain: Rate,
}

impl Tuning {
    pub(crate) fn run(
        &self,
        registry: &Registry,
        crew: &Crew,
        monitor: &dyn Monitor,
    ) -> Result<Tuned> {
        let game = registry.find(&self.game)?;
        let spec = varied(&self.game, game, monitor)?;
        let context = Context { move_time: self.move_time, ..Context::default() };
        let mut contest =
            game.contest(&spec, self.table, &[Named::new(&self.player)?], &context)?;
        let before = contest.players.swap_remove(0);
        let listings = game.listings();
        let params =
            listings[1..].iter().find(|it| it.name == before.name).map_or(&[][..], |it| it.params);
        let space = Space::new(&before, params, &self.only)?;

        // Each seat needs an instance of its own, so an opponent is entered once for each.
        let opponents = self.against.iter().flat_map(|it| std::iter::repeat_n(it, self.table - 1));
        let opponents = opponents.map(|it| Named::new(it)).try_collect()?;
        let (info, total) = (contest.game, self.games);
        let mut bench =
            Bench { game, info: &info, context, opponents, crew, monitor, played: 0, total };
        let (search_deals, trial_deals) = self.share_out_games()?;
        let mut dice = Dice::new(self.seed);
        let trial_seed = dice.bits();

        let mut means = vec![space.start()];
        let searched = bench.search(&space, search_deals, &mut dice, &mut means);
        let recent =
            &means[means.len().saturating_sub(AVERAGED_GENERATIONS).max(means.len() / 2)..];
        let average =
            |axis: usize| recent.iter().map(|mean| mean[axis]).sum::<f64>() / recent.len() as f64;
        let found = (0..means[0].len()).map(average).collect_vec();
        let rivals = [space.spec(&found), before.spec.clone()];
        let trial = match searched.and_then(|()| bench.trial(rivals, trial_deals, trial_seed)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => None,
            trial => Some(trial?),
        };
        let (found, original) = (space.options(&found), space.options(&space.start()));
        Ok(Tuned { game: info.clone(), before, found, original, trial })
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

/// Plays candidates against the opponents, all on the same deals.
struct Bench<'a> {
    game: &'a dyn AnyGame,
    info: &'a GameInfo,
    context: Context,
    opponents: Vec<Named>,
    crew: &'a Crew,
    monitor: &'a dyn Monitor,
    played: u64,
    total: u64,
}

impl Bench<'_> {
    /// Appends the mean of each generation to `means`, which begins with the start.
    fn search(
        &mut self,
        space: &Space,
        deals: u64,
        dice: &mut Dice,
        means: &mut Vec<Vec<f64>>,
    ) -> Result<()> {
        let mut evolution = Evolution::new(&means[0], POPULATION);
        for _ in 0..GENERATIONS {
            let candidates = evolution.candidates(dice);
            let (tally, _) =
                self.play(candidates.iter().map(|it| space.spec(it)), deals, dice.bits())?;
            let scored = candidates.iter().zip(&tally.players);
            let ranked =
                scored.sorted_by_key(|(_, tally)| std::cmp::Reverse(tally.half_points.sum()));
            evolution.learn(&ranked.map(|(candidate, _)| candidate).collect_vec());
            means.push(evolution.mean());
        }
        Ok(())
    }

    fn trial(&mut self, found_and_original: [String; 2], deals: u64, seed: u64) -> Result<Trial> {
        let (tally, leads) = self.play(found_and_original, deals, seed)?;
        let games_each = tally.games() / 2;
        let most = 2 * games_each / deals;
        let score = |player: usize| {
            tally.players[player].half_points.sum() as f64 / (2 * games_each) as f64
        };
        let lead = Sample::new(&leads, 2 * most).expect("the trial has a deal").rate();
        let [value, low, high] = [lead.value, lead.low, lead.high].map(|share| 2.0 * share - 1.0);
        Ok(Trial {
            games_each,
            score_after: score(0),
            score_before: score(1),
            gain: Rate { value, low, high },
        })
    }

    fn play(
        &mut self,
        candidates: impl IntoIterator<Item = String>,
        deals: u64,
        seed: u64,
    ) -> Result<(Tally, Histogram)> {
        let mut players =
            candidates.into_iter().map(|spec| Named { label: spec.clone(), spec }).collect_vec();
        let (candidates, GameInfo { spec, seats, sides, .. }) = (players.len(), self.info);
        players.extend_from_slice(&self.opponents);
        let contest = self.game.contest(spec, *sides, &players, &self.context)?;
        let tables =
            (0..candidates).cartesian_product((candidates..players.len()).step_by(sides - 1));
        let seat = |(candidate, first): (usize, usize)| {
            [candidate].into_iter().chain(first..first + sides - 1).collect()
        };
        let schedule =
            Schedule::new(&tables.map(seat).collect_vec(), *seats, Seats::Rotate, Shard::WHOLE);

        let arena = contest.arena.as_ref();
        let assignment =
            Assignment { arena, schedule: &schedule, seed, deals, records_moves: false };
        let mut progress = Progress::new(Tally::new(&schedule));
        let mut judge = Judge {
            monitor: self.monitor,
            before: self.played,
            total: self.total,
            sides: *sides,
            leads: Histogram::default(),
        };
        fold(assignment, self.crew, &mut progress, &mut judge)
            .into_result(|player| &players[player].label)?;
        self.played += progress.tally.games();
        self.monitor.progress(self.played, self.total, "");
        Ok((progress.tally, judge.leads))
    }
}

/// Keeps the first candidate's lead over the second, deal by deal.
struct Judge<'a> {
    monitor: &'a dyn Monitor,
    before: u64,
    total: u64,
    sides: usize,
    /// The first's half points plus those that the second dropped, which is never negative.
    leads: Histogram,
}

impl Sink for Judge<'_> {
    fn deal(&mut self, deal: Deal<'_>, _tally: &Tally) -> Result<ControlFlow<()>> {
        let seats = deal.games().cartesian_product(Seat::all(self.sides));
        let lead = seats.map(|((_, lineup, record), seat)| match lineup.player(seat) {
            0 => record.outcome.result(seat).half_points(),
            1 => 2 - record.outcome.result(seat).half_points(),
            _ => 0,
        });
        self.leads.add(lead.map(u64::from).sum());
        Ok(ControlFlow::Continue(()))
    }

    fn tick(&mut self, progress: &Progress) -> Result<()> {
        self.monitor.progress(self.before + progress.tally.games(), self.total, "");
        Ok(())
    }
}
