//! Registers the games and players that ship with Parlour.

mod connect4;
mod racko;

use crate::registry::Registry;

impl Registry {
    /// Connect 4, Connect X and Rack-O, with all their players.
    pub fn builtin() -> Registry {
        let mut registry = Registry::empty();
        registry
            .add_game(connect4::classic())
            .add_game(racko::kind())
            .add_game(connect4::any_shape());
        registry
    }
}
