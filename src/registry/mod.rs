//! From names to games and players.

mod agent;
mod archive;
mod contest;
mod dependencies;
mod entrant;
mod game_kind;
mod named;
mod player_kind;
mod positions_file;
mod program;
mod scale;
mod seal;
mod searchable;
mod site;
mod starter;
mod strategy_file;
mod submission;
mod toml_file;

use std::any::{Any, type_name};

pub(crate) use contest::{AnyGame, Contest, GameInfo, Listing};
pub(crate) use entrant::{Entrant, LoadContext, PlayerInfo};
pub use game_kind::GameKind;
pub(crate) use game_kind::MisplacedOptions;
pub(crate) use named::Named;
pub use player_kind::PlayerKind;
pub use positions_file::PositionsFile;
pub(crate) use scale::Scale;
pub(crate) use starter::{Language, starters};
pub(crate) use strategy_file::{Rung, ladder, strategy_text};
pub(crate) use submission::submissions_in;

use self::game_kind::Neighbour;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::player::Player;
use crate::runner::Guarded;
use crate::spec::{Spec, names};

/// The games and players that specs can name.
///
/// Start from [`Registry::builtin`], add your own, and pass it to
/// a [`Context`](crate::Context), or to `cli::run`.
pub struct Registry {
    games: Vec<Box<dyn AnyGame>>,
}

impl Registry {
    pub(crate) fn empty() -> Registry {
        Registry { games: Vec::new() }
    }

    /// Adds a game, in place of any that has the same name.
    pub fn add_game<G: Game>(&mut self, kind: GameKind<G>) -> &mut Registry {
        self.games.retain(|game| !game.is_called(kind.name));
        self.games.push(Box::new(kind));
        self.introduce_players()
    }

    /// Adds a player to the game of type `G`, in place of any that has the same name.
    ///
    /// # Panics
    /// If no game of that type has been added.
    pub fn add_player<G: Game>(&mut self, kind: PlayerKind<G>) -> &mut Registry {
        let mut games = self.games.iter_mut().rev().map(|game| game.as_mut() as &mut dyn Any);
        let game = games.find_map(<dyn Any>::downcast_mut::<GameKind<G>>);
        game.expect("a game is added before its players").add_player(kind);
        self.introduce_players()
    }

    fn introduce_players(&mut self) -> &mut Registry {
        let players_of = |game: &dyn AnyGame| {
            let neighbour = |it: &Listing<'_>| Neighbour {
                player: it.name.to_owned(),
                game: game.name().to_owned(),
            };
            game.listings()[1..].iter().map(neighbour).collect::<Vec<_>>()
        };
        let neighbours: Vec<Neighbour> = self.games().flat_map(players_of).collect();
        self.games.iter_mut().for_each(|game| game.set_neighbours(neighbours.clone()));
        self
    }

    /// The rules that `spec` names, for a table of `players` players.
    ///
    /// ```
    /// use parlour::{Registry, racko::Racko};
    ///
    /// let game: Racko = Registry::builtin().game("racko:rules=official", 3)?;
    /// assert_eq!(game.cards(), 50);
    /// # Ok::<(), parlour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the spec is wrong, names a game of another type, or does not suit that many players.
    pub fn game<G: Game>(&self, spec: &str, players: usize) -> Result<G> {
        Ok(self.kind::<G>(spec)?.build(spec, players)?.0)
    }

    /// The player that `spec` names, ready to play `game` in a [`Match`](crate::Match). One that
    /// panics forfeits the game, as in a run.
    ///
    /// # Errors
    /// If the spec is wrong, or no game of type `G` has been added.
    pub fn player<G: Game>(&self, game: &G, spec: &str) -> Result<impl Player<G> + use<G>> {
        Ok(Guarded::from(&self.entrant(game, spec)?.factory))
    }

    pub(crate) fn entrant<G: Game>(&self, game: &G, spec: &str) -> Result<Entrant<G>> {
        let mut games = self.games.iter().rev().map(|game| game.as_ref() as &dyn Any);
        let kind = games.find_map(<dyn Any>::downcast_ref::<GameKind<G>>).ok_or_else(|| {
            Error::usage(format!("the registry has no game of type {}", type_name::<G>()))
        })?;
        kind.entrant(game, &Named::new(spec)?, &LoadContext::default())
    }

    /// The name of the game that `spec` names, which may spell it otherwise.
    ///
    /// # Errors
    /// If there is no such game.
    pub fn game_name(&self, spec: &str) -> Result<&str> {
        self.find(spec).map(AnyGame::name)
    }

    /// The game that `spec` names, which must be of type `G`.
    pub(crate) fn kind<G: Game>(&self, spec: &str) -> Result<&GameKind<G>> {
        let game = self.find(spec)?;
        (game as &dyn Any).downcast_ref().ok_or_else(|| {
            Error::usage(format!("{} is not the game that is needed here", game.name()))
        })
    }

    /// The game that `spec` names, whatever its type.
    pub(crate) fn find(&self, spec: &str) -> Result<&dyn AnyGame> {
        let name = Spec::new(spec).name;
        self.games().find(|game| game.is_called(name)).ok_or_else(|| {
            Error::usage(names::unknown("game", name, self.games().map(AnyGame::name)))
        })
    }

    pub(crate) fn games(&self) -> impl Iterator<Item = &dyn AnyGame> {
        self.games.iter().map(Box::as_ref)
    }
}
