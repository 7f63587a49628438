//! Hints and reviews, from the judge.

use crate::cli::play::history::History;
use crate::cli::play::host::Sitting;
use crate::cli::play::lineup::Lineup;
use crate::error::Result;
use crate::game::{Game, Seat};
use crate::games::racko::{Action, Event, Racko, View};
use crate::lab::{Critic, DEFAULT_WORLDS, PlayedGame, Review};

/// The action that the review would call best after `step` actions of this `deal`, and on a second
/// line the chance of winning with it.
pub(super) fn hint(
    sitting: &Sitting<'_>,
    view: &View<'_>,
    deal: u64,
    step: usize,
) -> Result<String> {
    let game = view.game();
    let mut critic = Critic::new(game, DEFAULT_WORLDS, &sitting.cancel)?;
    let (action, chance) = critic.advise(view, deal, step as u64)?;
    let chance = match (100.0 * chance).round() as u8 {
        0 => "under 1%".to_owned(),
        100.. => "over 99%".to_owned(),
        percent => format!("about {percent}%"),
    };
    let deed = match action {
        Action::DrawStock => "draw from the stock".to_owned(),
        Action::TakeDiscard => "take the discard".to_owned(),
        Action::Place(slot) => format!("put it in slot {slot}"),
        Action::Discard => "discard it".to_owned(),
        Action::GoOut => "go out".to_owned(),
        Action::PlayOn => "play on".to_owned(),
    };
    let prize = if game.target().is_some() { " the match" } else { "" };
    Ok(format!("Hint: {deed}.\nAgainst good play, your chance of winning{prize} is then {chance}."))
}

/// Tells which of the people's decisions were costly, and what their cards were worth.
pub(super) fn review(
    sitting: &Sitting<'_>,
    game: &Racko,
    lineup: &Lineup<Racko>,
    history: &History<Racko>,
) -> Result<()> {
    let played = PlayedGame {
        number: history.deal,
        dealt: history.dealt.clone(),
        actions: history.actions().collect(),
        forfeited_by: None,
    };
    let name = |seat: Seat| lineup.is_human(seat).then(|| lineup.name(seat).to_owned());
    let review = sitting.think(None, |context| Review::of_racko(game, &played, name, context))?;
    let Review { remarks, conclusion } = review.unwrap_or_default();

    let events = game.view(history.state(), Seat::FIRST).events().iter();
    let movers =
        events.filter_map(|it| if let Event::Turn { seat, .. } = *it { Some(seat) } else { None });
    for ((remark, seat), turn) in remarks.into_iter().zip(movers).zip(1..) {
        if let Some((name, remark)) = name(seat).zip(remark) {
            sitting.terminal.say(format!("Turn {turn}, {name}: {remark}"));
        }
    }
    sitting.terminal.say(conclusion.join("\n"));
    Ok(())
}
