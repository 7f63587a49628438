//! The threads that play.

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::system::{self, Resource};

/// A thread's stack and working memory, and a share of what the allocator sets aside for threads.
const BYTES_PER_THREAD: u64 = 5 << 20;

/// The threads that do a command's work, and the flag that interrupts them.
pub(crate) struct Executor {
    pub(crate) pool: rayon::ThreadPool,
    pub(crate) interrupt: Cancel,
}

impl Executor {
    pub(crate) const MAX_THREADS: usize = 1024;

    /// Without a number of `threads`, there is one for each core that the process may use.
    pub(crate) fn new(threads: Option<usize>, interrupt: Cancel) -> Result<Executor> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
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
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
                Error::failed(format!("cannot start {threads} threads: {cause}; ask for fewer"))
            })?;
        Ok(Executor { pool, interrupt })
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }
}
