//! Where a dataset's games come from: players that play them now, or a run folder.

use std::ops::{ControlFlow, Range};
use std::path::Path;

use crate::error::{Error, Result};
use crate::lab::context::Context;
use crate::lab::replay::{Archive, Replayed};
use crate::lab::request::RunRequest;
use crate::lab::run::Run;
use crate::parallel::map_in_order;
use crate::runner::{Finish, Fixture, GameRecord, Transcript, Worker, Workload};
use crate::store::{RunPlan, Summary};
use crate::text::counted;

/// The games that a thread takes at a time. It is small, since any surplus at the end is wasted.
const BATCH: u64 = 16;

#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub(super) enum Source<'a> {
    Players(Run),
    Folder(Archive<'a>),
}

/// One game, with its moves.
pub(super) struct Played<'a> {
    pub(super) fixture: Fixture<'a>,
    pub(super) record: &'a GameRecord,
    pub(super) transcript: Transcript<'a>,
}

impl<'a> Source<'a> {
    pub(super) fn of_players(request: &RunRequest, context: &Context<'_>) -> Result<Source<'a>> {
        request.prepare(context).map(Source::Players)
    }

    pub(super) fn of_folder(folder: &'a Path, context: &Context<'a>) -> Result<Source<'a>> {
        let archive = Archive::open(folder, context.registry)?;
        archive.check_has_moves().map(|()| Source::Folder(archive))
    }

    pub(super) fn plan(&self) -> &RunPlan {
        match self {
            Source::Players(run) => &run.manifest.plan,
            Source::Folder(archive) => &archive.manifest.plan,
        }
    }

    /// Reasons to doubt the games, such as an unfinished run or a disqualified entrant.
    pub(super) fn warnings(&self) -> Vec<String> {
        let (plan, mut warnings) = (self.plan(), self.plan().caveats.clone());
        warnings.extend(
            plan.shard.map(|shard| format!("the folder holds only shard {shard} of its run")),
        );
        warnings.extend(plan.disqualified().iter().map(|it| {
            format!(
                "{} was disqualified, so it has no rows and no place among the players",
                it.player
            )
        }));
        if let Source::Folder(archive) = self
            && let summary = Summary::new(&archive.manifest)
            && !summary.is_finished()
        {
            let games = counted(summary.games(), "game");
            warnings.push(format!("the run is unfinished, with {games} so far"));
        }
        warnings
    }

    /// Has workers `prepare` each game, and hands the results to `take` in order, until it breaks.
    /// With players, `progress` says how far the work is.
    pub(super) fn each_game<T: Send>(
        &self,
        context: &Context<'_>,
        prepare: impl Fn(Played<'_>) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
        progress: impl Fn(),
    ) -> Result<()> {
        let mut has_enough = false;
        let mut take = |prepared| {
            has_enough = take(prepared)?.is_break();
            // Returning an error is the only way to stop the workers early.
            if has_enough { Err(Error::interrupted("there are enough games")) } else { Ok(()) }
        };
        let ending = match self {
            Source::Players(run) => play(run, context, prepare, |ready| {
                ready.into_iter().try_for_each(&mut take).map(|()| progress())
            }),
            Source::Folder(archive) => {
                let prepare = |Replayed { fixture, record, .. }: &Replayed<'_>| {
                    let transcript = archive.transcript(fixture.deal, record.moves());
                    prepare(Played { fixture: *fixture, record, transcript })
                };
                let (executor, observer) = (context.executor()?, context.observer);
                archive.each_game(BATCH, executor, observer, prepare, |_, ready| take(ready))
            }
        };
        match self {
            _ if !has_enough => ending,
            Source::Players(_) => Ok(()),
            // Reading stopped early, which skipped the usual check of games.csv at its end.
            Source::Folder(archive) => archive.check_rows(&context.cancel),
        }
    }
}

fn play<T: Send>(
    run: &Run,
    context: &Context<'_>,
    prepare: impl Fn(Played<'_>) -> Result<T> + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<()>,
) -> Result<()> {
    let (plan, executor) = (&run.manifest.plan, context.executor()?);
    let (schedule, stop) = (&plan.schedule(), executor.interrupt.child());
    let (arena, seed, deals) = (run.arena.as_ref(), plan.seed, plan.deals);
    let workload = Workload::new(arena, schedule, seed, deals).recording_moves();
    let (games, size) = (plan.games_per_pairing(), arena.games_in_flight().map(|it| it as u64));
    let size = size.unwrap_or(BATCH);
    let ranges = (0..games.div_ceil(size)).map(|nth| nth * size..games.min((nth + 1) * size));
    let play = |worker: &mut Box<dyn Worker + '_>, range: Range<u64>| {
        let mut records = Vec::new();
        if let Err(halt) = worker.play(range.clone(), &mut records) {
            let fixture = schedule.fixture(range.start + records.len() as u64);
            plan.conclude(Finish::of_halt(halt, fixture))?;
        }
        let played = records.iter().zip(schedule.fixtures(range.start)).map(|(record, fixture)| {
            let transcript = Transcript::new(schedule, seed, fixture.deal, record.moves());
            prepare(Played { fixture, record, transcript })
        });
        played.collect::<Result<Vec<T>>>()
    };
    let (items, start) = ((ranges, 4 * executor.threads()), || workload.worker(&stop));
    map_in_order(&executor.pool, &stop, items, start, play, |batches| {
        take(batches.into_iter().flatten().collect())
    })
}
