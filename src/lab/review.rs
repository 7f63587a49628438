//! What `replay --analyse` says of one game.

use itertools::Itertools;

use super::analysis::Analysis;
use super::context::Context;
use super::decisions::{Critic, DEFAULT_WORLDS, Decision};
use super::replay::{Archive, Replayed};
use super::solvable::Solvable;
use crate::error::{Error, Result};
use crate::game::{Game, LuckMeter, Seat};
use crate::games::racko::Racko;
use crate::games::racko::players::Luck;

/// A Rack-O decision is marked if it throws away this chance of winning, divided among the rounds.
const COSTLY: f64 = 0.02;

#[derive(Default)]
pub(crate) struct Review {
    /// One for each turn that a player had.
    pub(crate) remarks: Vec<Option<String>>,
    /// Sentences on the game as a whole.
    pub(crate) conclusion: Vec<String>,
}

impl Review {
    pub(crate) fn of(
        archive: &Archive<'_>,
        played: &Replayed<'_>,
        context: &Context<'_>,
    ) -> Result<Review> {
        let game = &archive.manifest.plan.game;
        match context.registry.game(&game.spec, game.sides) {
            Ok(racko) => Review::of_racko(racko, archive, played, context),
            Err(_) => Review::of_solvable(&game.spec, played, context),
        }
    }

    fn of_solvable(spec: &str, played: &Replayed<'_>, context: &Context<'_>) -> Result<Review> {
        let shape = Solvable::find("--analyse", spec, context.registry)?.shape(spec)?;
        let analysis = Analysis::new(&shape.spec(), played.record.moves(), context)?;
        let remarks = analysis.remarks().tail(played.decisions).collect();
        let opening = played.record.turns as usize - played.decisions;
        let conclusion = match analysis.blunders().iter().filter(|&&it| it > opening).join(", ") {
            turns if turns.is_empty() => "No move changed the outcome.".to_owned(),
            turns => format!("Turns that changed the outcome: {turns}."),
        };
        Ok(Review { remarks, conclusion: vec![conclusion] })
    }

    fn of_racko(
        game: Racko,
        archive: &Archive<'_>,
        played: &Replayed<'_>,
        context: &Context<'_>,
    ) -> Result<Review> {
        let mut critic = Critic::new(archive, game.clone(), DEFAULT_WORLDS, &context.cancel)?;
        let progress = |done| context.observer.progress(done, played.decisions as u64, "");
        let decisions = critic.judge(played, |_| true, progress)?;
        let (state, actions) = critic.read(played)?;
        let luck = Luck::new(&game).luck(state, &actions, &context.cancel);
        let luck = luck.ok_or_else(|| Error::interrupted("interrupted"))?;

        // One round of a long match decides less, by about the square root of their number.
        let rounds = played.record.scoreboard().map_or(1, |score| score.rounds);
        let costly = decisions.iter().filter(|it| it.loss >= COSTLY / f64::from(rounds).sqrt());
        let by_turn = costly.into_group_map_by(|decision| decision.turn);
        let remark =
            |turn| by_turn.get(&turn).map(|all| all.iter().filter_map(|it| explain(it)).join(" "));
        let remarks = (1..=played.record.turns).map(remark).collect();

        let mut conclusion = vec![match by_turn.keys().sorted().join(", ") {
            turns if turns.is_empty() => "No decision was costly.".to_owned(),
            turns => format!("Turns with costly decisions: {turns}."),
        }];
        conclusion.extend(Seat::all(game.sides()).map(|side| {
            let own = decisions.iter().filter(|it| it.seat.index() % game.sides() == side.index());
            format!(
                "For seat {side}, {}, the cards were worth {:+.1}% and its decisions cost {:.1}%.",
                archive.label(played.fixture, side),
                100.0 * luck[side.index()],
                100.0 * own.fold(0.0, |sum, decision| sum + decision.loss)
            )
        }));
        conclusion.push("These are chances of winning, by a judge that is not perfect.".to_owned());
        conclusion.extend(game.warning_of_limits().map(|warning| format!("Warning: {warning}")));
        Ok(Review { remarks, conclusion })
    }
}

fn explain(decision: &Decision) -> Option<String> {
    let ([played, best], loss) = (decision.words.as_deref()?, 100.0 * decision.loss);
    Some(format!("To {played} cost {loss:.1}%; it was better to {best}."))
}
