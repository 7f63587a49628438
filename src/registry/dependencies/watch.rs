//! Follows a bot's files while it plays.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::home::{Home, is_python};
use super::tracer::{Access, Tracer};
use crate::registry::site::sha256;

/// The SHA-256 of each file, by its path from the bot's folder. One that the bot writes has none.
pub(super) type Hashes = BTreeMap<String, Option<String>>;

/// What changes when a file is written: its length and its time.
pub(in crate::registry) type Stamp = Option<(u64, SystemTime)>;

#[derive(Debug)]
pub(super) struct Watch {
    home: Home,
    tracer: Option<Tracer>,
    /// The files that the bot's code might name, once the run has begun.
    nearby: Option<Vec<PathBuf>>,
    stamps: BTreeMap<String, Stamp>,
    /// The files that the bot was seen to read, to write, and to open for both.
    read: HashSet<String>,
    written: HashSet<String>,
    updated: HashSet<String>,
    /// The time for which a resumed run stood still.
    pub(super) pause: Option<Range<SystemTime>>,
}

impl Watch {
    pub(super) fn new(home: Home, tracer: Option<Tracer>) -> Watch {
        let (stamps, read, written, updated) = Default::default();
        Watch { home, tracer, nearby: None, stamps, read, written, updated, pause: None }
    }

    pub(super) fn path_of(&self, name: &str) -> PathBuf {
        self.home.folder.join(name)
    }

    pub(super) fn own_names(&self) -> Vec<String> {
        self.home.own_files().iter().map(|file| self.name_of(file)).collect()
    }

    /// Brings `hashes` up to date, and gives the files that were changed under the bot. Those keep
    /// the hash that they had at first.
    pub(super) fn update(&mut self, hashes: &mut Hashes) -> Vec<String> {
        if self.nearby.is_none() {
            self.begin(hashes);
        }
        // Check the stamps before reading the trace. A bot reports a write before making it, so any
        // write seen here is already in the trace.
        let touched = self.restamp();
        let mut changed = Vec::new();
        for access in self.tracer.as_mut().map(Tracer::accesses).unwrap_or_default() {
            changed.extend(self.added_in_pause(&access, hashes));
            self.note(access, hashes);
        }
        for name in touched {
            let (Some(entry), now) = (hashes.get_mut(&name), sha256(&self.path_of(&name))) else {
                continue;
            };
            match (&entry, now) {
                (Some(before), Ok(now))
                    if self.read.contains(&name) && !self.updated.contains(&name) =>
                {
                    changed.extend((*before != now).then_some(name));
                }
                // As far as anyone knows, it is the bot's own output.
                _ => *entry = None,
            }
        }
        self.stamps.retain(|name, _| hashes.get(name).is_some_and(Option::is_some));
        changed
    }

    /// Hashes the bot's files, except on resuming, when its folder may also hold the bot's output.
    fn begin(&mut self, hashes: &mut Hashes) {
        self.nearby = Some(self.home.nearby_files());
        self.stamps = hashes.keys().map(|it| (it.clone(), stamp(&self.path_of(it)))).collect();
        if hashes.is_empty() {
            self.home.own_files().iter().for_each(|file| self.add(file, hashes));
            if let Some(code) = self.home.code.clone() {
                self.add(&code, hashes);
                self.add_those_named_in(&code, hashes);
            }
        }
    }

    fn restamp(&mut self) -> Vec<String> {
        let is_touched = |(name, before): (&String, &mut Stamp)| {
            let now = stamp(&self.home.folder.join(name));
            (std::mem::replace(before, now) != now).then(|| name.clone())
        };
        self.stamps.iter_mut().filter_map(is_touched).collect()
    }

    /// The file of `access`, if it appeared while the run was stopped, as newer weights might.
    fn added_in_pause(&self, access: &Access, hashes: &Hashes) -> Option<String> {
        let (Access::Read(file) | Access::Update(file)) = access else { return None };
        let (name, (_, modified)) = (self.name_of(file), stamp(file)?);
        let is_new = file.is_file() && !hashes.contains_key(&name);
        (is_new && self.pause.as_ref()?.contains(&modified)).then_some(name)
    }

    fn note(&mut self, access: Access, hashes: &mut Hashes) {
        match access {
            Access::Write(file) => {
                let name = self.name_of(&file);
                hashes.entry(name.clone()).and_modify(|hash| *hash = None);
                self.written.insert(name);
            }
            Access::Read(file) if self.read.insert(self.name_of(&file)) => {
                self.add(&file, hashes);
                if is_python(&file) {
                    self.add_those_named_in(&file, hashes);
                }
            }
            Access::Read(_) => {}
            Access::Update(file) => {
                self.updated.insert(self.name_of(&file));
                self.add(&file, hashes);
            }
        }
    }

    /// This finds what native code loads, which no tracer sees.
    fn add_those_named_in(&mut self, code: &Path, hashes: &mut Hashes) {
        let nearby = self.nearby.take().unwrap_or_default();
        self.home.named_in(code, &nearby).into_iter().for_each(|file| self.add(file, hashes));
        self.nearby = Some(nearby);
    }

    fn add(&mut self, file: &Path, hashes: &mut Hashes) {
        let (name, stamp) = (self.name_of(file), stamp(file));
        if !file.is_file() || hashes.contains_key(&name) || self.written.contains(&name) {
            return;
        }
        if let Ok(hash) = sha256(file) {
            self.stamps.insert(name.clone(), stamp);
            hashes.insert(name, Some(hash));
        }
    }

    /// A path from the bot's folder, so that a run and its bots can move together. A file that is
    /// a link keeps its name, since `latest.bin` may come to point elsewhere.
    fn name_of(&self, file: &Path) -> String {
        let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
        let file = folder.zip(file.file_name()).map_or(file.into(), |(it, name)| it.join(name));
        let within = self
            .home
            .folder
            .ancestors()
            .take_while(|it| *it == self.home.folder || it.starts_with(&self.home.workplace));
        let relative = within.enumerate().find_map(|(steps_up, folder)| {
            Some(Path::new(&"../".repeat(steps_up)).join(file.strip_prefix(folder).ok()?))
        });
        relative.unwrap_or(file).to_string_lossy().into_owned()
    }
}

pub(in crate::registry) fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
