//! The players that know Rack-O.

mod chain;
mod erratic;
pub(crate) mod expert;
mod heuristic;
mod outlook;
mod prices;
mod runs;
mod slots;
mod stall;
#[cfg(test)]
mod testing;

pub(crate) use erratic::Erratic;
pub(crate) use expert::{Analyst, Expert, Luck};
pub(crate) use heuristic::Heuristic;
pub(crate) use slots::Slots;
