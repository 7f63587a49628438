//! From a command, an agent or a submission to a player. Nothing here starts a process.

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
use super::submission::Submission;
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
    /// Its working directory, relative to the folder in which it was named.
    pub(super) folder: PathBuf,
    pub(super) limits: TimeLimits,
    /// The hashes of further files that it needs.
    pub(super) files: BTreeMap<String, String>,
}

enum Subject {
    Command(Vec<String>),
    Agent(&'static Adapter, String),
    Submission(Option<&'static Adapter>, Arc<Submission>),
}

/// A program that has been found, with what a run records of it.
pub(super) struct Found {
    name: &'static str,
    pub(super) launch: Launch,
    options: Options,
    pub(super) files: BTreeMap<String, String>,
    /// Where to look for other files that it loads, unless there can be none.
    pub(super) home: Option<Home>,
    /// The folder that it was unpacked in.
    pub(super) unpacked: Option<TempDir>,
    /// Whether the executable was found on the `PATH`.
    pub(super) is_installed: bool,
}

impl<G: Game> GameKind<G> {
    /// Adds an adapter for another site's agents, with the test of whether they can join midway.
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
    fn new(subject: Subject) -> ProgramSpec {
        let limits = subject.usual_limits();
        ProgramSpec { subject, folder: PathBuf::new(), limits, files: BTreeMap::new() }
    }

    pub(super) fn command(words: Vec<String>) -> ProgramSpec {
        ProgramSpec::new(Subject::Command(words))
    }

    pub(super) fn agent(adapter: &'static Adapter, text: &str) -> ProgramSpec {
        ProgramSpec::new(Subject::Agent(adapter, text.to_owned()))
    }

    pub(super) fn submitted(
        adapter: Option<&'static Adapter>,
        submission: Arc<Submission>,
    ) -> ProgramSpec {
        ProgramSpec::new(Subject::Submission(adapter, submission))
    }

    pub(super) fn recipe<G: Game>(self, game: &'static str, site: &Site) -> Result<Recipe<G>> {
        let (workplace, limits) = (site.inside(&self.folder), self.limits_at(site));
        let mut found = match &self.subject {
            Subject::Command(words) => find_command(words, &workplace),
            Subject::Agent(adapter, text) => {
                find_agent(adapter, Agent::find(adapter, text, site)?, &workplace)
            }
            Subject::Submission(adapter, submission) => find_submitted(*adapter, submission, site),
        }?;
        found.files.extend(self.files);
        found.settle_in(site)?;
        let Found { name, mut launch, mut options, files, home, unpacked, .. } = found;
        options.extend([
            ("folder".to_owned(), json!(site.name_of(&self.folder))),
            ("move_time_ms".to_owned(), json!(limits.decision.as_millis())),
            ("start_time_ms".to_owned(), json!(limits.start.as_millis())),
        ]);
        // Trace only runs with a folder, since no others can be resumed or merged. Never trace a
        // sealed bot, which could use the trace file to keep notes between games.
        let is_traced = site.context.logs.is_some() && site.context.sandbox.is_none();
        let traced = is_traced.then_some(&mut launch.environment);
        let dependencies = home.map(|home| Dependencies::of(home, traced)).transpose()?;
        let log = Log::new(site.context.logs.as_deref(), site.label);
        let explains_faults = site.context.explains_faults;
        let program = Arc::new(Program { game, launch, limits, log, explains_faults });
        let temporary_files = (unpacked, site.submission.clone());
        let mut factory = Factory::of_sendable(move || {
            let _kept_as_long_as_the_factory = &temporary_files;
            Bot::new(program.clone())
        });
        factory.is_program = true;
        Ok(Recipe {
            name: name.to_owned(),
            revision: PROTOCOL_VERSION,
            options,
            repeatable: false,
            files,
            dependencies: dependencies.unwrap_or_default(),
            strategy: None,
            submission: None,
            factory: factory.stateful(true),
        })
    }

    /// A submission's strategy file cannot give it more time than the others have.
    fn limits_at(&self, site: &Site) -> TimeLimits {
        let most =
            if site.submission.is_some() { self.subject.usual_limits() } else { self.limits };
        TimeLimits {
            start: self.limits.start.min(most.start),
            decision: site.context.move_time.unwrap_or(self.limits.decision.min(most.decision)),
        }
    }
}

impl Subject {
    fn usual_limits(&self) -> TimeLimits {
        match self {
            Subject::Agent(adapter, _) | Subject::Submission(Some(adapter), _) => adapter.limits,
            Subject::Command(_) | Subject::Submission(None, _) => TimeLimits::DEFAULT,
        }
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
    // Do not hash an interpreter on the PATH, or updating it would stop a run from resuming.
    if files.is_empty() || words[0].contains('/') {
        files.extend(workplace.fingerprint(&program).ok());
    }
    Ok(Found {
        name: "cmd",
        launch: Launch::new(
            workplace.absolute(&program)?,
            arguments,
            workplace.absolute(Path::new(""))?,
        ),
        options: Options::from_iter([
            ("command".to_owned(), json!(words)),
            ("program".to_owned(), json!(workplace.name_of(&program))),
        ]),
        files,
        home: Some(Home::of_command(&program, words, workplace)?),
        unpacked: None,
        is_installed: !words[0].contains('/'),
    })
}

fn find_agent(adapter: &Adapter, agent: Agent, workplace: &Site) -> Result<Found> {
    let Agent { name, file, function, hashes, unpacked } = agent;
    let python = find_executable("python3", workplace)?;
    let remarks = workplace.context.remarks.as_deref();
    let arguments = adapter.arguments(file.as_deref(), function.as_deref(), remarks);
    let folder = workplace.absolute(Path::new(""))?;
    Ok(Found {
        name: adapter.name,
        launch: with_steady_hashes(Launch::new(workplace.absolute(&python)?, arguments, folder)),
        options: Options::from_iter([
            ("agent".to_owned(), json!(name)),
            ("program".to_owned(), json!(workplace.name_of(&python))),
        ]),
        files: hashes,
        home: file.map(|file| Home::at(Some(&file), workplace)).transpose()?,
        unpacked,
        is_installed: true,
    })
}

fn find_submitted(
    adapter: Option<&Adapter>,
    submission: &Submission,
    site: &Site,
) -> Result<Found> {
    let file = submission.folder.join(&submission.entry);
    let workplace = site.inside(file.parent().unwrap_or(&submission.folder));
    if let Some(adapter) = adapter {
        let (name, (function, hashes, unpacked)) =
            (submission.entry.display().to_string(), Default::default());
        let agent = Agent { name, file: Some(file), function, hashes, unpacked };
        return find_agent(adapter, agent, &workplace);
    }
    let launch = submission.launch.clone().expect("a submission that is no agent is a program");
    let mut own =
        submission.temporary_folders.iter().map(TempDir::path).chain([&*submission.folder]);
    Ok(Found {
        name: "cmd",
        is_installed: launch.executable != file
            && !own.any(|it| launch.executable.parent() == Some(it)),
        launch: with_steady_hashes(launch),
        options: Options::new(),
        files: BTreeMap::new(),
        home: Some(Home::at(Some(&file), &workplace)?),
        unpacked: None,
    })
}

/// Otherwise the order of a set of strings in Python would differ from run to run.
fn with_steady_hashes(launch: Launch) -> Launch {
    launch.with_variable("PYTHONHASHSEED", "0")
}

/// Finds `program` as a shell in the site's folder would. A path stays as it was written.
pub(super) fn find_executable(program: &str, site: &Site) -> Result<PathBuf> {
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
