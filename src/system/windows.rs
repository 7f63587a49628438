//! Windows, where everything but outside programs runs.

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use memmap2::MmapMut;

use super::{Activity, Pipes, Resource};

pub(crate) const FILE_SIZE_SIGNAL: Option<i32> = None;

/// The shells of Windows set the console's mode for themselves.
pub(crate) fn save_terminal_mode() -> impl FnOnce() {
    || ()
}

pub(crate) fn prepare_process() {}

pub(crate) fn prefer_huge_pages(_mapping: &MmapMut) {}

pub(crate) fn spare(_resource: Resource) -> Option<u64> {
    None
}

pub(crate) fn shortage_behind(_error: &io::Error) -> Option<Resource> {
    None
}

/// Does nothing: Windows cannot open a folder as a file, and NTFS journals its metadata.
pub(crate) fn sync_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// Always true. This is asked only about a lease's holder once its file lock is free, and Windows
/// has locks on every file system.
pub(crate) fn has_ended(_id: u32) -> bool {
    true
}

/// Has no values, since outside programs cannot run on Windows.
pub(crate) enum Supervisor {}

impl Supervisor {
    pub(crate) fn spawn(_describe: impl FnOnce(&mut Command)) -> io::Result<(Supervisor, Pipes)> {
        let message = "outside programs cannot play on Windows; run Parlour in WSL, the Windows \
                       Subsystem for Linux, which 'wsl --install' sets up";
        Err(io::Error::new(io::ErrorKind::Unsupported, message))
    }

    pub(crate) fn terminate(&self) {
        match *self {}
    }

    pub(crate) fn kill(&mut self) -> ExitStatus {
        match *self {}
    }

    pub(crate) fn shortage(&self) -> Option<Resource> {
        match *self {}
    }

    pub(crate) fn activity(&self) -> Activity {
        match *self {}
    }

    pub(crate) fn uses_more_than(&self, _bytes: u64) -> bool {
        match *self {}
    }
}

impl Pipes {
    pub(crate) fn has_unread_input(&self) -> bool {
        false
    }

    pub(crate) fn poll(&self, _wanted: [bool; 3], _timeout: Duration) -> [bool; 3] {
        [false; 3]
    }
}
