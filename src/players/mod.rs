//! Players that serve any game.

pub(crate) mod adapter;
pub(crate) mod external;
mod mcts;
pub(crate) mod memory;
pub(crate) mod puct;
mod random;
mod timer;

pub(crate) use mcts::Mcts;
pub(crate) use random::Random;
pub(crate) use timer::Timer;
