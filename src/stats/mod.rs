//! Intervals, Elo, the sequential test and ratings: pure functions over counts.
//!
//! The games of one deal are not independent, so the deal is the unit throughout.

mod elo;
mod histogram;
mod rate;

pub(crate) use elo::Elo;
pub(crate) use histogram::Histogram;
pub use rate::Rate;
pub(crate) use rate::Sample;

/// The standard normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959964;
