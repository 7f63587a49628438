//! A game of your own. It gets the runner, the statistics and the generic players for free.
//!
//!     cargo run --release --example nim

mod game;

use parlour::{Error, Registry, Simulation};

fn main() -> Result<(), Error> {
    let mut registry = Registry::builtin();
    registry.add_game(game::kind());

    let simulation = Simulation::new("nim:sticks=30", ["mcts:iterations=100", "random"]).seed(1);
    print!("{}", simulation.run(&registry)?);
    Ok(())
}
