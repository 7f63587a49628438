//! A game and its players with their types erased, for the commands that serve every game.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::entrant::{LoadContext, PlayerInfo};
use super::game_kind::{GameKind, Neighbour, Variety};
use super::named::Named;
use super::positions_file::PositionsFile;
use super::scale::Scale;
use super::starter::Language;
use super::submission;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::game::Game;
use crate::runner::{Arena, Guarded, Rules};
use crate::spec::{Options, Param, names};

/// A game with every option resolved, as `run.json` records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameInfo {
    pub(crate) spec: String,
    pub(crate) name: String,
    pub(crate) options: Options,
    pub(crate) seats: usize,
    pub(crate) sides: usize,
    pub(crate) keeps_score: bool,
    #[serde(default)]
    pub(crate) remedies: Remedies,
}

/// Game-specific advice for a run's warnings. It is saved, so that they need no registry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Remedies {
    /// Why games go unfinished under these rules, and what to do about it.
    pub(crate) unfinished: Option<String>,
    /// A spec whose deals differ, where by default they do not.
    pub(crate) varied_spec: Option<String>,
}

/// A game and players that are ready to run.
pub(crate) struct Contest {
    pub(crate) game: GameInfo,
    pub(crate) players: Vec<PlayerInfo>,
    pub(crate) arena: Box<dyn Arena>,
    pub(crate) rules: Box<dyn Rules>,
}

/// A game or a player, as `list` shows it.
pub(crate) struct Listing<'a> {
    pub(crate) name: &'a str,
    pub(crate) about: String,
    pub(crate) params: &'a [Param],
}

/// A [`GameKind`] of any game.
pub(crate) trait AnyGame: Any + Send + Sync {
    fn name(&self) -> &str;

    fn is_called(&self, name: &str) -> bool;

    /// The game itself, then each of its players.
    fn listings(&self) -> Vec<Listing<'_>>;

    fn variety(&self) -> Option<Variety>;

    fn scale(&self) -> Option<Scale>;

    fn starter(&self, language: Language) -> Option<&'static str>;

    fn hides_cards(&self) -> bool;

    /// The moves of each opening in `file`, for the game of `spec`, unless the game takes none.
    fn read_openings(
        &self,
        spec: &str,
        file: &PositionsFile,
        most: usize,
        note: &dyn Fn(&str),
    ) -> Option<Result<Vec<String>>>;

    /// Whether `spec` makes a game for two.
    fn allows(&self, spec: &str) -> bool;

    /// Records every game's players, for a better error when one of another game is named.
    fn set_neighbours(&mut self, neighbours: Vec<Neighbour>);

    /// Whether specs that begin with `name` bring a program from outside.
    fn is_program(&self, name: &str) -> bool;

    /// Whether `player` may assume that it sees each game from the start, as some agents do.
    fn may_rely_on_start(&self, player: &PlayerInfo) -> bool;

    /// Tests whether `player` can join a game on the board of `spec` midway. Any fault is returned
    /// as text that completes a sentence starting with the player's name.
    fn try_joining(
        &self,
        spec: &str,
        player: &Named,
        context: &LoadContext,
        cancel: &Cancel,
    ) -> Result<Option<String>>;

    /// Resolves the game for tables of `sides` players, and all the `players` that will meet.
    fn contest(
        &self,
        spec: &str,
        sides: usize,
        players: &[Named],
        context: &LoadContext,
    ) -> Result<Contest>;
}

impl<G: Game> AnyGame for GameKind<G> {
    fn name(&self) -> &str {
        self.name
    }

    fn is_called(&self, name: &str) -> bool {
        self.aliases.iter().chain([&self.name]).any(|known| names::same(known, name))
    }

    fn listings(&self) -> Vec<Listing<'_>> {
        let about = format!("{} ({} players)", self.about, self.table_sizes_in_words());
        let players = self.players.iter().map(|kind| Listing {
            name: &kind.name,
            about: kind.about.clone(),
            params: &kind.params,
        });
        [Listing { name: self.name, about, params: &self.params }]
            .into_iter()
            .chain(players)
            .chain(self.other_players())
            .collect()
    }

    fn variety(&self) -> Option<Variety> {
        self.variety
    }

    fn scale(&self) -> Option<Scale> {
        self.scale.map(Scale::built_in)
    }

    fn starter(&self, language: Language) -> Option<&'static str> {
        self.starters.map(|starters| starters[language as usize])
    }

    fn hides_cards(&self) -> bool {
        self.hides_cards
    }

    fn read_openings(
        &self,
        spec: &str,
        file: &PositionsFile,
        most: usize,
        note: &dyn Fn(&str),
    ) -> Option<Result<Vec<String>>> {
        self.openings_reader.map(|read| read(&self.build(spec, 2)?.0, file, most, note))
    }

    fn allows(&self, spec: &str) -> bool {
        self.build(spec, 2).is_ok()
    }

    fn set_neighbours(&mut self, neighbours: Vec<Neighbour>) {
        self.neighbours = neighbours;
    }

    fn is_program(&self, name: &str) -> bool {
        names::same(name, "cmd") || name == submission::PREFIX || self.adapter(name).is_some()
    }

    fn may_rely_on_start(&self, player: &PlayerInfo) -> bool {
        // A baseline has no file.
        self.adapter(&player.name).is_some_and(|it| it.may_rely_on_start)
            && !player.files.is_empty()
            || self.player_kind(&player.name).is_some_and(|kind| kind.is_stateful)
    }

    fn try_joining(
        &self,
        spec: &str,
        player: &Named,
        context: &LoadContext,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let (game, _) = self.build(&self.on_same_board(spec, None), 2)?;
        let entrant = self.entrant(&game, player, context)?;
        (self.midway_trial)(&game, &mut Guarded::from(&entrant.factory), cancel)
    }

    fn contest(
        &self,
        spec: &str,
        sides: usize,
        players: &[Named],
        context: &LoadContext,
    ) -> Result<Contest> {
        let (game, info) = self.build(spec, sides)?;
        let resolve = |named| self.entrant(&game, named, context).map(|it| (it.info, it.factory));
        let (players, factories) = players.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Contest {
            game: info,
            players,
            rules: (self.rules)(game.clone(), self.luck_meter),
            arena: (self.arena)(game, factories),
        })
    }
}
