//! Keeps a second writer out, on this machine or on another that shares its files.
//!
//! The system's lock on a file is not enough. Some file systems have none, and some keep them to one
//! node: Lustre with `localflock`, and NFS with `local_lock`. So the holder also has a lease, which
//! is a second file that names it, and that it keeps changing to show that it is alive.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::cancel::Cancel;
use crate::dice::fresh_seed;
use crate::system;

const HEARTBEAT: Duration = Duration::from_secs(1);
/// A lease that is seen to stay the same for this long has expired.
const EXPIRY: Duration = Duration::from_secs(10);
/// A lease older than this is expired without waiting. The margin allows for clock skew.
const LONG_EXPIRED: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(20);

/// The right to write something, until this is dropped or the process ends.
pub(crate) struct Lock {
    lease: Lease,
    /// Closing the channel ends the thread.
    heartbeat: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    _file: File,
}

impl Lock {
    /// Takes the lock that the file at `path` stands for, unless someone else has it.
    pub(crate) fn try_acquire(path: &Path, cancel: &Cancel) -> io::Result<Option<Lock>> {
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().create(true).write(true).truncate(false).open(path)?;
        // Any other failure means a file system without locks, where the lease must do.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Ok(None);
        }
        let lease = Lease::new(path);
        if !lease.take(cancel)? {
            return Ok(None);
        }
        let mut lock = Lock { lease: lease.clone(), heartbeat: None, _file: file };
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new().spawn(move || {
            let is_held =
                |_: &u64| stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout);
            // The next beat makes up for one that fails.
            (1..).take_while(is_held).for_each(|beat| drop(lease.renew(beat)));
        })?;
        lock.heartbeat = Some((stop, thread));
        Ok(Some(lock))
    }

    /// Waits for the lock that the file at `path` stands for.
    pub(crate) fn acquire(path: &Path) -> io::Result<Lock> {
        loop {
            match Lock::try_acquire(path, &Cancel::default())? {
                Some(lock) => return Ok(lock),
                None => thread::sleep(POLL),
            }
        }
    }

    /// Whether another process has taken over, as it may while this one is suspended.
    pub(crate) fn is_lost(&self) -> bool {
        self.lease.is_lost()
    }

    /// The second file of the lock at `path`, which a process that is killed leaves behind.
    pub(super) fn lease_of(path: &Path) -> PathBuf {
        path.with_added_extension("lease")
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.heartbeat.take() {
            drop(stop);
            let _ = thread.join();
        }
        if !self.is_lost() {
            // A lease that stays behind expires.
            let _ = fs::remove_file(&self.lease.path);
        }
    }
}

/// A file of one line: a host, a process id, a random number, and a count of heartbeats.
#[derive(Clone)]
struct Lease {
    path: PathBuf,
    /// The line up to the count.
    holder: String,
}

impl Lease {
    fn new(lock: &Path) -> Lease {
        let holder = format!("{} {} {} ", system::host_name(), std::process::id(), fresh_seed());
        Lease { path: Lock::lease_of(lock), holder }
    }

    /// Creates the lease file, unless a live holder has it. Creation is atomic across machines.
    fn take(&self, cancel: &Cancel) -> io::Result<bool> {
        loop {
            match File::create_new(&self.path) {
                Ok(file) => {
                    let written = self.write(file, 0);
                    return written
                        .map(|()| true)
                        .inspect_err(|_| drop(fs::remove_file(&self.path)));
                }
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(cause),
            }
            match self.remove_if_expired(cancel) {
                Ok(false) => return Ok(false),
                Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
                _ => {}
            }
        }
    }

    /// Watches another's lease until it changes or expires, and says whether it expired.
    fn remove_if_expired(&self, cancel: &Cancel) -> io::Result<bool> {
        let (line, started) = (fs::read(&self.path)?, Instant::now());
        let age = fs::metadata(&self.path)?.modified()?.elapsed().unwrap_or_default();
        while age < LONG_EXPIRED && started.elapsed() < EXPIRY && !names_a_dead_process(&line) {
            thread::sleep(POLL);
            if cancel.is_cancelled() || fs::read(&self.path)? != line {
                return Ok(false);
            }
        }
        fs::remove_file(&self.path).map(|()| true)
    }

    fn renew(&self, beat: u64) -> io::Result<()> {
        if self.is_lost() {
            return Ok(());
        }
        // Over NFS, others see a change only once the file is closed.
        self.write(File::options().write(true).open(&self.path)?, beat)
    }

    fn write(&self, mut file: File, beat: u64) -> io::Result<()> {
        file.write_all(format!("{}{beat}\n", self.holder).as_bytes())
    }

    fn is_lost(&self) -> bool {
        match fs::read(&self.path) {
            Ok(line) => !line.starts_with(self.holder.as_bytes()),
            Err(cause) => cause.kind() == ErrorKind::NotFound,
        }
    }
}

/// Only a process of this machine can be known to be dead.
fn names_a_dead_process(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let here = line.strip_prefix(&format!("{} ", system::host_name()));
    here.and_then(|rest| rest.split_once(' ')?.0.parse().ok()).is_some_and(system::has_ended)
}

#[cfg(test)]
mod tests {
    use std::time::SystemTime;

    use super::*;

    fn try_acquire(path: &Path) -> Option<Lock> {
        Lock::try_acquire(path, &Cancel::default()).unwrap()
    }

    #[test]
    fn the_lock_and_a_plain_lock_on_its_file_exclude_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join(".lock");
        let (lock, plain) = (try_acquire(path), File::open(path).unwrap());
        assert!(matches!(plain.try_lock(), Err(TryLockError::WouldBlock)));
        drop(lock);
        assert!(!Lock::lease_of(path).exists());
        plain.lock().unwrap();
        assert!(try_acquire(path).is_none());
    }

    #[test]
    fn the_lease_alone_keeps_a_second_writer_out() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join(".lock");
        let first = try_acquire(path).unwrap();
        // Removing the file hides the system's lock, as if the second writer were on another node.
        fs::remove_file(path).unwrap();
        assert!(try_acquire(path).is_none());
        assert!(!first.is_lost());
    }

    #[test]
    fn a_silent_lease_is_taken_over_and_its_holder_finds_out() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join(".lock");
        let silent = Lease { holder: "elsewhere 1 2 ".to_owned(), ..Lease::new(path) };
        assert!(silent.take(&Cancel::default()).unwrap());
        // Backdate the lease, so that the test need not wait for it to expire.
        let file = File::options().write(true).open(&silent.path).unwrap();
        file.set_modified(SystemTime::now() - 2 * LONG_EXPIRED).unwrap();

        let lock = try_acquire(path).unwrap();
        silent.renew(1).unwrap();
        assert!(silent.is_lost() && !lock.is_lost());
    }
}
