//! The review of one game, for `replay --analyse` and for `play`.

use itertools::Itertools;

use super::analysis::Analysis;
use super::context::Context;
use super::decisions::{Critic, DEFAULT_WORLDS, Decision, PlayedGame};
use super::replay::{Archive, Replayed};
use super::solvable::Solvable;
use crate::error::{Error, Result};
use crate::game::{Game, LuckMeter, Seat};
use crate::games::connect4::notation;
use crate::games::connectx;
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
            Ok(racko) => {
                let label = |seat| Some(archive.label(played.fixture, seat).to_owned());
                let played = PlayedGame::read(&racko, archive, played)?;
                Review::of_racko(&racko, &played, label, context)
            }
            Err(_) => Review::of_solvable(&game.spec, played, context),
        }
    }

    fn of_solvable(spec: &str, played: &Replayed<'_>, context: &Context<'_>) -> Result<Review> {
        let shape = Solvable::find("--analyse", spec, context.registry)?.shape(spec)?;
        let game = notation::parse(shape, played.record.moves()).map_err(Error::failed)?;
        Review::of_board(game, played.decisions, context)
    }

    /// Reviews the last moves of a Connect 4 `game`, as many as the players' `decisions`.
    pub(crate) fn of_board(
        game: connectx::State,
        decisions: usize,
        context: &Context<'_>,
    ) -> Result<Review> {
        let analysis = Analysis::of(game, context)?;
        let remarks = analysis.remarks().tail(decisions).collect();
        let opening = game.moves().len() - decisions;
        let conclusion = match analysis.blunders().iter().filter(|&&it| it > opening).join(", ") {
            turns if turns.is_empty() => "No move changed the outcome.".to_owned(),
            turns => format!("Turns that changed the outcome: {turns}."),
        };
        Ok(Review { remarks, conclusion: vec![conclusion] })
    }

    /// Reviews the decisions of each seat for which `name` gives a name.
    pub(crate) fn of_racko(
        game: &Racko,
        played: &PlayedGame,
        name: impl Fn(Seat) -> Option<String>,
        context: &Context<'_>,
    ) -> Result<Review> {
        let PlayedGame { dealt, actions, .. } = played;
        let progress = |done| context.observer.progress(done, actions.len() as u64, "");
        let mut critic = Critic::new(game, DEFAULT_WORLDS, &context.cancel)?;
        let decisions = critic.judge(played, |seat| name(seat).is_some(), progress)?;
        let luck = Luck::new(game).luck(dealt.clone(), actions, &context.cancel);
        let luck = luck.ok_or_else(|| Error::interrupted("interrupted"))?;
        let mut end = dealt.clone();
        actions.iter().try_for_each(|&it| game.apply(&mut end, it)).map_err(Error::failed)?;

        // One round of a long match decides less, by about the square root of their number.
        let rounds = game.scoreboard(&end).map_or(1, |score| score.rounds);
        let costly = decisions.iter().filter(|it| it.loss >= COSTLY / f64::from(rounds).sqrt());
        let by_turn = costly.into_group_map_by(|decision| decision.turn);
        let remark =
            |turn| by_turn.get(&turn).map(|all| all.iter().filter_map(|it| explain(it)).join(" "));
        let remarks = (1..=game.turns(&end)).map(remark).collect();

        let mut conclusion = vec![match by_turn.keys().sorted().join(", ") {
            turns if turns.is_empty() => "No decision was costly.".to_owned(),
            turns => format!("Turns with costly decisions: {turns}."),
        }];
        conclusion.extend(Seat::all(game.sides()).filter_map(|side| {
            let members = Seat::all(game.seats()).filter(|it| it.side(game.sides()) == side.index());
            let (seats, names): (Vec<_>, Vec<_>) = members.filter_map(|it| Some((it, name(it)?))).unzip();
            let (seat, name) = (seats.first()?, names.iter().dedup().join(" and "));
            let own = decisions.iter().filter(|it| it.seat.side(game.sides()) == side.index());
            Some(format!(
                "For seat {seat}, {name}, luck was worth {:+.1} points, and the decisions cost {:.1} in all.",
                100.0 * luck[side.index()],
                100.0 * own.fold(0.0, |sum, decision| sum + decision.loss)
            ))
        }));
        conclusion
            .push("A point is a 1% chance of winning. These figures are estimates.".to_owned());
        conclusion.extend(game.warning_of_limits().map(|warning| format!("Warning: {warning}")));
        Ok(Review { remarks, conclusion })
    }
}

fn explain(decision: &Decision) -> Option<String> {
    let ([played, best], loss) = (decision.words.as_deref()?, 100.0 * decision.loss);
    Some(format!("It cost {loss:.1} points to {played}. It was better to {best}."))
}
