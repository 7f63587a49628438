//! Players that serve any game.

mod random;

pub(crate) use random::Random;
