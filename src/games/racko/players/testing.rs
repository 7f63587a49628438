//! Tables for the players' tests.

use std::path::Path;

use crate::dice::{Dealer, Dice};
use crate::game::{Game, Outcome, Seat, Status};
use crate::games::racko::{Action, Racko, State};
use crate::player::Player;
use crate::spec::{Param, Settings, Spec};

pub(super) fn settings(params: &[Param], options: &str) -> Settings {
    Settings::from_spec(params, Spec { name: "test", rest: options }, Path::new("")).unwrap()
}

pub(super) fn game(options: &str, players: usize) -> Racko {
    Racko::from_settings(&settings(&Racko::params(), options), players).unwrap()
}

/// Plays a deal with `player` in every seat, and shows `watch` each decision that it makes.
pub(super) fn self_play(
    game: &Racko,
    deal: u64,
    player: &mut impl Player<Racko>,
    mut watch: impl FnMut(&State, Seat, Action),
) -> Outcome {
    let (mut state, mut dice) = (game.deal(Dealer::new(1, deal)), Dice::new(deal));
    loop {
        let seat = match game.status(&state) {
            Status::ToMove(seat) => seat,
            Status::Over(outcome) => return outcome,
        };
        let action = player.choose(&game.view(&state, seat), &mut dice).unwrap();
        watch(&state, seat, action);
        game.apply(&mut state, action).unwrap();
    }
}
