//! The games that ship with Parlour, a module each.

pub mod connect4;
pub mod connectx;
pub mod racko;

#[cfg(test)]
mod conformance;
