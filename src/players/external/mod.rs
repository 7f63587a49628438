//! Outside programs, which play by JSON lines over their standard input and output.
//!
//! A bot needs no thread of its own: the worker that waits for its answer also feeds its input
//! and drains its standard error.

mod bot;
mod budget;
mod clock;
mod excerpt;
mod fault;
mod interpreter;
mod launch;
mod launcher;
mod log;
mod pool;
mod process;
mod program;
pub(crate) mod protocol;
mod sandbox;
pub(crate) mod tool;
mod transcript;

pub(crate) use bot::Bot;
pub(crate) use launch::Launch;
pub(crate) use log::Log;
pub(crate) use program::*;
pub(crate) use protocol::VERSION as PROTOCOL_VERSION;
pub(crate) use sandbox::{Access, Sandbox};
