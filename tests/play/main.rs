//! Whole sittings of `parlour play`, through the real binary.

mod connect4;
mod home;
#[cfg(unix)]
mod pty;
mod racko;
mod scores;
