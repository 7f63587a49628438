//! Plays candidates against the opponents, all on the same deals.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::space::Space;
use super::strategy::Evolution;
use super::{GENERATIONS, POPULATION, Trial};
use crate::dice::Dice;
use crate::error::Result;
use crate::game::Seat;
use crate::lab::Observer;
use crate::registry::{AnyGame, GameInfo, LoadContext, Named};
use crate::runner::{
    Executor, Fixture, GameRecord, MOST_FORFEITS_IN_A_ROW, Progress, Schedule, Seats, Shard, Sink,
    Tally, Workload, fold,
};
use crate::stats::{Histogram, Rate, Sample};
use crate::text::counted;

pub(super) struct Bench<'a> {
    pub(super) game: &'a dyn AnyGame,
    pub(super) info: &'a GameInfo,
    pub(super) context: LoadContext,
    pub(super) opponents: Vec<Named>,
    pub(super) executor: &'a Executor,
    pub(super) observer: &'a dyn Observer,
    pub(super) played: u64,
    pub(super) total: u64,
    /// For each player that forfeited, how often, and its first fault.
    pub(super) forfeits: BTreeMap<String, (u64, String)>,
}

impl Bench<'_> {
    /// Fails if an opponent is broken, which the search would take far more games to find.
    pub(super) fn try_opponents(&mut self, player: String, seed: u64) -> Result<()> {
        // Each opponent moves first once a deal, so these deals expose one that always forfeits.
        self.play([player], MOST_FORFEITS_IN_A_ROW.into(), seed).map(drop)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let warning = |(label, (count, fault)): (&String, &(u64, String))| {
            let games = counted(*count, "game");
            format!("{label} forfeited {games}, and the scores include them. The first: {fault}")
        };
        self.forfeits.iter().map(warning).collect()
    }

    /// Appends the mean of each generation to `means`, which begins with the start.
    pub(super) fn search(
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

    pub(super) fn trial(
        &mut self,
        found_and_original: [String; 2],
        deals: u64,
        seed: u64,
    ) -> Result<Trial> {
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

        let workload = Workload::new(contest.arena.as_ref(), &schedule, seed, deals);
        let mut progress = Progress::new(Tally::new(&schedule));
        let mut leads = Leads { sides: *sides, candidates: candidates as u32, ..Leads::default() };
        fold(workload, self.executor, &mut progress, (&mut leads, None), |fold| {
            self.observer.progress(self.played + fold.games(), self.total, "");
            Ok(())
        })
        .into_result(|player| &players[player].label)?;
        for (index, tally) in progress.tally.players.iter().enumerate() {
            let Some((_, fault)) = &tally.first_fault else { continue };
            let label = if index < candidates { "the tuned player" } else { &players[index].label };
            let (count, _) = self.forfeits.entry(label.to_owned()).or_insert((0, fault.clone()));
            *count += tally.forfeit_count();
        }
        self.played += progress.tally.games();
        self.observer.progress(self.played, self.total, "");
        Ok((progress.tally, leads.by_deal))
    }
}

/// Keeps the first candidate's lead over the second, deal by deal.
#[derive(Default)]
struct Leads {
    sides: usize,
    candidates: u32,
    /// The lead in half points, plus 2 for each game of the second so that it is never negative.
    by_deal: Histogram,
    in_this_deal: u64,
}

impl Sink for Leads {
    fn sees_each_game(&self) -> bool {
        self.candidates == 2
    }

    fn game(&mut self, Fixture { lineup, .. }: Fixture<'_>, record: &GameRecord) {
        let lead = Seat::all(self.sides).map(|seat| match lineup.player(seat) {
            0 => record.outcome.result(seat).half_points(),
            1 => 2 - record.outcome.result(seat).half_points(),
            _ => 0,
        });
        self.in_this_deal += lead.map(u64::from).sum::<u64>();
    }

    fn deal(&mut self, _tally: &Tally) -> ControlFlow<()> {
        self.by_deal.add(std::mem::take(&mut self.in_this_deal));
        ControlFlow::Continue(())
    }

    /// Every candidate plays each deal, so one bad deal can make an opponent forfeit to them all.
    fn most_forfeits_in_a_row(&self) -> u32 {
        MOST_FORFEITS_IN_A_ROW * self.candidates
    }
}
