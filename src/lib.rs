//! Simulate, solve and rate strategies for Connect 4 and Rack-O.

mod game;
mod games;

pub use game::Seat;
pub use games::connect4;
