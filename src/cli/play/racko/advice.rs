//! Hints and reviews, from the judge.

use crate::cli::play::history::History;
use crate::cli::play::host::Sitting;
use crate::cli::play::lineup::Lineup;
use crate::dice::Dice;
use crate::error::Result;
use crate::game::{Game, Seat};
use crate::games::racko::players::{Analyst, Expert};
use crate::games::racko::{Action, Event, Racko, View};
use crate::lab::{PlayedGame, Review};
use crate::player::Player;

/// Enough for a hint's chance to within a few points, with no wait.
const HINT_WORLDS: usize = 64;

/// The action of `expert`, and on a second line the chance of winning with it.
pub(super) fn hint(sitting: &Sitting<'_>, view: &View<'_>) -> Result<String> {
    let (game, mut expert) = (view.game(), Expert::built_in(view.game())?);
    // A generator of its own gives one answer however often it is asked, and disturbs no opponent.
    let mut dice = Dice::new(sitting.seed);
    let action = expert.choose(view, &mut dice).map_err(|stop| stop.into_error("the hint"))?;
    let mut analyst = Analyst::new(game, expert, HINT_WORLDS, sitting.cancel.clone());
    let chance = match (100.0 * analyst.roll_out(view, &[action], &mut dice)?[0]).round() as u8 {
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
