//! The vocabulary that every game shares.

mod seat;

pub use seat::Seat;
