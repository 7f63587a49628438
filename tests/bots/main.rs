//! Players from outside: strategy files, programs, Kaggle agents and Rust. They need `python3`.

mod check;
mod dependencies;
mod faults;
mod functions;
mod kaggle;
mod midway;
#[cfg(target_os = "linux")]
mod processes;
mod protocol;
mod rust;
mod sandbox;
mod strategy_files;
mod submissions;
