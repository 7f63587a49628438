//! macOS, and any other Unix that is not Linux.

use std::process::Command;

use memmap2::MmapMut;

use super::Activity;

/// `OPEN_MAX`, above which macOS may refuse to raise the limit.
pub(super) const MOST_OPEN_FILES: u64 = 10_240;

/// There is no parent-death signal here, so cleanup relies on the process group alone.
pub(super) fn tie_to_this_thread(_command: &mut Command) {}

pub(super) fn fit_allocator_to_limit() {}

pub(crate) fn prefer_huge_pages(_mapping: &MmapMut) {}

/// Every process seems asleep, so a bot is timed by the wall clock.
pub(super) fn activity(_ancestor: u32) -> Activity {
    Activity::default()
}

/// Only a sealed bot is measured, and only Linux seals.
pub(super) fn uses_more_than(_ancestor: u32, _bytes: u64) -> bool {
    false
}

pub(super) fn oom_kills() -> u64 {
    0
}

/// The limit is found only when a fork fails.
pub(super) fn spare_tasks() -> Option<u64> {
    None
}

pub(super) fn spare_memory() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

pub(super) fn spare_address_space() -> Option<u64> {
    None
}
