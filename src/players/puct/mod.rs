//! AlphaZero's tree search, over many games at once, for any game of two sides that hides nothing.

mod batch;
mod halving;
mod node;
mod noise;
mod player;
mod search;
mod tree;

pub use batch::Evaluator;
pub(crate) use batch::{Batch, wrong_answer};
pub(crate) use player::Puct;
pub use search::Search;
pub(crate) use tree::{TREES_IN_A_GROUP, Tree};
