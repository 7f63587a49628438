//! A file or folder that somebody has handed in as a bot, with nothing to say of what kind it is.

mod build;
mod kind;
mod listing;
mod workshop;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use tempfile::TempDir;

use self::kind::{Kind, SOURCES, has_usual_name};
use self::listing::is_stray;
pub(crate) use self::listing::submissions_in;
use self::workshop::{Workshop, has_extension};
use super::archive;
use super::dependencies::{Stamp, files_of_a_bot, stamp};
use super::entrant::Recipe;
use super::game_kind::GameKind;
use super::program::ProgramSpec;
use super::site::{Site, canonical};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::players::adapter::Adapter;
use crate::players::external::{Access, Launch};

/// The spec prefix for one of many entrants in a folder. It gets none of the files beside it.
pub(super) const PREFIX: &str = "submission";

/// A submission whose kind is known, and that has been compiled if it needs to be.
pub(super) struct Submission {
    kind: Kind,
    /// The bot's file, by its path from `folder`.
    pub(super) entry: PathBuf,
    /// The canonical path of the submission, or of where it lies or was unpacked.
    pub(super) folder: PathBuf,
    /// The canonical path of the file or folder that was handed in.
    pub(super) path: PathBuf,
    /// Whether it is denied the files beside `path`, which may belong to other entrants.
    pub(super) is_confined: bool,
    /// How to start it, unless it is a strategy file or an agent.
    pub(super) launch: Option<Launch>,
    pub(super) temporary_folders: Vec<TempDir>,
}

/// The submissions that have been prepared, so that each is compiled once.
#[derive(Default)]
pub(super) struct Submissions(Mutex<HashMap<Version, Result<Arc<Submission>>>>);

#[derive(PartialEq, Eq, Hash)]
struct Version {
    path: PathBuf,
    is_confined: bool,
    is_sealed: bool,
    stamps: Vec<(PathBuf, Stamp)>,
}

impl<G: Game> GameKind<G> {
    /// The player that was handed in at `path`.
    pub(super) fn submission(
        &self,
        game: &G,
        (path, is_confined): (&str, bool),
        site: &Site,
    ) -> Result<Recipe<G>> {
        let submission =
            self.submissions.prepare((path.as_ref(), is_confined), &self.adapters, site)?;
        let (entry, file) = (&submission.entry, submission.folder.join(&submission.entry));
        let site = &site.within(submission.clone());
        let mut recipe = match submission.kind {
            Kind::Strategy => {
                let name = entry.to_string_lossy();
                self.read_strategy(game, &name, &site.inside(&submission.folder))?
            }
            Kind::Agent(adapter) => {
                ProgramSpec::submitted(Some(adapter), submission.clone()).recipe(self.name, site)?
            }
            _ => ProgramSpec::submitted(None, submission.clone()).recipe(self.name, site)?,
        };
        // The record names nothing by a path that would change if the submission were moved.
        let hashed = if submission.path.is_file() { &submission.path } else { &file };
        recipe.files.extend([site.fingerprint(hashed)?]);
        let shorten = |(name, hash): (String, String)| {
            let short = Path::new(&name).strip_prefix(&submission.folder).map(Path::display);
            (short.map_or(name.clone(), |it| it.to_string()), hash)
        };
        recipe.files = BTreeMap::from_iter(recipe.files.into_iter().map(shorten));
        if recipe.factory.is_program {
            recipe.options.retain(|key, _| key != "folder");
        }
        let kind = format!("{}, {}", submission.kind.in_words(), entry.display());
        Ok(Recipe { submission: Some(kind), ..recipe })
    }
}

/// Whether `path` is a file, or a folder with source code in it, as a run folder is not.
pub(super) fn may_be_a_bot(path: &Path) -> bool {
    let is_source = |file: &PathBuf| workshop::has_extension(file, &kind::SOURCES);
    let files = canonical(path).and_then(|path| contents(&path));
    path.is_file() || files.is_ok_and(|(_, files)| files.iter().any(is_source))
}

impl Submissions {
    fn prepare(
        &self,
        (path, is_confined): (&Path, bool),
        adapters: &[&'static Adapter],
        site: &Site,
    ) -> Result<Arc<Submission>> {
        let path = canonical(&site.folder().join(path))?;
        let (folder, files) = contents(&path)?;
        let version = Version {
            is_confined: is_confined || path.is_dir() || !has_its_folder_to_itself(&path),
            is_sealed: site.context.sandbox.is_some(),
            stamps: files.iter().map(|file| (file.clone(), stamp(&folder.join(file)))).collect(),
            path,
        };
        let mut prepared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = prepared.get(&version) {
            return known.clone();
        }
        let submission = Submission::new(&version, (folder, files), adapters, site).map(Arc::new);
        site.context.cancel.check()?;
        prepared.entry(version).or_insert(submission).clone()
    }
}

impl Submission {
    fn new(
        Version { path, is_confined, .. }: &Version,
        (mut folder, mut files): (PathBuf, Vec<PathBuf>),
        adapters: &[&'static Adapter],
        site: &Site,
    ) -> Result<Submission> {
        let mut temporary_folders = Vec::new();
        if let [only] = &files[..]
            && archive::is_archive(&folder.join(only))
        {
            let unpacked = archive::unpack(&folder.join(only))?;
            (folder, files) = contents(&canonical(unpacked.path())?)?;
            temporary_folders.push(unpacked);
        }
        let output = TempDir::with_prefix("parlour-build-").map_err(Error::temporary_file)?;
        let unpacked = temporary_folders.iter().map(|it| it.path().to_owned());
        let readable = unpacked.chain([path.clone()]).collect();
        let own_folder = site.own_folder(&folder).filter(|_| !is_confined);
        let access =
            Access { code: Some(path.clone()), folder: own_folder, readable, ..site.access() };

        let workshop = Workshop { folder, files, access, site };
        let (entry, kind) = workshop.find_bot(adapters)?;
        let launch = workshop.build(&entry, kind, output.path())?;
        temporary_folders.push(output);
        let (folder, path, is_confined) = (workshop.folder, path.clone(), *is_confined);
        Ok(Submission { kind, entry, folder, path, is_confined, launch, temporary_folders })
    }
}

/// Whether the files beside this one are its helpers and data, and not other people's bots.
fn has_its_folder_to_itself(file: &Path) -> bool {
    let is_another_bot = |other: &PathBuf| other != file && has_extension(other, &SOURCES);
    let beside = || files_of_a_bot(&file.with_file_name(""));
    has_usual_name(file) || beside().is_ok_and(|files| !files.iter().any(is_another_bot))
}

/// The folder that a submission's files are in, and their paths from there. A folder that only
/// wraps another, as unpacking often leaves, is passed over, and so is a link that leads outside.
fn contents(path: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    if let Some(name) = path.file_name().filter(|_| path.is_file()) {
        return Ok((path.with_file_name("").components().collect(), vec![name.into()]));
    }
    path.read_dir().map_err(|cause| Error::file("read", path, &cause))?;
    let mut files = files_of_a_bot(path)?;
    files
        .retain(|file| !is_stray(file) && file.canonicalize().is_ok_and(|it| it.starts_with(path)));
    let mut folder = path.to_owned();
    let top = |folder: &Path, file: &Path| {
        Some(folder.join(file.strip_prefix(folder).ok()?.iter().next()?))
    };
    while let Ok(Some(only)) = files.iter().map(|file| top(&folder, file)).all_equal_value()
        && only.is_dir()
    {
        folder = only;
    }
    let files = files.iter().flat_map(|file| file.strip_prefix(&folder)).map_into().collect();
    Ok((folder, files))
}
