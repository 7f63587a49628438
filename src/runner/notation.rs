//! A game's actions as one line of text.

use itertools::Either;

use crate::game::Game;
use crate::text::quoted;

#[inline(always)]
pub(super) fn append<G: Game>(moves: &mut String, action: G::Action) {
    if !G::SINGLE_CHARACTER_ACTIONS && !moves.is_empty() {
        moves.push(' ');
    }
    G::write_action(action, moves);
}

/// Each action of `moves`, or what is wrong with it.
pub(super) fn read<G: Game>(
    game: &G,
    moves: &str,
) -> impl Iterator<Item = Result<G::Action, String>> {
    let words = match G::SINGLE_CHARACTER_ACTIONS {
        true => Either::Left(moves.split_inclusive(|_| true)),
        false => Either::Right(moves.split_whitespace()),
    };
    words.zip(1u64..).map(|(word, number)| {
        game.read_action(word)
            .ok_or_else(|| format!("move {number}, {}, is not an action", quoted(word)))
    })
}

/// Plays `moves` on `state`, and gives their actions.
pub(super) fn play<G: Game>(
    game: &G,
    state: &mut G::State,
    moves: &str,
) -> Result<Vec<G::Action>, String> {
    let play = |(action, number): (Result<G::Action, String>, u64)| {
        let action = action?;
        let played = game.apply(state, action);
        played.map(|()| action).map_err(|_| format!("move {number}, '{action}', is illegal"))
    };
    read(game, moves).zip(1..).map(play).collect()
}
