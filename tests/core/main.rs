//! The rules, the runner and the run folder, through the public API and the real binary.

mod bad_input;
mod connect4;
#[path = "../support/grid.rs"]
mod grid;
mod library;
mod sandbox;
mod simulate;
mod strength;
