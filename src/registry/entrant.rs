//! From a player's spec to something that can take a seat.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::game_kind::GameKind;
use super::player_kind::PlayerKind;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::runner::Factory;
use crate::spec::{self, Options, Settings, Spec, names};

/// What a player's spec depends on, besides the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    /// Where relative paths start. Empty for the current folder.
    pub(crate) folder: PathBuf,
    /// The time limit for outside programs, if the command sets one.
    pub(crate) move_time: Option<Duration>,
    /// The folder for the logs of outside programs. Whoever first writes a log makes it.
    pub(crate) logs: Option<PathBuf>,
}

/// A player with everything resolved, as `run.json` records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlayerInfo {
    pub(crate) label: String,
    /// As typed, without the label.
    pub(crate) spec: String,
    pub(crate) name: String,
    pub(crate) revision: u32,
    pub(crate) options: Options,
    /// Whether its moves follow from the seed alone: not so with a clock or an outside program.
    pub(crate) repeatable: bool,
    /// The SHA-256 of each file that it names, by path.
    pub(crate) files: BTreeMap<String, String>,
    /// What its strategy file said.
    pub(crate) strategy: Option<String>,
}

pub(crate) struct Entrant<G> {
    pub(crate) info: PlayerInfo,
    pub(crate) factory: Factory<G>,
}

/// A player's label, and its spec without the label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Named {
    pub(crate) label: String,
    pub(crate) spec: String,
}

impl Named {
    /// Reads `[label=]player` for each of `specs`. A repeated label becomes `label_2`.
    pub(crate) fn all(specs: &[impl AsRef<str>]) -> Result<Vec<Named>> {
        let mut players: Vec<Named> =
            specs.iter().map(|spec| Named::new(spec.as_ref())).collect::<Result<_>>()?;
        let mut taken: HashSet<String> =
            players.iter().map(|player| player.label.clone()).collect();
        let mut seen = HashSet::new();
        for player in players.iter_mut().filter(|player| !seen.insert(player.label.clone())) {
            let mut numbered = (2..).map(|number| format!("{}_{number}", player.label));
            player.label = numbered.find(|label| taken.insert(label.clone())).unwrap_or_default();
        }
        Ok(players)
    }

    pub(crate) fn new(text: &str) -> Result<Named> {
        let (label, spec) = spec::split_label(text)?;
        let label =
            label.map_or_else(|| crate::text::printable(spec).replace('\n', " "), str::to_owned);
        Ok(Named { label, spec: spec.to_owned() })
    }
}

impl<G: Game> GameKind<G> {
    /// Resolves one player for `game`.
    pub(crate) fn entrant(&self, game: &G, named: &Named, context: &Context) -> Result<Entrant<G>> {
        let spec = Spec::new(&named.spec);
        let kind = self.player_kind(spec.name)?;
        let within = |error: Error| error.within(kind.name);
        let settings = Settings::from_spec(&kind.params, spec, &context.folder).map_err(within)?;
        let factory = (kind.prepare)(game, &settings).map_err(within)?;
        let mut files = BTreeMap::new();
        for (_, path) in settings.values().filter(|(param, _)| param.is_file()) {
            files.insert(path.to_string(), hash_file(Path::new(&path.to_string()))?);
        }
        let info = PlayerInfo {
            label: named.label.clone(),
            spec: named.spec.clone(),
            name: kind.name.to_owned(),
            revision: kind.revision,
            options: settings.to_json(),
            repeatable: !settings.values().any(|(param, _)| param.is_clock()),
            files,
            strategy: None,
        };
        Ok(Entrant { info, factory })
    }

    fn player_kind(&self, name: &str) -> Result<&PlayerKind<G>> {
        if let Some(kind) = self.players.iter().find(|kind| names::same(kind.name, name)) {
            return Ok(kind);
        }
        Err(Error::usage(if names::same(name, "human") {
            format!("a human cannot play in a batch; use 'parlour play {}'", self.name)
        } else {
            let known = self.players.iter().map(|kind| kind.name);
            names::unknown(&format!("{} player", self.name), name, known)
        }))
    }
}

pub(crate) fn hash_file(path: &Path) -> Result<String> {
    let failed = |cause| Error::file("read", path, &cause);
    let (mut file, mut hash) = (File::open(path).map_err(failed)?, Sha256::new());
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer).map_err(failed)? {
        hash.update(&buffer[..length]);
    }
    Ok(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
