//! Connect 4: seven columns, six rows, and four in a line to win.

mod bits;
mod board;
mod column;
mod notation;

pub use board::{Board, IllegalMove};
pub use column::Column;
pub use notation::NotationError;
