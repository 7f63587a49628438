//! The players that know Connect 4.

mod alphabeta;
mod heuristic;
mod perfect;
mod tactical;

pub(crate) use alphabeta::AlphaBeta;
pub(crate) use heuristic::Heuristic;
pub(crate) use perfect::Perfect;
pub(crate) use tactical::Tactical;
