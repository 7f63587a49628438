//! What signals do to the process.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cancel::Cancel;
use crate::system;

/// How long work that never looks at the flag may keep the process alive.
const GRACE: Duration = Duration::from_secs(5);

/// The exit status after `--time-limit`, which is that of coreutils' `timeout`.
pub(super) const TIMED_OUT: u8 = 124;

static HAS_TIMED_OUT: AtomicBool = AtomicBool::new(false);

/// The flag that Ctrl-C and SIGTERM set, from the first call on. SIGHUP is left alone, so that
/// `nohup` works.
pub(super) fn interrupt() -> Cancel {
    static INTERRUPT: OnceLock<Cancel> = OnceLock::new();
    let install = || {
        let interrupt = Cancel::default();
        for signal in [SIGINT, SIGTERM] {
            // If this fails the signal ends the process, which a run folder survives.
            let _ = signal_hook::flag::register(signal, interrupt.flag().clone());
        }
        let watched = interrupt.clone();
        let _ = thread::Builder::new().spawn(move || {
            while !watched.is_cancelled() {
                thread::sleep(Duration::from_millis(250));
            }
            thread::sleep(GRACE);
            std::process::exit(status_of_interruption().into());
        });
        interrupt
    };
    INTERRUPT.get_or_init(install).clone()
}

/// Does what Ctrl-C would, once `limit` has passed.
pub(super) fn interrupt_after(limit: Duration) {
    let interrupt = interrupt();
    thread::spawn(move || {
        thread::sleep(limit);
        HAS_TIMED_OUT.store(!interrupt.is_cancelled(), Ordering::SeqCst);
        interrupt.cancel();
    });
}

pub(super) fn status_of_interruption() -> u8 {
    if HAS_TIMED_OUT.load(Ordering::SeqCst) { TIMED_OUT } else { 130 }
}

/// Makes a write past `ulimit -f` fail like one to a full disk, and not kill the process.
pub(super) fn survive_file_size_limit() {
    system::prepare_process();
    if let Some(signal) = system::FILE_SIZE_SIGNAL {
        let _ = signal_hook::flag::register(signal, std::sync::Arc::default());
    }
}
