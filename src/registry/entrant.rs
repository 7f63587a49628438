//! From a player's spec to something that can take a seat.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::contest::Listing;
use super::dependencies::Dependencies;
use super::game_kind::GameKind;
use super::named::Named;
use super::player_kind::PlayerKind;
use super::program::{ProgramSpec, split_words};
use super::site::Site;
use super::submission;
use super::toml_file::TomlFile;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::players::external::Sandbox;
use crate::runner::Factory;
use crate::spec::{self, Options, Settings, Spec, names};
use crate::text::quoted;

/// What a player's spec depends on, besides the game.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoadContext {
    /// Where relative paths start. Empty for the current folder.
    pub(crate) folder: PathBuf,
    /// The time limit for outside programs, if the command sets one.
    pub(crate) move_time: Option<Duration>,
    /// The folder for the logs of outside programs. Whoever first writes a log makes it.
    pub(crate) logs: Option<PathBuf>,
    /// Whether a program's fault is told at length, with the exchange that led to it.
    pub(crate) explains_faults: bool,
    /// The file to which adapters append their remarks on an agent, if anyone will read them.
    pub(crate) remarks: Option<PathBuf>,
    /// The revision that each label had in a stored run. Without one, a player is its latest.
    pub(crate) revisions: BTreeMap<String, u32>,
    /// Where outside programs run, if they are sealed.
    pub(crate) sandbox: Option<Arc<Sandbox>>,
    /// Interrupts the compilation of a submission.
    pub(crate) cancel: Cancel,
}

impl LoadContext {
    /// The same for games that leave no log and no remark.
    pub(crate) fn unrecorded(&self) -> LoadContext {
        LoadContext { logs: None, remarks: None, explains_faults: false, ..self.clone() }
    }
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
    /// The SHA-256 of each file that it names, by its path from the context's folder.
    pub(crate) files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Dependencies::is_empty")]
    pub(crate) dependencies: Dependencies,
    /// What its strategy file said.
    pub(crate) strategy: Option<String>,
    /// What a submission was taken to be, in words that follow "is".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) submission: Option<String>,
}

impl PlayerInfo {
    /// Whether it is an outside program, which runs in a process of its own.
    pub(crate) fn is_program(&self) -> bool {
        !self.repeatable && self.options.contains_key("start_time_ms")
    }

    /// What to tell the user of a submission, whose kind nobody stated.
    pub(crate) fn kind_note(&self) -> Option<String> {
        self.submission.as_ref().map(|kind| format!("{} is {kind}", self.label))
    }

    /// A warning if a built-in player plays where the user may well expect someone's bot.
    pub(crate) fn mistaken_identity(&self) -> Option<String> {
        let PlayerInfo { label, spec, name, .. } = self;
        if self.is_program() {
            None
        } else if Spec::new(spec).name == submission::PREFIX {
            Some(format!("{label} is a strategy file that plays as the built-in player {name}"))
        } else if self.files.is_empty() && submission::may_be_a_bot(Path::new(spec)) {
            Some(format!(
                "{spec} is the built-in player; for your own of that name, write ./{spec}"
            ))
        } else {
            None
        }
    }

    pub(crate) fn named(&self) -> Named {
        Named { label: self.label.clone(), spec: self.spec.clone() }
    }
}

pub(crate) struct Entrant<G> {
    pub(crate) info: PlayerInfo,
    pub(crate) factory: Factory<G>,
}

/// An [`Entrant`] without its label and spec.
pub(super) struct Recipe<G> {
    pub(super) name: String,
    pub(super) revision: u32,
    pub(super) options: Options,
    pub(super) repeatable: bool,
    pub(super) files: BTreeMap<String, String>,
    pub(super) dependencies: Dependencies,
    pub(super) strategy: Option<String>,
    pub(super) submission: Option<String>,
    pub(super) factory: Factory<G>,
}

impl<G: Game> GameKind<G> {
    /// Resolves one player for `game`. A submission is compiled, but nothing of a bot is run.
    pub(crate) fn entrant(
        &self,
        game: &G,
        named: &Named,
        context: &LoadContext,
    ) -> Result<Entrant<G>> {
        let Recipe {
            name,
            revision,
            options,
            repeatable,
            files,
            dependencies,
            strategy,
            submission,
            mut factory,
        } = self.recipe(game, &named.spec, &Site::new(context, &named.label))?;
        let Named { label, spec } = named.clone();
        let info = PlayerInfo {
            label,
            spec,
            name,
            revision,
            options,
            repeatable,
            files,
            dependencies,
            strategy,
            submission,
        };
        factory.label = info.label.as_str().into();
        Ok(Entrant { info, factory })
    }

    fn recipe(&self, game: &G, text: &str, site: &Site) -> Result<Recipe<G>> {
        let spec = Spec::new(text);
        if let Some(kind) = self.player_kind(spec.name) {
            let settings = |folder: &Path| Settings::from_spec(&kind.params, spec, folder);
            let recipe = || {
                kind.recipe(game, &settings(&site.folder())?, &settings(&site.named_folder)?, site)
            };
            recipe().map_err(|error| error.within(&kind.name))
        } else if names::same(spec.name, "cmd") {
            ProgramSpec::command(split_words(spec.rest)?).recipe(self.name, site)
        } else if let Some(adapter) = self.adapter(spec.name) {
            ProgramSpec::agent(adapter, spec.rest).recipe(self.name, site)
        } else if let Some((submission::PREFIX, path)) = text.split_once(':') {
            self.submission(game, (path, true), site)
        } else if spec::is_file(text) {
            self.read_strategy(game, text, site)
        } else if let Some(rung) = self.ladder.iter().find(|it| names::same(it.name, spec.name)) {
            if !spec.rest.is_empty() {
                let error = Error::usage(format!("{} takes no options", rung.name));
                return Err(error.suggest("see 'parlour list' for players that do"));
            }
            // Games with the same players share a ladder, so substitute this game's name.
            let text = rung.text.lines().map(|line| match line.starts_with("game =") {
                true => format!("game = \"{}\"\n", self.name),
                false => format!("{line}\n"),
            });
            self.strategy(game, TomlFile { name: rung.name, text: &String::from_iter(text) }, site)
        } else if !text.is_empty() && site.folder().join(text).exists() {
            self.submission(game, (text, false), site).map_err(|error| error.within(text))
        } else {
            Err(self.unknown_player(text, site))
        }
    }

    pub(super) fn player_kind(&self, name: &str) -> Option<&PlayerKind<G>> {
        self.players.iter().find(|kind| names::same(&kind.name, name))
    }

    /// The ladder, and the ways to bring a player from outside, as `list` shows them.
    pub(super) fn other_players(&self) -> impl Iterator<Item = Listing<'_>> {
        let ladder = self.ladder.iter().map(|rung| (rung.name, rung.about()));
        let outside = [
            ("FILE.toml", "A strategy file"),
            ("PATH", "A submission: a file or a folder of Python, Java, JavaScript or C"),
            ("cmd", "A program that speaks the bot protocol, as 'cmd:python3 bot.py'"),
        ];
        let adapters = self.adapters.iter().map(|adapter| (adapter.name, adapter.about));
        let all = ladder.chain(outside).chain(adapters);
        all.map(|(name, about)| Listing { name, about: about.to_owned(), params: &[] })
    }

    fn unknown_player(&self, text: &str, site: &Site) -> Error {
        let name = Spec::new(text).name;
        let is_a_file = |word: &str| site.regular_file(Path::new(word)).is_ok();
        if names::same(name, "human") {
            let remedy = format!("use 'parlour play {}'", self.name);
            return Error::usage("a human cannot play in a batch").suggest(remedy);
        }
        if spec::is_python_object(name) {
            let reason =
                format!("{name} was a function in a Python session, which no folder holds");
            return Error::usage(reason)
                .suggest("a function in a file plays anywhere, as py:bot.py");
        }
        if let Some(misplaced) = self.misplaced(name) {
            return misplaced;
        }
        Error::usage(if name.split_whitespace().any(is_a_file) {
            format!(
                "{} is not a player; a command needs cmd: in front, as in 'cmd:python3 bot.py'",
                quoted(text)
            )
        } else if spec::is_like_path(text) {
            format!(
                "{} is not a player, and there is no such file or folder; check the path",
                quoted(text)
            )
        } else {
            let players = self.players.iter().map(|kind| kind.name.as_str());
            let known = players.chain(self.other_players().map(|listing| listing.name));
            names::unknown(&format!("{} player", self.name), name, known)
        })
    }
}
