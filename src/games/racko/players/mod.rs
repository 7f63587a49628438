//! The players that know Rack-O.

mod cards;
mod chain;
mod heuristic;
mod outlook;
mod slots;
#[cfg(test)]
pub(super) mod testing;
mod whereabouts;

pub(crate) use heuristic::Heuristic;
pub(crate) use slots::Slots;
