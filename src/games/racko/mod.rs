//! Rack-O: be the first to get a rack of ten cards into ascending order.

mod action;
mod card;
mod encoding;
mod event;
mod game;
mod open_table;
mod pile;
pub(crate) mod players;
mod rack;
pub(crate) mod render;
mod rules;
mod scoring;
mod state;
mod view;

pub use action::{Action, UnknownAction};
pub use card::{Card, Slot};
pub use event::Event;
pub use rack::Rack;
pub use rules::Racko;
pub use state::State;
pub use view::View;

#[cfg(test)]
mod tests;
