//! Positions put to a player, each as a game that ends after one move.

use crate::game_match::Match;
use crate::games::connect4::{Column, Connect4, Variant};
use crate::lab::mark::Reply;
use crate::player::Stop;
use crate::runner::{Batched, Factory, Guarded};

/// One thread's instance of the player that is graded.
pub(super) enum Examinee<G: Variant> {
    Single(Guarded<Connect4<G>>),
    Batched(Batched<Connect4<G>>),
}

impl<G: Variant> Examinee<G> {
    pub(super) fn new(factory: &Factory<Connect4<G>>) -> Examinee<G> {
        factory.batched().map_or_else(|| Examinee::Single(factory.into()), Examinee::Batched)
    }

    /// Has it make the next move of each of `games`, none of which may be over.
    pub(super) fn ask(&mut self, games: &mut [Match<Connect4<G>>]) -> Result<Vec<Reply>, Stop> {
        match self {
            Examinee::Single(player) => {
                let ask = |game: &mut Match<Connect4<G>>| {
                    let seat = game.state().board().to_move();
                    game.begin(seat, player)?;
                    let played = game.ask(player)?;
                    game.end(seat, player);
                    Ok(reply(played, game))
                };
                games.iter_mut().map(ask).collect()
            }
            Examinee::Batched(player) => {
                let choices = player.choose_in(games.iter_mut()).into_iter().zip(games);
                choices.map(|(choice, game)| Ok(reply(game.answer(choice)?, game))).collect()
            }
        }
    }
}

fn reply<G: Variant>(played: Option<Column>, game: &Match<Connect4<G>>) -> Reply {
    let forfeit = || {
        let forfeit = game.outcome().and_then(|outcome| outcome.forfeit());
        let (_, reason) = forfeit.expect("a player that does not move forfeits");
        Reply::Forfeit(reason, game.fault().unwrap_or_default().to_owned())
    };
    played.map_or_else(forfeit, Reply::Move)
}
