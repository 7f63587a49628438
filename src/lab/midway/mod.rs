//! Agents from a site where every game starts from the beginning may rely on that. This finds out
//! which do, before they are dealt an opening.

mod evidence;
mod judge;
mod sign_test;
mod trial;

use itertools::Itertools;

pub(crate) use self::trial::try_joining;
use super::observer::Observer;
use crate::error::Result;
use crate::parallel::map_in_order;
use crate::registry::{AnyGame, LoadContext, PlayerInfo};
use crate::runner::Executor;

/// The agents that cannot join a game midway, each as its label and what goes wrong.
pub(super) struct MidwayFailures(Vec<String>);

impl MidwayFailures {
    /// Tries those of `players` that are agents, in processes that leave no log.
    pub(super) fn among(
        players: &[PlayerInfo],
        (game, spec): (&dyn AnyGame, &str),
        context: &LoadContext,
        executor: &Executor,
        observer: &dyn Observer,
    ) -> Result<MidwayFailures> {
        let agents = players.iter().filter(|player| game.may_rely_on_start(player)).collect_vec();
        let context = context.unrecorded();
        let stop = executor.interrupt.child();
        let try_one = |(): &mut (), agent: &PlayerInfo| {
            let fault = game.try_joining(spec, &agent.named(), &context, &stop)?;
            Ok(fault.map(|fault| format!("{} {fault}", agent.label)))
        };
        let (mut results, count) = (Vec::new(), agents.len());
        if count > 0 {
            map_in_order(
                &executor.pool,
                &stop,
                (agents.into_iter(), count),
                || (),
                try_one,
                |next| {
                    results.extend(next);
                    let status = "agents tried in games that they join midway";
                    observer.progress(results.len() as u64, count as u64, status);
                    Ok(())
                },
            )?;
            observer.next_stage();
        }
        Ok(MidwayFailures(results.into_iter().flatten().collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sentence for each agent, which ends with the `consequence`.
    pub(super) fn sentences(&self, consequence: &str) -> Vec<String> {
        self.0.iter().map(|failure| format!("{failure}, so {consequence}")).collect()
    }

    /// The warnings for results in which they had to join games midway all the same.
    pub(super) fn caveats(&self) -> Vec<String> {
        self.sentences("these results understate how it plays from the beginning of a game")
    }
}
