//! The process control that the standard library lacks.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::AsRawFd;
use std::process::{Child, Command};
use std::time::Duration;

/// Has the command's process adopt its orphaned descendants, and get `SIGTERM` when the calling
/// thread ends, however it ends.
#[cfg(target_os = "linux")]
pub(super) fn make_keeper(command: &mut Command) {
    use std::os::unix::process::{CommandExt, parent_id};

    let parent = std::process::id();
    let prepare = move || {
        // SAFETY: these calls take only integers, and change only the calling process.
        unsafe {
            libc::signal(libc::SIGTERM, libc::SIG_DFL);
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM as libc::c_ulong);
        }
        // A parent that is already dead would send no signal.
        if parent_id() == parent { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    };
    // SAFETY: `prepare` makes system calls and neither allocates nor locks, so it may follow a fork.
    unsafe { command.pre_exec(prepare) };
}

/// Other systems have only the process group to go by.
#[cfg(not(target_os = "linux"))]
pub(super) fn make_keeper(_command: &mut Command) {}

/// Signals `child`, which must not have been waited for: its id could then be another's.
pub(super) fn signal(child: &Child, signal: libc::c_int) {
    // SAFETY: `kill` takes only integers.
    unsafe { libc::kill(child.id() as libc::pid_t, signal) };
}

/// Kills the process group of `leader`, which must not have been waited for.
pub(super) fn kill_group(leader: &Child) {
    // SAFETY: `killpg` takes only integers.
    unsafe { libc::killpg(leader.id() as libc::pid_t, libc::SIGKILL) };
}

/// Allows more open files than the usual 1,024, since each bot on each thread takes three.
pub(super) fn raise_file_limit() {
    const WANTED: libc::rlim_t = 1 << 16;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: both calls get a pointer to a live `rlimit`.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 && limit.rlim_cur < WANTED {
            limit.rlim_cur = WANTED.min(limit.rlim_max);
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

pub(super) fn set_nonblocking(pipe: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: `F_SETFL` takes an integer, and `pipe` keeps the descriptor open.
    match unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Whether `pipe` holds bytes that the other end has not read.
pub(super) fn has_unread_bytes(pipe: &impl AsRawFd) -> bool {
    let mut bytes: libc::c_int = 0;
    // SAFETY: `FIONREAD` writes one `c_int` through the pointer.
    unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &mut bytes) };
    bytes > 0
}

/// A pipe to wait for, if there is one.
#[repr(transparent)]
pub(super) struct Wait(libc::pollfd);

impl Wait {
    pub(super) fn to_read(pipe: Option<&impl AsRawFd>) -> Wait {
        Wait::new(pipe, libc::POLLIN)
    }

    pub(super) fn to_write(pipe: Option<&impl AsRawFd>) -> Wait {
        Wait::new(pipe, libc::POLLOUT)
    }

    fn new(pipe: Option<&impl AsRawFd>, events: libc::c_short) -> Wait {
        Wait(libc::pollfd { fd: pipe.map_or(-1, AsRawFd::as_raw_fd), events, revents: 0 })
    }
}

/// Waits until a pipe is ready or closed, a signal comes, or `timeout` has passed, and says which
/// pipes are ready or closed.
pub(super) fn poll<const N: usize>(mut waits: [Wait; N], timeout: Duration) -> [bool; N] {
    let milliseconds = timeout.as_micros().div_ceil(1000).try_into().unwrap_or(libc::c_int::MAX);
    // SAFETY: `waits` is `N` values with the layout of `pollfd`.
    unsafe { libc::poll(waits.as_mut_ptr().cast(), N as libc::nfds_t, milliseconds) };
    waits.map(|Wait(wait)| wait.revents != 0)
}
