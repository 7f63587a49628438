//! How many bots' processes the machine has room for.

use std::time::{Duration, Instant};

use super::fault::Fault;
use crate::game::ForfeitReason;
use crate::system::{self, Resource};

/// Three pipes, and a log or a file in `/proc`.
const FILES_PER_PROCESS: u64 = 4;
/// For checkpoints, for starting a process, and for a table that is seated beyond the budget.
const RESERVED_FILES: u64 = 24;
/// How long a measurement holds while no process starts or ends.
const SHELF_LIFE: Duration = Duration::from_secs(1);
/// What Python, Java, C, C++, Rust and the dynamic loader say when they are refused memory.
const OUT_OF_MEMORY: [&str; 7] = [
    "memoryerror",
    "out of memory",
    "memory allocation",
    "allocate memory",
    "bad_alloc",
    "could not reserve enough space",
    "failed to map segment",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pressure {
    /// Another process may start.
    Low,
    /// It depends on what the processes that are starting turn out to need.
    Unsettled,
    /// A process may start only in another's place.
    Full,
    /// There are too many.
    Excessive,
}

/// Limits the number of processes. Open files are counted, but a bot's use of tasks and memory
/// cannot be predicted, so what remains of those is measured.
pub(super) struct Budget {
    capacity: usize,
    was_too_high: bool,
    gauges: [Gauge; 2],
    measured_at: Option<Instant>,
}

struct Gauge {
    resource: Resource,
    spare: Option<u64>,
    /// What is kept free for the bots that are running, and for other programs.
    reserve: u64,
    /// What a process that has not yet answered is expected to take.
    estimate: u64,
}

impl Budget {
    pub(super) fn new() -> Budget {
        let files = system::spare(Resource::OpenFiles).unwrap_or(u64::MAX);
        let (tasks, memory) = (tasks_per_process(), system::spare(Resource::Memory).unwrap_or(0));
        let gauge =
            |resource, reserve, estimate| Gauge { resource, spare: None, reserve, estimate };
        Budget {
            capacity: (files.saturating_sub(RESERVED_FILES) / FILES_PER_PROCESS) as usize,
            was_too_high: false,
            gauges: [
                gauge(Resource::Tasks, 2 * tasks, tasks),
                gauge(Resource::Memory, (memory / 4).min(2 << 30), (memory / 8).min(256 << 20)),
            ],
            measured_at: None,
        }
    }

    /// The pressure with `alive` processes, of which some are still `starting`.
    pub(super) fn pressure(&mut self, alive: usize, starting: usize) -> Pressure {
        if self.measured_at.is_none_or(|then| then.elapsed() > SHELF_LIFE) {
            self.gauges.iter_mut().for_each(|gauge| gauge.spare = system::spare(gauge.resource));
            self.measured_at = Some(Instant::now());
        }
        let by_count = match alive.checked_sub(self.capacity) {
            None => Pressure::Low,
            Some(0) => Pressure::Full,
            Some(_) => Pressure::Excessive,
        };
        self.gauges.iter().map(|gauge| gauge.pressure(starting)).fold(by_count, Pressure::max)
    }

    /// A process has started or ended, so the last measurement is out of date.
    pub(super) fn invalidate(&mut self) {
        self.measured_at = None;
    }

    /// Lowers the capacity after the machine has failed to sustain `alive` processes.
    pub(super) fn lower_below(&mut self, alive: usize) {
        self.capacity = self.capacity.min(alive) * 3 / 4;
        self.was_too_high = true;
    }

    pub(super) fn was_too_high(&self) -> bool {
        self.was_too_high
    }
}

impl Gauge {
    fn pressure(&self, starting: usize) -> Pressure {
        match self.spare {
            Some(spare) if spare < self.reserve / 2 => Pressure::Excessive,
            Some(spare) if spare < self.reserve => Pressure::Full,
            Some(spare) if spare < self.reserve + starting as u64 * self.estimate => {
                Pressure::Unsettled
            }
            _ => Pressure::Low,
        }
    }
}

/// The limit that may have caused `fault` in a sound bot, whose standard error ends in `errors`.
pub(super) fn suspected_shortage(fault: &Fault, errors: &str) -> Option<Resource> {
    if !matches!(fault.reason(), ForfeitReason::Crash | ForfeitReason::Timeout) {
        return None;
    }
    // A program that is refused a thread crashes or hangs, and cannot be told from a faulty one.
    if system::spare(Resource::Tasks).is_some_and(|spare| spare < tasks_per_process()) {
        return Some(Resource::Tasks);
    }
    let last_words = format!("{fault} {errors}").to_lowercase();
    let lacked_memory = OUT_OF_MEMORY.iter().any(|words| last_words.contains(words));
    let is_limited = system::spare(Resource::AddressSpace).is_some();
    (lacked_memory && is_limited).then_some(Resource::AddressSpace)
}

/// Java starts about twenty threads of its own, and NumPy one for each core.
fn tasks_per_process() -> u64 {
    32 + std::thread::available_parallelism().map_or(1, usize::from) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pressure_rises_as_memory_runs_out_and_as_more_processes_start() {
        let pressure = |spare, starting| {
            Gauge { resource: Resource::Memory, spare, reserve: 100, estimate: 30 }
                .pressure(starting)
        };
        assert_eq!(pressure(None, 1000), Pressure::Low);
        assert_eq!(pressure(Some(160), 2), Pressure::Low);
        assert_eq!(pressure(Some(160), 3), Pressure::Unsettled);
        assert_eq!(pressure(Some(99), 0), Pressure::Full);
        assert_eq!(pressure(Some(49), 0), Pressure::Excessive);
    }
}
