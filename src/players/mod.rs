//! Players that serve any game.

pub(crate) mod external;
mod mcts;
mod random;

pub(crate) use mcts::{Mcts, Timer};
pub(crate) use random::Random;
