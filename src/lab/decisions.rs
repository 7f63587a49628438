//! What each decision in a game of Rack-O threw away, as the expert with rollouts sees it.

use super::replay::{Archive, Replayed};
use crate::cancel::Cancel;
use crate::dice::Dice;
use crate::error::{Error, Result};
use crate::game::{Game, Seat, Status};
use crate::games::racko::players::{Analyst, Expert};
use crate::games::racko::{Action, Card, Rack, Racko, State, View, render};
use crate::store::Cell;
use crate::text::grouped;

/// The worlds in which a close decision is rolled out, unless the user says otherwise.
pub(crate) const DEFAULT_WORLDS: u64 = 64;

pub(super) fn check_worlds(worlds: u64, fewest: u64) -> Result<()> {
    let most = Analyst::MOST_WORLDS as u64;
    match (fewest..=most).contains(&worlds) {
        true => Ok(()),
        false => Err(Error::usage(format!(
            "worlds must be {fewest} to {}, not {}",
            grouped(most),
            grouped(worlds)
        ))),
    }
}

/// An action as the bot protocol has it: a slot is a number.
pub(super) fn cell_of(action: Action) -> Cell {
    match action {
        Action::Place(slot) => (slot.number() as u64).into(),
        word => Cell::Text(word.to_string()),
    }
}

#[derive(Clone, Debug)]
pub(super) struct Decision {
    pub(super) game: u64,
    pub(super) seat: Seat,
    pub(super) turn: u32,
    pub(super) rack: Rack,
    pub(super) top: Option<Card>,
    pub(super) drawn: Option<Card>,
    /// The action that was played, and the best. A forfeit has neither.
    pub(super) actions: Option<[Action; 2]>,
    /// The chance of winning that it threw away.
    pub(super) loss: f64,
    /// What it did, and what was best, in words. There are none for the best action.
    pub(super) words: Option<Box<[String; 2]>>,
}

/// A game of Rack-O, as it was played.
pub(crate) struct PlayedGame {
    /// Its number in a run, which also seeds the rollouts.
    pub(crate) number: u64,
    pub(crate) dealt: State,
    pub(crate) actions: Vec<Action>,
    pub(crate) forfeited_by: Option<Seat>,
}

impl PlayedGame {
    pub(super) fn read(game: &Racko, archive: &Archive<'_>, played: &Replayed<'_>) -> Result<Self> {
        let transcript = archive.transcript(played.fixture.deal, played.record.moves());
        let takeover = transcript.read(game).map_err(Error::failed)?;
        Ok(PlayedGame {
            number: played.fixture.game,
            dealt: takeover.state,
            actions: takeover.chosen,
            forfeited_by: played.record.outcome.forfeit().map(|(seat, _)| seat),
        })
    }
}

fn dice_for(game: u64, step: u64) -> Dice {
    Dice::new(game.rotate_left(32) ^ step)
}

/// Judges the decisions of games under one set of rules.
#[derive(Clone)]
pub(crate) struct Critic {
    game: Racko,
    analyst: Analyst,
}

impl Critic {
    pub(crate) fn new(game: &Racko, worlds: u64, cancel: &Cancel) -> Result<Critic> {
        let analyst = Analyst::new(game, Expert::built_in(game)?, worlds as usize, cancel.clone());
        Ok(Critic { game: game.clone(), analyst })
    }

    /// The best action and its chance of winning, after `step` actions of the game with this
    /// `number`. The rollouts are those of the review, which so finds no fault with the action.
    pub(crate) fn advise(
        &mut self,
        view: &View<'_>,
        number: u64,
        step: u64,
    ) -> Result<(Action, f32)> {
        let mut dice = dice_for(number, step);
        let (best, _) = self.analyst.weigh(view, None, &mut dice)?[0];
        Ok((best, self.analyst.roll_out(view, &[best], &mut dice)?[0]))
    }

    /// The decisions of the seats that are `wanted`. `progress` hears how many actions have gone by.
    pub(super) fn judge(
        &mut self,
        played: &PlayedGame,
        wanted: impl Fn(Seat) -> bool,
        progress: impl Fn(u64),
    ) -> Result<Vec<Decision>> {
        let (mut state, mut decisions) = (played.dealt.clone(), Vec::new());
        let (game, number) = (&self.game, played.number);
        for (&action, index) in played.actions.iter().zip(0..) {
            let Status::ToMove(seat) = game.status(&state) else { break };
            if wanted(seat) {
                let (view, mut dice) = (game.view(&state, seat), dice_for(number, index));
                let weighed = self.analyst.weigh(&view, Some(action), &mut dice)?;
                let (best, most) = weighed[0];
                let worth = weighed.iter().find(|it| it.0 == action).map_or(most, |it| it.1);
                let words = [action, best].map(|action| render::advice(&view, action));
                decisions.push(Decision {
                    actions: Some([action, best]),
                    loss: (most - worth).into(),
                    words: (worth < most).then(|| words.into()),
                    ..self.facing(number, &state, seat)
                });
            }
            game.apply(&mut state, action).map_err(Error::failed)?;
            progress(index + 1);
        }
        if let Some(seat) = played.forfeited_by.filter(|&seat| wanted(seat)) {
            decisions.push(Decision {
                loss: self.analyst.chance(&state, seat).into(),
                words: Some(["forfeit", "play on"].map(str::to_owned).into()),
                ..self.facing(number, &state, seat)
            });
        }
        Ok(decisions)
    }

    /// The decision that `seat` faces, before it is made.
    fn facing(&self, game: u64, state: &State, seat: Seat) -> Decision {
        let view = self.game.view(state, seat);
        Decision {
            game,
            seat,
            turn: self.game.turns(state) + 1,
            rack: *view.rack(),
            top: view.top_discard(),
            drawn: view.drawn(),
            actions: None,
            loss: 0.0,
            words: None,
        }
    }
}
