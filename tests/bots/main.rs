//! Players from outside: strategy files, programs, Kaggle agents and Rust. They need `python3`.
//! Those that need more software are ignored, and `scripts/test` runs them where it is installed.

mod browser;
mod check;
mod dependencies;
mod faults;
mod functions;
mod kaggle;
mod kaggle_submissions;
mod midway;
mod pages;
#[cfg(target_os = "linux")]
mod processes;
mod protocol;
mod reuse;
mod rust;
mod sandbox;
#[cfg(target_os = "linux")]
mod sealed;
mod strategy_files;
mod submissions;
