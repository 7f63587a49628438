//! The players that know Connect 4.

mod heuristic;
mod tactical;

pub(crate) use heuristic::Heuristic;
pub(crate) use tactical::Tactical;
