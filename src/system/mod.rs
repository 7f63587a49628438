//! What is particular to an operating system.
//!
//! `unix` and `windows` offer the same items. `unix` leaves to `linux` and `macos` what differs
//! between those.

use std::time::Duration;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(unix, not(target_os = "linux")))]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// Something of which the machine has only so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Resource {
    OpenFiles,
    /// Processes and threads, which count against the same limits.
    Tasks,
    /// In bytes.
    Memory,
    /// In bytes, under `ulimit -v` and `ulimit -d`. It is for large allocations: some is kept back
    /// for the small ones, whose failure would abort the process.
    AddressSpace,
}

/// What a process and its descendants are doing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Activity {
    pub(crate) wants_a_core: bool,
    pub(crate) cpu_time: Duration,
}

impl Activity {
    /// The unit in which Linux tells CPU time.
    pub(crate) const TICK: Duration = Duration::from_millis(10);
}

/// Our ends of a program's standard streams. Each is `None` once either end has closed it.
pub(crate) struct Pipes {
    pub(crate) input: Option<std::process::ChildStdin>,
    pub(crate) output: Option<std::process::ChildStdout>,
    pub(crate) errors: Option<std::process::ChildStderr>,
}
