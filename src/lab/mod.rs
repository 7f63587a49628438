//! The experiments that users run, put together from the runner and the store.

mod request;
mod run;
mod simulation;

pub(crate) use request::Request;
pub(crate) use run::{Monitor, Run};
pub use simulation::Simulation;
