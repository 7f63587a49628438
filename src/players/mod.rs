//! Players that serve any game.

pub(crate) mod external;
mod random;

pub(crate) use random::Random;
