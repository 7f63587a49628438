//! Players from outside: strategy files, programs, Kaggle agents and Rust. They need `python3`.

mod check;
mod faults;
mod kaggle;
#[cfg(target_os = "linux")]
mod processes;
mod protocol;
mod rust;
mod sandbox;
mod strategy_files;
