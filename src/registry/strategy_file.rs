//! Strategy files, as `docs/reference/strategy-files.md` describes them.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use serde_json::json;

use super::contest::AnyGame;
use super::entrant::Recipe;
use super::game_kind::GameKind;
use super::program::{ProgramSpec, split_words};
use super::site::{Site, canonical};
use super::toml_file::{Entry, TomlFile};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::spec::{Options, Settings, Spec, names, quantity};
use crate::text::{self, printable, quoted};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

const COMMON_KEYS: [&str; 2] = ["format", "game"];
const PLAYER_KEYS: [&str; 1] = ["params"];
const PROGRAM_KEYS: [&str; 4] = ["folder", "files", "move_time", "start_time"];

/// A strategy file that is built in, and that specs call by name.
pub(crate) struct Rung {
    pub(crate) name: &'static str,
    /// Its first line is a comment that says what it is.
    pub(crate) text: &'static str,
}

impl Rung {
    pub(super) fn about(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_matches(['#', ' ', '.'])
    }
}

/// Embeds the ladder in a folder of `strategies/`.
macro_rules! ladder {
    ($folder:literal) => {
        ladder!($folder: "easy", "medium", "hard")
    };
    ($folder:literal: $($name:literal),+) => {
        &[$($crate::registry::Rung {
            name: $name,
            text: include_str!(concat!("../../strategies/", $folder, "/", $name, ".toml")),
        }),+]
    };
}
pub(crate) use ladder;

impl<G: Game> GameKind<G> {
    pub(crate) fn ladder(mut self, ladder: &'static [Rung]) -> GameKind<G> {
        self.ladder = ladder;
        self
    }

    /// The player in the strategy file at `path`.
    pub(super) fn read_strategy(&self, game: &G, path: &str, site: &Site) -> Result<Recipe<G>> {
        let text = text::read_file(&site.regular_file(Path::new(path))?, MAX_BYTES)?;
        let mut inner = site.inside(Path::new(path).parent().unwrap_or(Path::new("")));
        inner.strategy_folder = Some(canonical(&inner.absolute(Path::new(""))?)?);
        let mut recipe = self.strategy(game, TomlFile { name: path, text: &text }, &inner)?;
        recipe.files.extend([site.fingerprint(Path::new(path))?]);
        Ok(recipe)
    }

    /// The player that `file` describes.
    pub(super) fn strategy(&self, game: &G, file: TomlFile, site: &Site) -> Result<Recipe<G>> {
        let keys = Keys(file.entries()?);
        // A newer format may have keys that this one would take for mistakes.
        keys.get("format").map(check_format).transpose()?;
        keys.get("game").map(|entry| self.check_game(entry)).transpose()?;
        let subject = self.subject(&keys, file)?;
        let recipe = if subject.is("player") {
            keys.refuse(&PROGRAM_KEYS, "is only for outside programs")?;
            self.player_in_file(game, subject, &keys, site)?
        } else {
            keys.refuse(&PLAYER_KEYS, "is only for built-in players; give a program arguments")?;
            self.program_in_file(subject, &keys, site)?
        };
        Ok(Recipe { strategy: Some(file.text.to_owned()), ..recipe })
    }

    fn check_game(&self, entry: &Entry) -> Result<()> {
        let game = entry.text()?;
        if self.is_called(&game) {
            return Ok(());
        }
        Err(entry.mistake(match self.is_called(Spec::new(&game).name) {
            true => format!("game takes a name with no options; write \"{}\"", self.name),
            false => format!("this strategy is for {}, not {}", quoted(&game), self.name),
        }))
    }

    /// Checks that every key is known, and finds the one that says who plays.
    fn subject<'k, 'a>(&self, keys: &'k Keys<'a>, file: TomlFile) -> Result<&'k Entry<'a>> {
        let adapters = self.adapters.iter().map(|adapter| adapter.name);
        let subjects = ["player", "command"].into_iter().chain(adapters).collect_vec();
        let known = [&subjects[..], &COMMON_KEYS, &PLAYER_KEYS, &PROGRAM_KEYS].concat();
        for (index, entry) in keys.0.iter().enumerate() {
            if !known.iter().any(|key| entry.is(key)) {
                return Err(self.unknown_key(entry, &known));
            }
            if keys.0[..index].iter().any(|earlier| earlier.is(&entry.key)) {
                return Err(entry.mistake(format!("{} is given twice; keep one", entry.key)));
            }
        }
        match keys.among(&subjects).collect_vec()[..] {
            [subject] => Ok(subject),
            [first, second, ..] => {
                Err(second
                    .mistake(format!("{} does not go with {}; keep one", second.key, first.key)))
            }
            [] => Err(Error::usage(format!(
                "{} names no player; begin it with a line such as player = \"random\" or \
                 command = \"python3 bot.py\"",
                file.name
            ))),
        }
    }

    fn unknown_key(&self, entry: &Entry, known: &[&str]) -> Error {
        let mut params = self.players.iter().flat_map(|kind| &kind.params);
        entry.mistake(if params.any(|param| entry.is(param.name)) {
            format!("{} is a player's option; put it under a line that says [params]", entry.key)
        } else if entry.is("args") || entry.is("arguments") {
            "a program's arguments go in command, as in command = \"python3 bot.py --fast\""
                .to_owned()
        } else {
            let unknown = || names::unknown("key", &entry.key, known.iter().copied());
            self.misplaced(&entry.key).map_or_else(unknown, |it| it.to_string())
        })
    }

    fn player_in_file(
        &self,
        game: &G,
        name: &Entry,
        keys: &Keys,
        site: &Site,
    ) -> Result<Recipe<G>> {
        let text = name.text()?;
        let spec = Spec::new(&text);
        let kind = self.player_kind(spec.name).ok_or_else(|| {
            let known = self.players.iter().map(|kind| kind.name.as_str());
            name.mistake(if names::same(spec.name, "cmd") {
                "write a program as command = \"PROGRAM ARGUMENTS\"".to_owned()
            } else if self.ladder.iter().any(|rung| names::same(rung.name, spec.name)) {
                format!("{} is itself a strategy file; use it in this one's place", spec.name)
            } else {
                let unknown = || names::unknown(&format!("{} player", self.name), spec.name, known);
                self.misplaced(spec.name).map_or_else(unknown, |it| it.to_string())
            })
        })?;
        let params = keys.get("params").map(Entry::table).transpose()?.unwrap_or_default();
        let settings = |folder: &Path| {
            let mut settings =
                Settings::from_spec(&kind.params, spec, folder).map_err(|it| name.locate(it))?;
            for param in &params {
                settings.set(&param.key, &param.text()?, folder).map_err(|it| param.locate(it))?;
            }
            Ok::<_, Error>(settings)
        };
        let (to_use, to_record) = (settings(&site.folder())?, settings(&site.named_folder)?);
        kind.recipe(game, &to_use, &to_record, site).map_err(|error| name.locate(error))
    }

    fn program_in_file(&self, subject: &Entry, keys: &Keys, site: &Site) -> Result<Recipe<G>> {
        let locate = |error| subject.locate(error);
        let mut program = match self.adapter(&subject.key) {
            Some(adapter) => ProgramSpec::agent(adapter, &subject.text()?),
            None if subject.is_list() => ProgramSpec::command(subject.list()?),
            None => ProgramSpec::command(split_words(&subject.text()?).map_err(locate)?),
        };
        if let Some(entry) = keys.get("folder") {
            program.folder = entry.text()?.into();
            site.check_folder(&program.folder).map_err(|error| entry.locate(error))?;
        }
        if let Some(entry) = keys.get("move_time") {
            program.limits.decision = duration(entry)?;
        }
        if let Some(entry) = keys.get("start_time") {
            program.limits.start = duration(entry)?;
        }
        if let Some(entry) = keys.get("files") {
            for path in entry.list()? {
                let file = site.fingerprint(path.as_ref()).map_err(|it| entry.locate(it))?;
                program.files.extend([file]);
            }
        }
        program.recipe(self.name, site).map_err(locate)
    }
}

/// The entries at the top of a strategy file.
struct Keys<'a>(Vec<Entry<'a>>);

impl<'a> Keys<'a> {
    fn get(&self, key: &str) -> Option<&Entry<'a>> {
        self.0.iter().find(|entry| entry.is(key))
    }

    fn among(&self, keys: &[&str]) -> impl Iterator<Item = &Entry<'a>> {
        self.0.iter().filter(|entry| keys.iter().any(|key| entry.is(key)))
    }

    fn refuse(&self, keys: &[&str], why: &str) -> Result<()> {
        self.among(keys).next().map_or(Ok(()), |it| Err(it.mistake(format!("{} {why}", it.key))))
    }
}

/// The text of a strategy file for a registered player, with `comment` at its head.
pub(crate) fn strategy_text(
    comment: &str,
    game: &str,
    player: &str,
    params: &Options,
) -> Result<String> {
    let comment: String = printable(comment).lines().map(|line| format!("# {line}\n")).collect();
    let keys = json!({"format": FORMAT, "game": game, "player": player, "params": params});
    Ok(comment + &toml::to_string(&keys).map_err(Error::failed)?)
}

fn check_format(entry: &Entry) -> Result<()> {
    let format = entry.text()?;
    match format.parse() {
        Ok(FORMAT) => Ok(()),
        Ok(newer) if newer > FORMAT => Err(entry.mistake(format!(
            "format {newer} is newer than the {FORMAT} that this program reads; upgrade Parlour"
        ))),
        _ => Err(entry.mistake(format!("format must be {FORMAT}, not {}", quoted(&format)))),
    }
}

fn duration(entry: &Entry) -> Result<Duration> {
    let parsed = quantity::parse_duration(&entry.text()?);
    parsed.map_err(|fault| entry.mistake(format!("{}: {fault}", entry.key)))
}
