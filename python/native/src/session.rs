//! What one call from Python runs in. `_session.py` makes it.

use std::sync::Arc;

use parlour::{Context, Error};
use pyo3::prelude::*;

use crate::caller::Caller;
use crate::observer::Relay;
use crate::players::{Adapter, registry};

/// The flag that stops a call.
#[pyclass(frozen, module = "parlour._native")]
#[derive(Default)]
pub(crate) struct Cancel(parlour::Cancel);

#[pymethods]
impl Cancel {
    #[new]
    fn new() -> Cancel {
        Cancel::default()
    }

    fn cancel(&self) {
        self.0.cancel();
    }
}

#[derive(FromPyObject)]
pub(crate) struct Session {
    adapters: Vec<Adapter>,
    threads: Option<usize>,
    console: Py<PyAny>,
    cancel: Py<Cancel>,
}

impl Session {
    /// Does `work` with the interpreter released.
    pub(crate) fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Context<'_>, &Arc<Caller>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Session { adapters, threads, console, cancel } = self;
        // Make the calling thread the only worker, so that calls to Python need no thread switch.
        let is_lent = threads == Some(1) && !adapters.is_empty() && Caller::can_be_lent();
        Caller::wait_for(py, cancel.get().0.clone(), |caller| {
            let (registry, relay) = (registry(adapters, caller), Relay::new(console));
            let lend = |worker| {
                caller.send(worker);
                Ok(())
            };
            let mut context = Context::new(&registry).cancel(&caller.cancel).observer(&relay);
            if let Some(threads) = threads {
                context = context.threads(threads);
            }
            work(&if is_lent { context.spawner(&lend) } else { context }, caller)
        })
    }
}
