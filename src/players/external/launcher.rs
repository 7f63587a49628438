//! The thread that starts every bot's process.
//!
//! On Linux a process is killed when the thread that started it ends. This one outlives them all,
//! so a process may serve any thread. It also starts one at a time, which bounds the files in use.

use std::io;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use super::process::Process;
use super::program::Program;

type Order = (Arc<Program>, mpsc::Sender<io::Result<Process>>);

/// The thread starts with the first process, and ends when this is dropped.
#[derive(Default)]
pub(super) struct Launcher(Mutex<Option<mpsc::Sender<Order>>>);

impl Launcher {
    pub(super) fn spawn(&self, program: &Arc<Program>) -> io::Result<Process> {
        let (reply, process) = mpsc::channel();
        let _ = self.orders()?.send((program.clone(), reply));
        process.recv().map_err(io::Error::other)?
    }

    fn orders(&self) -> io::Result<mpsc::Sender<Order>> {
        let mut orders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(orders) = &*orders {
            return Ok(orders.clone());
        }
        let (sender, received) = mpsc::channel::<Order>();
        thread::Builder::new().spawn(move || {
            for (program, reply) in received {
                let _ = reply.send(Process::spawn(&program.launch, program.log.clone()));
            }
        })?;
        Ok(orders.insert(sender).clone())
    }
}
