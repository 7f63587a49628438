//! Connect 4: seven columns, six rows, and four in a line to win.
//!
//! The types that have a parameter serve [`connectx`](crate::connectx) too. Left out, it is this board.

mod bits;
mod board;
pub(crate) mod book;
mod column;
mod encoding;
mod geometry;
pub(crate) mod kaggle;
mod key;
pub(crate) mod notation;
mod opening;
pub(crate) mod players;
pub(crate) mod positions;
pub(crate) mod render;
pub(crate) mod rollouts;
mod rules;
mod score;
pub(super) mod shape;
pub(crate) mod solver;
mod state;
mod urgent;
mod view;

pub(crate) use bits::Bits;
pub use board::{Board, IllegalMove};
pub use column::Column;
pub(crate) use geometry::Geometry;
pub use notation::NotationError;
pub use rules::Connect4;
pub use score::Score;
pub(crate) use shape::{Classic, Variant};
pub use solver::{Solver, TableSizeError};
pub use state::State;
pub use view::View;

#[cfg(test)]
mod tests;
