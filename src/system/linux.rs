//! What Linux alone can do, and what it tells through `/proc` and its control groups.
#![allow(unsafe_code, reason = "code runs between fork and exec, and tunes the allocator")]

use std::fs;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use memmap2::{Advice, MmapMut};
use rustix::process::{self, Resource as Limit, Signal};

use super::Activity;

pub(super) const MOST_OPEN_FILES: u64 = 1 << 16;

/// Has the command's process adopt its orphaned descendants, and get `SIGTERM` when the calling
/// thread ends, however it ends.
pub(super) fn tie_to_this_thread(command: &mut Command) {
    let parent = process::getpid();
    let prepare = move || {
        // A shell cannot trap a signal that it inherits as ignored.
        // SAFETY: this installs no handler, and only the new process is changed.
        unsafe { libc::signal(libc::SIGTERM, libc::SIG_DFL) };
        // An emulator or a sandbox may refuse these. Cleanup then relies on the process group.
        let _ = process::set_child_subreaper(Some(process::getpid()));
        let _ = process::set_parent_process_death_signal(Some(Signal::TERM));
        // A parent that is already dead would send no signal.
        let is_orphan = process::getppid() != Some(parent);
        if is_orphan { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    };
    // SAFETY: `prepare` makes system calls and neither allocates nor locks, so it may follow a fork.
    unsafe { command.pre_exec(prepare) };
}

/// glibc sets 64 MB of address space aside for each thread's arena, which would use up a
/// `ulimit -v` on nothing. This keeps the arenas to an eighth of it.
pub(super) fn fit_allocator_to_limit() {
    #[cfg(target_env = "gnu")]
    if let Some(limit) = process::getrlimit(Limit::As).current {
        let arenas = (limit / (8 * (64 << 20))).clamp(1, 1024);
        // SAFETY: `mallopt` takes only integers, and locks the allocator itself.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas as libc::c_int) };
    }
}

/// Huge pages spare a large table many walks of the page tables. Without them it is only slower.
pub(crate) fn prefer_huge_pages(mapping: &MmapMut) {
    let _ = mapping.advise(Advice::HugePage);
}

/// Calls `visit` with the folders of a process and of its threads, and so for each descendant.
fn visit_family(ancestor: u32, mut visit: impl FnMut(&Path, &[PathBuf])) {
    const MOST_PROCESSES: usize = 1000;
    let mut family = vec![ancestor.to_string()];
    for _ in 0..MOST_PROCESSES {
        let Some(id) = family.pop() else { break };
        let process = Path::new("/proc").join(id);
        let threads: Vec<PathBuf> = entries(&process.join("task")).collect();
        visit(&process, &threads);
        for thread in threads {
            family.extend(read(thread.join("children")).split_whitespace().map(str::to_owned));
        }
    }
}

/// The activity of a process and all its descendants, as a bot may sit behind a wrapper script.
pub(super) fn activity(ancestor: u32) -> Activity {
    let mut activity = Activity::default();
    visit_family(ancestor, |process, threads| {
        activity.cpu_time += read_stat(process).cpu_time;
        activity.wants_a_core |= threads.iter().any(|thread| read_stat(thread).wants_a_core);
    });
    activity
}

/// The resident size is quick to read, but counts a shared page once for each process that has it.
pub(super) fn uses_more_than(ancestor: u32, bytes: u64) -> bool {
    let exceeds = |sources: &[(&str, &str)]| {
        let mut kibibytes = 0;
        visit_family(ancestor, |process, _| {
            let mut sizes = sources.iter().map(|(file, key)| field(&read(process.join(file)), key));
            kibibytes += sizes.find_map(|size| size).unwrap_or(0);
        });
        kibibytes << 10 > bytes
    };
    let (resident, proportional) = (("status", "VmRSS:"), ("smaps_rollup", "Pss:"));
    exceeds(&[resident]) && exceeds(&[proportional, resident])
}

/// Reads the `stat` file of a process or a thread: see `proc_pid_stat(5)`.
fn read_stat(folder: &Path) -> Activity {
    let stat = read(folder.join("stat"));
    let mut fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let wants_a_core = fields.next() == Some("R");
    let ticks = fields.skip(10).take(4).filter_map(|ticks| ticks.parse::<u32>().ok());
    Activity { wants_a_core, cpu_time: ticks.map(|ticks| Activity::TICK * ticks).sum() }
}

/// How many processes the kernel has killed for lack of memory, in any control group.
pub(super) fn oom_kills() -> u64 {
    field(&read("/proc/vmstat"), "oom_kill").unwrap_or(0)
}

pub(super) fn spare_tasks() -> Option<u64> {
    // The fourth field is "running/all".
    let all: u64 = read("/proc/loadavg").split([' ', '/']).nth(4)?.parse().ok()?;
    let of_kernel = number("/proc/sys/kernel/pid_max").map(|most| most.saturating_sub(all));
    let of_groups = control_groups("pids").into_iter().filter_map(|group| {
        Some(number(group.join("pids.max"))?.saturating_sub(number(group.join("pids.current"))?))
    });
    of_groups.chain(of_kernel).chain(spare_tasks_of_user(all)).min()
}

/// What `ulimit -u` leaves, on a machine that has `all` tasks.
fn spare_tasks_of_user(all: u64) -> Option<u64> {
    /// If the limit exceeds all the machine's tasks by this much, skip counting the user's own.
    const PLENTY: u64 = 8192;
    let user = process::getuid();
    let limit = process::getrlimit(Limit::Nproc).current.filter(|_| !user.is_root())?;
    if limit >= all + PLENTY {
        return Some(limit - all);
    }
    let is_process = |path: &PathBuf| !path.is_symlink();
    let statuses = entries(Path::new("/proc")).filter(is_process).map(|it| read(it.join("status")));
    let own = statuses.filter(|status| field(status, "Uid:") == Some(user.as_raw().into()));
    Some(limit.saturating_sub(own.filter_map(|status| field(&status, "Threads:")).sum()))
}

pub(super) fn spare_memory() -> Option<u64> {
    let of_machine =
        field(&read("/proc/meminfo"), "MemAvailable:").map(|kibibytes| kibibytes << 10);
    control_groups("memory").iter().filter_map(|it| spare_memory_in(it)).chain(of_machine).min()
}

/// What the limit of a control group leaves, given that its cached files can be dropped.
fn spare_memory_in(group: &Path) -> Option<u64> {
    const VERSIONS: [[&str; 4]; 2] = [
        ["memory.max", "memory.current", "active_file", "inactive_file"],
        [
            "memory.limit_in_bytes",
            "memory.usage_in_bytes",
            "total_active_file",
            "total_inactive_file",
        ],
    ];
    VERSIONS.into_iter().find_map(|[limit, used, cached @ ..]| {
        let (limit, used) = (number(group.join(limit))?, number(group.join(used))?);
        let statistics = read(group.join("memory.stat"));
        let cached: u64 = cached.iter().filter_map(|key| field(&statistics, key)).sum();
        Some(limit.saturating_sub(used.saturating_sub(cached)))
    })
}

pub(super) fn spare_address_space() -> Option<u64> {
    const RESERVED: u64 = 8 << 20;
    const RESERVED_PER_THREAD: u64 = 2 << 20;
    let spare = |(limit, key)| {
        let (limit, status) = (process::getrlimit(limit).current?, read("/proc/self/status"));
        let reserved = RESERVED + RESERVED_PER_THREAD * field(&status, "Threads:")?;
        Some(limit.saturating_sub((field(&status, key)? << 10) + reserved))
    };
    [(Limit::As, "VmSize:"), (Limit::Data, "VmData:")].into_iter().filter_map(spare).min()
}

/// The folders of the groups whose limits on `controller` bind this process: see `cgroups(7)`.
fn control_groups(controller: &str) -> Vec<PathBuf> {
    let mut groups = Vec::new();
    for line in read("/proc/self/cgroup").lines() {
        // Version 2 has one tree for all controllers, and names none.
        if let [_, name, path] = line.splitn(3, ':').collect::<Vec<_>>()[..]
            && (name.is_empty() || name == controller)
        {
            let root = Path::new("/sys/fs/cgroup").join(name);
            groups.extend(
                Path::new(path.trim_start_matches('/')).ancestors().map(|it| root.join(it)),
            );
        }
    }
    groups
}

/// Listed in full, so that only one file is open at a time.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect::<Vec<_>>().into_iter()
}

/// A file that is missing, as that of a process that has just ended is, reads as empty.
fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

fn number(path: impl AsRef<Path>) -> Option<u64> {
    read(path).trim().parse().ok()
}

/// The first number on the line of `text` whose first word is `key`.
fn field(text: &str, key: &str) -> Option<u64> {
    let mut lines = text.lines().map(str::split_whitespace);
    lines.find_map(|mut words| (words.next()? == key).then(|| words.next()?.parse().ok())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spare_with(files: [(&str, &str); 3]) -> Option<u64> {
        let group = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(group.path().join(name), text).unwrap());
        spare_memory_in(group.path())
    }

    #[test]
    fn a_control_group_of_either_version_can_spare_its_cached_files() {
        let stat = ("memory.stat", "anon 500\ninactive_file 300\nactive_file 100\n");
        let used = ("memory.current", "900\n");
        assert_eq!(spare_with([("memory.max", "1000\n"), used, stat]), Some(500));
        assert_eq!(spare_with([("memory.max", "max\n"), used, stat]), None);

        let stat = ("memory.stat", "active_file 1\ntotal_inactive_file 30\ntotal_active_file 10\n");
        let files = [("memory.limit_in_bytes", "100\n"), ("memory.usage_in_bytes", "90\n"), stat];
        assert_eq!(spare_with(files), Some(50));
    }
}
