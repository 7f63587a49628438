//! The threads that play.

use std::{io, thread};

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::system::{self, Resource};

/// A thread's stack and working memory, and a share of what the allocator sets aside for threads.
const BYTES_PER_THREAD: u64 = 5 << 20;

/// Runs a worker's main loop on a thread of the caller's choosing.
pub(crate) type Spawner<'a> = dyn Fn(Box<dyn FnOnce() + Send>) -> io::Result<()> + Sync + 'a;

/// The threads that do a command's work, and the flag that interrupts them.
pub(crate) struct Executor {
    pub(crate) pool: rayon::ThreadPool,
    pub(crate) interrupt: Cancel,
}

impl Executor {
    pub(crate) const MAX_THREADS: usize = 1024;

    pub(crate) fn new(threads: Option<usize>, interrupt: Cancel) -> Result<Executor> {
        Executor::spawned_by(
            &|work| thread::Builder::new().spawn(work).map(drop),
            threads,
            interrupt,
        )
    }

    pub(crate) fn spawned_by(
        spawn: &Spawner<'_>,
        threads: Option<usize>,
        interrupt: Cancel,
    ) -> Result<Executor> {
        let threads = Executor::count_threads(threads)?;
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = builder.spawn_handler(|worker| spawn(Box::new(|| worker.run()))).build();
        let pool = pool.map_err(|cause| {
            Error::failed(format!("cannot start {threads} threads: {cause}; ask for fewer"))
        })?;
        Ok(Executor { pool, interrupt })
    }

    /// Checks a number of `threads`. Without one, there is one for each core that the process may use.
    pub(crate) fn count_threads(threads: Option<usize>) -> Result<usize> {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        // Past this, a thread might start and then find no memory, which would abort the process.
        let spare = system::spare(Resource::AddressSpace).unwrap_or(u64::MAX);
        let fitting = (spare / BYTES_PER_THREAD).clamp(1, Executor::MAX_THREADS as u64) as usize;
        let threads = threads.unwrap_or_else(|| cores().min(fitting));
        if !(1..=Executor::MAX_THREADS).contains(&threads) {
            let most = Executor::MAX_THREADS;
            return Err(Error::usage(format!("threads must be 1 to {most}, not {threads}")));
        }
        if threads > fitting {
            return Err(Error::failed(format!(
                "cannot start {threads} threads: the limit on memory leaves room for {fitting}; \
                 ask for fewer, or raise 'ulimit -v'"
            )));
        }
        Ok(threads)
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }
}
