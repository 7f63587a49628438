//! What Linux, macOS and the BSDs have in common.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource as Limit, Rlimit, Signal};
use rustix::termios::{self, OptionalActions};

#[cfg(target_os = "linux")]
use super::linux as kernel;
#[cfg(not(target_os = "linux"))]
use super::macos as kernel;
use super::{Activity, Pipes, Resource};

pub(crate) use kernel::prefer_huge_pages;

/// What a write past `ulimit -f` raises.
pub(crate) const FILE_SIZE_SIGNAL: Option<i32> = Some(Signal::XFSZ.as_raw());

/// Notes the terminal's settings, and gives a function that restores them.
pub(crate) fn save_terminal_mode() -> impl FnOnce() {
    let saved = termios::tcgetattr(io::stdin());
    move || {
        // This fails only where the input is no terminal, and then nothing needs restoring.
        let _ = saved.and_then(|it| termios::tcsetattr(io::stdin(), OptionalActions::Now, &it));
    }
}

/// Suits the whole process to long runs. This is for a program's `main`, and not for a library.
pub(crate) fn prepare_process() {
    let files = process::getrlimit(Limit::Nofile);
    let wanted = files.maximum.unwrap_or(u64::MAX).min(kernel::MOST_OPEN_FILES);
    if files.current.is_some_and(|current| current < wanted) {
        let _ = process::setrlimit(Limit::Nofile, Rlimit { current: Some(wanted), ..files });
    }
    kernel::fit_allocator_to_limit();
}

/// How much more of `resource` there is to be had, if there is a limit that can be known.
pub(crate) fn spare(resource: Resource) -> Option<u64> {
    match resource {
        Resource::OpenFiles => {
            let open = std::fs::read_dir("/dev/fd").map_or(0, Iterator::count);
            Some(process::getrlimit(Limit::Nofile).current?.saturating_sub(open as u64))
        }
        Resource::Tasks => kernel::spare_tasks(),
        Resource::Memory => kernel::spare_memory(),
        Resource::AddressSpace => kernel::spare_address_space(),
    }
}

/// What ran out, if that is why a process or a thread could not be started.
pub(crate) fn shortage_behind(error: &io::Error) -> Option<Resource> {
    match Errno::from_io_error(error)? {
        Errno::MFILE | Errno::NFILE => Some(Resource::OpenFiles),
        Errno::AGAIN => Some(Resource::Tasks),
        Errno::NOMEM => Some(Resource::Memory),
        _ => None,
    }
}

/// Waits until the names in `folder` are on the disk.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        // A folder may be writable and not readable, and some file systems refuse to sync one.
        Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

pub(crate) fn make_executable(file: &Path) -> io::Result<()> {
    std::fs::set_permissions(file, PermissionsExt::from_mode(0o700))
}

pub(crate) fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Whether this machine is known to have no process with this id.
pub(crate) fn has_ended(id: u32) -> bool {
    let id = id.try_into().ok().and_then(Pid::from_raw);
    id.is_some_and(|id| process::test_kill_process(id) == Err(Errno::SRCH))
}

/// A shell that runs a program, and sees that nothing the program starts outlives it.
pub(crate) struct Supervisor {
    shell: Child,
    /// Once the shell has been waited for, its id may be another's, and gets no more signals.
    status: Option<ExitStatus>,
    earlier_oom_kills: u64,
}

impl Supervisor {
    /// Starts the program that `describe` adds to a command, as its further arguments.
    /// On Linux it is killed when the calling thread ends.
    pub(crate) fn spawn(describe: impl FnOnce(&mut Command)) -> io::Result<(Supervisor, Pipes)> {
        let mut command = Command::new("/bin/sh");
        describe(command.args(["-c", include_str!("supervisor.sh"), "supervisor"]));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, a bot does not get the terminal's Ctrl-C and look as if it crashed.
        kernel::tie_to_this_thread(command.process_group(0));

        let earlier_oom_kills = kernel::oom_kills();
        let mut shell = command.spawn()?;
        let (input, output, errors) =
            (shell.stdin.take(), shell.stdout.take(), shell.stderr.take());
        let mut supervisor = Supervisor { shell, status: None, earlier_oom_kills };
        if let Some(Err(cause)) = input.as_ref().map(|pipe| rustix::io::ioctl_fionbio(pipe, true)) {
            supervisor.kill();
            return Err(cause.into());
        }
        Ok((supervisor, Pipes { input, output, errors }))
    }

    /// Has the shell kill the program and its descendants. Standard error closes when it is done.
    pub(crate) fn terminate(&self) {
        if self.status.is_none() {
            for signal in [Signal::TERM, Signal::CONT] {
                let _ = process::kill_process(Pid::from_child(&self.shell), signal);
            }
        }
    }

    /// Kills the whole process group, and gives the status that the shell passed on.
    pub(crate) fn kill(&mut self) -> ExitStatus {
        *self.status.get_or_insert_with(|| {
            let _ = process::kill_process_group(Pid::from_child(&self.shell), Signal::KILL);
            self.shell.wait().unwrap_or_default()
        })
    }

    /// What ran out, if the way in which the program ended shows it.
    pub(crate) fn shortage(&self) -> Option<Resource> {
        let status = self.status?;
        if status.signal() == Some(Signal::USR2.as_raw()) {
            return Some(Resource::Tasks);
        }
        let was_killed = status.code() == Some(128 + Signal::KILL.as_raw());
        (was_killed && kernel::oom_kills() > self.earlier_oom_kills).then_some(Resource::Memory)
    }

    pub(crate) fn activity(&self) -> Activity {
        kernel::activity(self.shell.id())
    }

    /// Whether the program and its descendants hold more than so many bytes of memory.
    pub(crate) fn uses_more_than(&self, bytes: u64) -> bool {
        kernel::uses_more_than(self.shell.id(), bytes)
    }
}

impl Pipes {
    /// Whether the input holds bytes that the program has not read.
    pub(crate) fn has_unread_input(&self) -> bool {
        self.input
            .as_ref()
            .is_some_and(|pipe| rustix::io::ioctl_fionread(pipe).is_ok_and(|n| n > 0))
    }

    /// Waits until one of the `wanted` pipes is ready or closed, a signal comes, or `timeout` has
    /// passed, and says which are ready or closed. The order is input, output and errors.
    pub(crate) fn poll(&self, wanted: [bool; 3], timeout: Duration) -> [bool; 3] {
        let pipes = [
            (self.input.as_ref().map(AsFd::as_fd), PollFlags::OUT),
            (self.output.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.errors.as_ref().map(AsFd::as_fd), PollFlags::IN),
        ];
        let watched: [_; 3] = std::array::from_fn(|index| {
            let (pipe, events) = pipes[index];
            pipe.filter(|_| wanted[index]).map(|pipe| PollFd::from_borrowed_fd(pipe, events))
        });
        let mut polled: Vec<PollFd<'_>> = watched.iter().flatten().cloned().collect();
        // After a failure no pipe is ready, and the caller comes round again.
        let _ = rustix::event::poll(&mut polled, timeout.try_into().ok().as_ref());
        let mut are_ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        watched.map(|pipe| pipe.is_some() && are_ready.next() == Some(true))
    }
}
