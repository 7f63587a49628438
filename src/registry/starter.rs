//! The bots that `parlour new` hands out.

use super::game_kind::GameKind;
use crate::game::Game;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum), value(rename_all = "lower"))]
pub(crate) enum Language {
    Python,
    Java,
    C,
    #[cfg_attr(feature = "cli", value(alias = "js"))]
    JavaScript,
}

impl Language {
    pub(crate) fn file_name(self) -> &'static str {
        ["bot.py", "Bot.java", "bot.c", "bot.js"][self as usize]
    }
}

/// The source of a game's starter in each [`Language`].
pub(crate) type Starters = [&'static str; 4];

/// Embeds a game's starters. Each is one file, so that it can be handed in alone: the game's own
/// part, and then the part that speaks the protocol.
macro_rules! starters {
    ($game:literal) => {
        [
            include_str!(concat!("../../strategies/", $game, "/starter.py")),
            starters!($game, "java"),
            starters!($game, "c"),
            starters!($game, "js"),
        ]
    };
    ($game:literal, $extension:literal) => {
        concat!(
            include_str!(concat!("../../starters/", $game, ".", $extension)),
            include_str!(concat!("../../starters/protocol.", $extension)),
        )
    };
}
pub(crate) use starters;

impl<G: Game> GameKind<G> {
    pub(crate) fn starters(mut self, starters: Starters) -> GameKind<G> {
        self.starters = Some(starters);
        self
    }
}
