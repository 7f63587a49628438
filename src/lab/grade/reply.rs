//! One position put to a player, as a game that ends after one move.

use crate::game_match::Match;
use crate::games::connect4::{Connect4, Variant};
use crate::lab::mark::Reply;
use crate::player::{Player, Stop};

/// Has `player` make the next move of `game`, which must not be over.
pub(super) fn ask<G: Variant>(
    mut game: Match<Connect4<G>>,
    player: &mut impl Player<Connect4<G>>,
) -> Result<Reply, Stop> {
    let seat = game.state().board().to_move();
    game.begin(seat, player)?;
    let played = game.ask(player)?;
    game.end(seat, player);
    Ok(played.map_or_else(
        || {
            let forfeit = game.outcome().and_then(|outcome| outcome.forfeit());
            let (_, reason) = forfeit.expect("a player that does not move forfeits");
            Reply::Forfeit(reason, game.fault().unwrap_or_default().to_owned())
        },
        Reply::Move,
    ))
}
