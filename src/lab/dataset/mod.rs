//! Positions as arrays for training: from any players, from a run folder, or from self-play.

mod arrays;
mod builder;
mod gathering;
mod repeats;
mod selfplay;
mod source;

pub use arrays::Dataset;
pub use builder::DatasetBuilder;
pub use selfplay::SelfPlay;
