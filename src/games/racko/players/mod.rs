//! The players that know Rack-O.

mod chain;
mod erratic;
pub(crate) mod expert;
mod heuristic;
mod outlook;
mod prices;
mod runs;
mod sets;
mod slots;
mod stall;
#[cfg(test)]
mod testing;
mod whereabouts;

pub(crate) use erratic::Erratic;
pub(crate) use expert::Expert;
pub(crate) use heuristic::Heuristic;
pub(crate) use slots::Slots;
