//! The games that ship with Parlour, a folder each.

pub mod connect4;
pub mod racko;

#[cfg(test)]
mod conformance;
