//! What every experiment runs in.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::observer::Observer;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::players::external::Sandbox;
use crate::registry::{LoadContext, PlayerInfo, Registry};
use crate::runner::{Executor, Spawner};

/// What an experiment runs in: the players that it may name, its threads, the flag that stops it,
/// whoever follows its progress, and whether bots are sealed. Only the last can change a result.
///
/// ```
/// use parlour::{Cancel, Context, Observer, Registry, RunBuilder, Simulation};
///
/// /// Stops a run as soon as it has played a game.
/// struct Impatient(Cancel);
///
/// impl Observer for Impatient {
///     fn progress(&self, done: u64, _total: u64, _status: &str) {
///         if done > 0 {
///             self.0.cancel();
///         }
///     }
/// }
///
/// let (registry, impatient) = (Registry::builtin(), Impatient(Cancel::default()));
/// let context = Context::new(&registry).threads(2).cancel(&impatient.0).observer(&impatient);
/// let simulation = Simulation::new("racko", ["slots", "slots"]).games(1_000_000_000);
/// let mut run = simulation.start(&context)?;
/// assert!(run.play(&context).is_err_and(|error| error.is_interrupted()));
/// assert!(run.summary().games() > 0);
/// # Ok::<(), parlour::Error>(())
/// ```
#[must_use]
pub struct Context<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) observer: &'a dyn Observer,
    pub(crate) cancel: Cancel,
    pub(super) is_sealed: bool,
    threads: Option<usize>,
    spawner: Option<&'a Spawner<'a>>,
    /// Started at first need, and then shared by every experiment.
    executor: OnceLock<Result<Executor>>,
}

impl<'a> Context<'a> {
    /// A context with a thread for each core, which nothing stops and nobody follows.
    pub fn new(registry: &'a Registry) -> Context<'a> {
        let (cancel, executor) = Default::default();
        Context {
            registry,
            observer: &(),
            cancel,
            threads: None,
            spawner: None,
            executor,
            is_sealed: false,
        }
    }

    /// Sets the number of threads.
    pub fn threads(self, threads: usize) -> Context<'a> {
        Context { threads: Some(threads), executor: OnceLock::new(), ..self }
    }

    /// Has `spawn` find a thread for each worker, which holds it until the context is dropped. This is
    /// for players that must run on a certain thread. That thread cannot be the one that runs the
    /// experiment, nor one that is a worker already.
    pub fn spawner(
        self,
        spawn: &'a (dyn Fn(Box<dyn FnOnce() + Send>) -> std::io::Result<()> + Sync + 'a),
    ) -> Context<'a> {
        Context { spawner: Some(spawn), executor: OnceLock::new(), ..self }
    }

    /// Has the work stop, with an error that [says so](crate::Error::is_interrupted), once `cancel`
    /// is set.
    pub fn cancel(self, cancel: &Cancel) -> Context<'a> {
        Context { cancel: cancel.clone(), executor: OnceLock::new(), ..self }
    }

    /// Has `observer` told of progress, and of whatever a user should know on the way.
    pub fn observer(self, observer: &'a dyn Observer) -> Context<'a> {
        Context { observer, ..self }
    }

    /// Sets whether each game of an outside program gets a new process, in a sandbox that shows it
    /// only the system and its own files. Where the machine has no sandbox, experiments then fail.
    pub fn sealed(self, is_sealed: bool) -> Context<'a> {
        Context { is_sealed, ..self }
    }

    /// How an experiment is to load its players.
    pub(crate) fn loading(&self, move_time: Option<Duration>) -> Result<LoadContext> {
        let sandbox = self.is_sealed.then(Sandbox::new).transpose()?.map(Arc::new);
        Ok(LoadContext {
            move_time,
            sandbox,
            cancel: self.cancel.clone(),
            ..LoadContext::default()
        })
    }

    /// Tells what each of `players` was taken to be, where that is not plain from its spec.
    pub(crate) fn note_kinds<'p>(&self, players: impl IntoIterator<Item = &'p PlayerInfo>) {
        for player in players {
            player.kind_note().inspect(|note| self.observer.note(note));
            player.mistaken_identity().inspect(|warning| self.observer.alert(warning));
        }
    }

    pub(crate) fn executor(&self) -> Result<&Executor> {
        let start = || match self.spawner {
            Some(spawn) => Executor::spawned_by(spawn, self.threads, self.cancel.clone()),
            None => Executor::new(self.threads, self.cancel.clone()),
        };
        self.executor.get_or_init(start).as_ref().map_err(Clone::clone)
    }
}
