//! The search players, and the commands that use the solver.

mod again;
mod alphabeta;
mod analyse;
mod book;
mod cases;
mod connectx;
mod exploit;
mod grade;
mod grade_runs;
mod interrupt;
mod mcts;
mod perfect;
mod position_files;
mod puct;
mod rate;
mod rollouts;
#[allow(dead_code, reason = "it serves other test binaries too")]
#[path = "../core/sandbox.rs"]
mod sandbox;
mod solve;
