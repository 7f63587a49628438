//! The experiments that users run, put together from the runner and the store.

mod analysis;
pub(crate) mod book;
mod check;
mod checkpoint;
mod export;
pub(crate) mod grade;
mod midway;
mod monitor;
mod replay;
mod request;
mod resume;
mod run;
mod simulation;
pub(crate) mod solve;
mod solver_pool;
mod tune;

pub(crate) use analysis::turning_points;
pub(crate) use check::{Check, Diagnosis, Findings, Forfeit};
pub(crate) use midway::try_joining;
pub(crate) use monitor::Monitor;
pub(crate) use replay::{Archive, Replayed};
pub(crate) use request::{IfTaken, Request};
pub(crate) use run::Run;
pub use simulation::Simulation;
pub(crate) use solver_pool::SolverPool;
pub(crate) use tune::{Trial, Tuned, Tuning};
