//! The modules and weights that a bot loads, although nothing in its spec names them.
//!
//! Python reports what it opens. For other programs the evidence is the folder that they live in,
//! and the names in their code.

mod home;
mod tracer;
mod watch;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

pub(super) use self::home::{Home, files_of_a_bot, is_set_apart};
use self::tracer::Tracer;
use self::watch::{Hashes, Watch};
pub(super) use self::watch::{Stamp, stamp};
use super::site::sha256;
use crate::error::Result;

/// The hashes of the files that a bot loads. A newly resolved player also watches them for changes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Dependencies {
    hashes: Hashes,
    #[serde(skip)]
    watch: Option<Arc<Mutex<Watch>>>,
}

impl PartialEq for Dependencies {
    fn eq(&self, other: &Dependencies) -> bool {
        self.hashes == other.hashes
    }
}

impl Dependencies {
    /// Watches the bot at `home`. Any `environment` gets a variable that traces what Python opens.
    pub(super) fn of(
        home: Home,
        environment: Option<&mut Vec<(String, String)>>,
    ) -> Result<Dependencies> {
        let trace =
            |variables: &mut Vec<_>| Tracer::new().inspect(|it| variables.push(it.environment()));
        let watch = Watch::new(home, environment.map(trace).transpose()?);
        Ok(Dependencies { hashes: Hashes::new(), watch: Some(Arc::new(Mutex::new(watch))) })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// Takes in what the bot has loaded by now, and gives any files that have changed under it.
    /// The first call must come before the bot plays.
    pub(crate) fn update(&mut self) -> Vec<String> {
        self.watch.as_ref().map_or_else(Vec::new, |watch| lock(watch).update(&mut self.hashes))
    }

    /// Notes that the run is being resumed, and was last saved at `saved`.
    pub(crate) fn resume_from(&self, saved: SystemTime) {
        self.watch.iter().for_each(|watch| lock(watch).pause = Some(saved..SystemTime::now()));
    }

    /// Adds what `other` knows of the same player: as another shard had it, or as it is now.
    pub(crate) fn absorb(&mut self, other: &Dependencies) {
        for (name, hash) in &other.hashes {
            let known = self.hashes.entry(name.clone()).or_insert_with(|| hash.clone());
            known.take_if(|_| hash.is_none());
        }
        self.watch = other.watch.clone().or(self.watch.take());
    }

    /// Whether the bot's own folder holds a file that it did not hold `before`.
    pub(crate) fn has_more_than(&self, before: &Dependencies) -> bool {
        let names = self.watch.iter().flat_map(|watch| lock(watch).own_names());
        names.into_iter().any(|name| !before.hashes.contains_key(&name))
    }

    /// A file that is not as it was `before`, in words.
    pub(crate) fn difference_from(&self, before: &Dependencies) -> Option<String> {
        before.hashes.iter().find_map(|(name, hash)| {
            let hash = hash.as_ref()?;
            let (file, now) = match (&self.watch, self.hashes.get(name)) {
                (_, Some(recorded)) => (name.into(), Some(recorded.clone()?)),
                (Some(watch), None) => {
                    let file = lock(watch).path_of(name);
                    let now = file.is_file().then(|| sha256(&file).ok()).flatten();
                    (file, now)
                }
                (None, None) => return None,
            };
            let change = if now.is_some() { "has changed" } else { "is missing" };
            (now.as_ref() != Some(hash)).then(|| format!("the file {} {change}", file.display()))
        })
    }
}

fn lock(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().unwrap_or_else(PoisonError::into_inner)
}
