//! Tries a player in a few games against `random`, and finds what is wrong with it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::context::Context;
use super::midway::MidwayFailures;
use crate::error::{Error, Result};
use crate::game::ForfeitReason;
use crate::players::adapter::{Remark, RemarksFile};
use crate::registry::{Contest, LoadContext, Named, submissions_in};
use crate::runner::{
    Executor, Finish, Fixture, GameRecord, Progress, Schedule, Seats, Shard, Sink, Tally, Thinking,
    Workload, fold,
};

/// The check stops after this many forfeits, since more would mostly repeat the same fault.
const ENOUGH_FAULTS: usize = 3;

pub(crate) struct Check {
    pub(crate) game: String,
    /// The players at the table, with the one that is checked.
    pub(crate) table: usize,
    pub(crate) games: u64,
    pub(crate) seed: u64,
    pub(crate) move_time: Option<Duration>,
}

pub(crate) struct Findings {
    pub(crate) label: String,
    pub(crate) games: u64,
    pub(crate) thinking: Thinking,
    pub(crate) diagnosis: Diagnosis,
    /// Sentences on what would go wrong elsewhere, although it may play well here.
    pub(crate) warnings: Vec<String>,
    pub(crate) notes: Vec<String>,
}

impl Findings {
    /// A `strict` check also fails for a warning.
    pub(crate) fn is_pass(&self, strict: bool) -> bool {
        matches!(self.diagnosis, Diagnosis::Repeats | Diagnosis::Varies { .. })
            && (!strict || self.warnings.is_empty())
    }
}

pub(crate) enum Diagnosis {
    /// It made no fault, and the same moves when the games were played again.
    Repeats,
    /// It made no fault, but other moves when this game was played again.
    Varies {
        game: u64,
    },
    Forfeits(Vec<Forfeit>),
    /// It could not play on. The text completes a sentence that starts with the player's name.
    Broken(String),
}

impl Diagnosis {
    /// Whether further games are pointless: the player is broken, or each would wait for a timeout.
    fn rules_out_more_games(&self) -> bool {
        match self {
            Diagnosis::Repeats | Diagnosis::Varies { .. } => false,
            Diagnosis::Forfeits(all) => all.iter().any(|it| it.reason == ForfeitReason::Timeout),
            Diagnosis::Broken(_) => true,
        }
    }
}

pub(crate) struct Forfeit {
    pub(crate) game: u64,
    pub(crate) reason: ForfeitReason,
    pub(crate) explanation: String,
}

impl Check {
    /// The submissions in the folder that `player` names, if it is not one bot but holds several.
    pub(crate) fn class_in(
        &self,
        player: &str,
        context: &Context<'_>,
    ) -> Result<Option<Vec<Named>>> {
        let game = context.registry.find(&self.game)?;
        if !Path::new(player).is_dir() {
            return Ok(None);
        }
        let loading = context.loading(self.move_time)?;
        let loads = |it: &Named| {
            game.contest(&self.game, self.table, std::slice::from_ref(it), &loading).is_ok()
        };
        if loads(&Named::new(player)?) {
            return Ok(None);
        }
        let class = submissions_in(player.as_ref(), &[]).ok();
        Ok(class.filter(|class| class.iter().filter(|it| loads(it)).nth(1).is_some()))
    }

    /// Checks each of `players`, and hands the findings to `take`. Among several, one that cannot be
    /// loaded is a finding too.
    pub(crate) fn run_all(
        &self,
        players: &[Named],
        context: &Context<'_>,
        mut take: impl FnMut(Findings) -> Result<()>,
    ) -> Result<()> {
        let (game, loading) =
            (context.registry.find(&self.game)?, context.loading(self.move_time)?);
        game.contest(&self.game, self.table, &[], &loading)?;
        for player in players {
            let remarks = RemarksFile::new()?;
            let loading = LoadContext {
                explains_faults: true,
                remarks: Some(remarks.path()),
                ..loading.clone()
            };
            let opponents =
                (1..self.table).map(|_| Named { label: "random".into(), spec: "random".into() });
            let named = Named::distinct([player.clone()].into_iter().chain(opponents).collect());
            take(match game.contest(&self.game, self.table, &named, &loading) {
                Ok(contest) => self.run(&contest, (&loading, &remarks), context)?,
                Err(error) if players.len() == 1 || error.is_interrupted() => return Err(error),
                Err(error) => Findings {
                    label: player.label.clone(),
                    games: 0,
                    thinking: Thinking::default(),
                    diagnosis: Diagnosis::Broken(format!("cannot be loaded: {error}")),
                    warnings: Vec::new(),
                    notes: Vec::new(),
                },
            })?;
        }
        Ok(())
    }

    fn run(
        &self,
        contest: &Contest,
        (loading, remarks): (&LoadContext, &RemarksFile),
        context: &Context<'_>,
    ) -> Result<Findings> {
        let (game, executor) = (context.registry.find(&self.game)?, context.executor()?);
        context.note_kinds(&contest.players);

        let first = self.play(contest, executor, Shard::WHOLE)?;
        let (games, thinking) = (first.records.len() as u64, first.thinking);
        let diagnosis = match first.failure() {
            Some(failure) => failure,
            None => self.play_again(contest, executor, &first)?,
        };
        let (mut warnings, mut notes) = (Vec::new(), Vec::new());
        for Remark { text, is_warning, .. } in remarks.read()? {
            if is_warning { warnings.push(text) } else { notes.push(text) }
        }
        if !diagnosis.rules_out_more_games() {
            let failures = MidwayFailures::among(
                &contest.players,
                (game, &contest.game.spec),
                loading,
                executor,
                context.observer,
            )?;
            warnings.extend(failures.sentences(
                "compare and tournament will deal it no openings, and its grade will be unfair. \
                 Have it work from the position that it is shown, from its first call on.",
            ));
        }
        Ok(Findings {
            label: contest.players[0].label.clone(),
            games,
            thinking,
            diagnosis,
            warnings,
            notes,
        })
    }

    /// Shares the games between two fresh instances, as two threads would, so that a player that
    /// carries something over from game to game is found out too.
    fn play_again(
        &self,
        contest: &Contest,
        executor: &Executor,
        first: &Sitting,
    ) -> Result<Diagnosis> {
        let mut again = BTreeMap::new();
        for index in 1..=2 {
            let sitting = self.play(contest, executor, Shard { index, count: 2 })?;
            if let Some(failure) = sitting.failure() {
                return Ok(failure);
            }
            again.extend(sitting.records);
        }
        let mut games = first.records.iter().zip(again.values());
        let differing = games.find(|((_, before), after)| before.moves() != after.moves());
        Ok(differing.map_or(Diagnosis::Repeats, |((&game, _), _)| Diagnosis::Varies { game }))
    }

    fn play(&self, contest: &Contest, executor: &Executor, shard: Shard) -> Result<Sitting> {
        let pairing = (0..self.table).collect();
        let schedule = Schedule::new(&[pairing], contest.game.seats, Seats::Rotate, shard);
        let (arena, deals) = (contest.arena.as_ref(), self.games.div_ceil(self.table as u64));
        let workload = Workload::new(arena, &schedule, self.seed, deals).recording_moves();
        let (mut progress, mut sitting) =
            (Progress::new(Tally::new(&schedule)), Sitting::default());
        match fold(workload, executor, &mut progress, (&mut sitting, None), |_| Ok(())) {
            Finish::Complete => {}
            Finish::Broken { reason, .. } => sitting.broken = Some(reason),
            Finish::Interrupted => return Err(Error::interrupted("interrupted")),
            Finish::Failed(error) => return Err(error),
        }
        Ok(Sitting { thinking: progress.thinking[0], ..sitting })
    }
}

/// The games that one instance of the player played.
#[derive(Default)]
struct Sitting {
    records: BTreeMap<u64, GameRecord>,
    forfeited: Vec<(u64, ForfeitReason)>,
    thinking: Thinking,
    broken: Option<String>,
}

impl Sitting {
    fn failure(&self) -> Option<Diagnosis> {
        let explain = |&(game, reason): &(u64, ForfeitReason)| Forfeit {
            game,
            reason,
            explanation: self.records[&game].explanation().to_owned(),
        };
        let forfeits: Vec<Forfeit> = self.forfeited.iter().map(explain).collect();
        let broken = self.broken.clone().map(Diagnosis::Broken);
        broken.or((!forfeits.is_empty()).then_some(Diagnosis::Forfeits(forfeits)))
    }
}

impl Sink for Sitting {
    fn sees_each_game(&self) -> bool {
        true
    }

    fn game(&mut self, Fixture { game, .. }: Fixture<'_>, record: &GameRecord) {
        self.records.insert(game, record.clone());
        self.forfeited.extend(record.outcome.forfeit().map(|(_, reason)| (game, reason)));
    }

    fn deal(&mut self, _tally: &Tally) -> ControlFlow<()> {
        // Each timeout costs the author a wait, so one is enough.
        let has_timed_out = self.forfeited.iter().any(|(_, why)| *why == ForfeitReason::Timeout);
        let has_seen_enough = has_timed_out || self.forfeited.len() >= ENOUGH_FAULTS;
        if has_seen_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
