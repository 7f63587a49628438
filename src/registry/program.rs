//! From a command, or an agent, to a player. Nothing here starts a process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;

use super::agent::Agent;
use super::dependencies::{Dependencies, Home};
use super::entrant::Recipe;
use super::game_kind::{GameKind, MidwayTrial};
use super::site::Site;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::players::adapter::Adapter;
use crate::players::external::{Bot, Launch, Log, PROTOCOL_VERSION, Program, TimeLimits};
use crate::runner::Factory;
use crate::spec::{Options, names};
use crate::text::quoted;

/// An outside program, as a spec or a strategy file asks for it.
pub(super) struct ProgramSpec {
    subject: Subject,
    /// Where it runs, from where it is named.
    pub(super) folder: PathBuf,
    pub(super) limits: TimeLimits,
}

enum Subject {
    Command(Vec<String>),
    Agent(&'static Adapter, String),
}

/// A program that has been found, with what a run records of it.
struct Found {
    name: &'static str,
    launch: Launch,
    options: Options,
    files: BTreeMap<String, String>,
    /// Where to look for other files that it loads, unless there can be none.
    home: Option<Home>,
    /// The folder that it was unpacked in.
    unpacked: Option<TempDir>,
}

impl<G: Game> GameKind<G> {
    /// Takes agents from another site, and the way to learn whether they can be dealt openings.
    pub(crate) fn adapter_for(
        mut self,
        adapter: &'static Adapter,
        trial: MidwayTrial<G>,
    ) -> GameKind<G> {
        self.adapters.push(adapter);
        self.midway_trial = trial;
        self
    }

    pub(super) fn adapter(&self, name: &str) -> Option<&'static Adapter> {
        self.adapters.iter().copied().find(|adapter| names::same(adapter.name, name))
    }
}

impl ProgramSpec {
    pub(super) fn command(words: Vec<String>) -> ProgramSpec {
        let subject = Subject::Command(words);
        ProgramSpec { subject, folder: PathBuf::new(), limits: TimeLimits::DEFAULT }
    }

    pub(super) fn agent(adapter: &'static Adapter, text: &str) -> ProgramSpec {
        let subject = Subject::Agent(adapter, text.to_owned());
        ProgramSpec { subject, folder: PathBuf::new(), limits: adapter.limits }
    }

    pub(super) fn recipe<G: Game>(self, game: &'static str, site: &Site) -> Result<Recipe<G>> {
        let workplace = site.inside(&self.folder);
        let Found { name, mut launch, mut options, files, home, unpacked } = match &self.subject {
            Subject::Command(words) => find_command(words, &workplace),
            Subject::Agent(adapter, text) => find_agent(adapter, text, site, &workplace),
        }?;
        let decision = site.context.move_time.unwrap_or(self.limits.decision);
        let limits = TimeLimits { decision, ..self.limits };
        options.extend([
            ("folder".to_owned(), json!(site.name_of(&self.folder))),
            ("move_time_ms".to_owned(), json!(limits.decision.as_millis())),
            ("start_time_ms".to_owned(), json!(limits.start.as_millis())),
        ]);
        // Only a run with a folder can be resumed or merged.
        let traced = site.context.logs.is_some().then_some(&mut launch.environment);
        let dependencies = home.map(|home| Dependencies::of(home, traced)).transpose()?;
        let log = Log::new(site.context.logs.as_deref(), site.label);
        let explains_faults = site.context.explains_faults;
        let program = Arc::new(Program { game, launch, limits, log, explains_faults });
        Ok(Recipe {
            name: name.to_owned(),
            revision: PROTOCOL_VERSION,
            options,
            repeatable: false,
            files,
            dependencies: dependencies.unwrap_or_default(),
            strategy: None,
            is_program: true,
            factory: Factory::of_sendable(move || {
                let _kept_as_long_as_the_factory = &unpacked;
                Bot::new(program.clone())
            })
            .stateful(true),
        })
    }
}

/// Splits a command into words by a shell's rules for quotes, and by none of its others.
pub(super) fn split_words(command: &str) -> Result<Vec<String>> {
    shlex::split(command).ok_or_else(|| {
        Error::usage(format!("the command {} has a quote that is not closed", quoted(command)))
    })
}

fn find_command(words: &[String], workplace: &Site) -> Result<Found> {
    let Some((program, arguments)) = words.split_first() else {
        return Err(Error::usage("the command is empty; write one such as 'cmd:python3 bot.py'"));
    };
    let program = find_executable(program, workplace)?;
    // Any word may name the bot's script or its data, also as in `--weights=best.bin`.
    let values = arguments.iter().filter_map(|word| Some(word.split_once('=')?.1));
    let paths = arguments.iter().map(String::as_str).chain(values).map(Path::new);
    let mut files: BTreeMap<_, _> = paths.filter_map(|it| workplace.fingerprint(it).ok()).collect();
    // An interpreter on the PATH is not the bot, and an update to it must not strand a long run.
    if files.is_empty() || words[0].contains('/') {
        files.extend(workplace.fingerprint(&program).ok());
    }
    Ok(Found {
        name: "cmd",
        launch: Launch {
            executable: workplace.absolute(&program)?,
            arguments: arguments.to_vec(),
            environment: Vec::new(),
            folder: workplace.absolute(Path::new(""))?,
        },
        options: Options::from_iter([
            ("command".to_owned(), json!(words)),
            ("program".to_owned(), json!(workplace.name_of(&program))),
        ]),
        files,
        home: Some(Home::of_command(&program, words, workplace)?),
        unpacked: None,
    })
}

fn find_agent(adapter: &Adapter, text: &str, site: &Site, workplace: &Site) -> Result<Found> {
    let Agent { name, file, function, hashes, unpacked } = Agent::find(adapter, text, site)?;
    let python = find_executable("python3", workplace)?;
    let remarks = site.context.remarks.as_deref();
    Ok(Found {
        name: adapter.name,
        launch: Launch {
            executable: workplace.absolute(&python)?,
            arguments: adapter.arguments(file.as_deref(), function.as_deref(), remarks),
            // Otherwise the order of a set of strings would differ from run to run.
            environment: vec![("PYTHONHASHSEED".to_owned(), "0".to_owned())],
            folder: workplace.absolute(Path::new(""))?,
        },
        options: Options::from_iter([
            ("agent".to_owned(), json!(name)),
            ("program".to_owned(), json!(workplace.name_of(&python))),
        ]),
        files: hashes,
        home: file.map(|file| Home::at(Some(&file), workplace)).transpose()?,
        unpacked,
    })
}

/// Finds `program` as a shell in the site's folder would. A path stays as it was written.
fn find_executable(program: &str, site: &Site) -> Result<PathBuf> {
    let folder = site.absolute(Path::new(""))?;
    let find = |program: &Path| which::which_in(program, std::env::var_os("PATH"), &folder).ok();
    let found = find(program.as_ref());
    let found = if program.contains('/') { found.map(|_| program.into()) } else { found };
    found.ok_or_else(|| {
        let why = if find(&Path::new(".").join(program)).is_some() {
            format!("it is not on the PATH; write ./{program} for the file of that name")
        } else if site.regular_file(Path::new(program)).is_ok() {
            "it is not executable; put its interpreter first, as in 'python3 bot.py'".to_owned()
        } else if program.contains('/') {
            format!("there is no file {}; check the path", site.name_of(Path::new(program)))
        } else {
            "it is not on the PATH; install it, or give its path".to_owned()
        };
        Error::failed(format!("cannot run {}: {why}", quoted(program)))
    })
}
