//! Rack-O: be the first to get a rack of ten cards into ascending order.

mod action;
mod card;
mod encoding;
mod event;
mod game;
mod knowledge;
mod open_table;
mod pile;
pub(crate) mod players;
pub(crate) mod position;
mod rack;
pub(crate) mod render;
pub(crate) mod rounds;
mod rules;
mod sample;
mod scoring;
mod sets;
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
