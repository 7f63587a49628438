//! The rules, the runner and the run folder, through the public API and the real binary.

mod bad_input;
mod batches;
mod compare;
mod connect4;
mod disqualification;
mod docs;
mod durability;
mod environments;
mod experiments;
mod formats;
#[path = "../support/grid.rs"]
mod grid;
mod layering;
mod library;
mod limits;
mod openings;
mod replay;
mod report;
mod resume;
mod sandbox;
mod shards;
mod simulate;
mod slurm;
mod strength;
mod tournament;
mod tune;
mod verdicts;
