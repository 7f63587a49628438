//! Connect 4: seven columns, six rows, and four in a line to win.

mod bits;
mod board;
pub(crate) mod book;
mod column;
mod encoding;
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
pub(crate) mod solver;
mod state;
mod urgent;
mod view;

pub(crate) use bits::CELLS;
pub use board::{Board, IllegalMove};
pub use column::Column;
pub use notation::NotationError;
pub use rules::Connect4;
pub use score::Score;
pub use solver::{Solver, TableSizeError};
pub use state::State;
pub use view::View;

#[cfg(test)]
mod tests;
