//! Intervals, Elo, the sequential test and ratings: pure functions over counts.
//!
//! The games of one deal are not independent, so the deal is the unit throughout.

mod elo;
mod histogram;
mod matrix;
mod moments;
mod paired;
mod pairs;
mod placement;
mod rate;
mod ratings;
mod sprt;
#[cfg(test)]
mod testing;

pub use elo::Elo;
pub(crate) use histogram::Histogram;
pub(crate) use moments::{Mean, Moments};
pub(crate) use paired::PairedTest;
pub(crate) use pairs::Pairs;
pub(crate) use placement::{AnchorResults, Misfit, Placement};
pub use rate::Rate;
pub(crate) use rate::Sample;
pub use ratings::Bound;
pub(crate) use ratings::Ratings;
pub use sprt::Decision;
pub(crate) use sprt::Sprt;

/// The standard normal quantile for a two-sided 95% interval.
const Z: f64 = 1.959964;
