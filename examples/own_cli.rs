//! The whole `parlour` command line, with a player and a game of your own added to it.
//!
//! ```text
//! cargo run --release --example own_cli -- simulate connect4 stacker:loyalty=0.9 random
//! cargo run --release --example own_cli -- simulate nim:sticks=21 counter random
//! cargo run --release --example own_cli -- list
//! ```

#[path = "nim/game.rs"]
mod nim;

use std::process::ExitCode;

use nim::{Heap, Nim};
use parlour::connect4::{self, Column, Connect4};
use parlour::{Dice, GameView, Param, Player, PlayerKind, Registry, Stop};

fn main() -> ExitCode {
    parlour::cli::run(&registry())
}

pub(crate) fn registry() -> Registry {
    let stacker = PlayerKind::new("stacker", "Builds towers", |_: &Connect4, settings| {
        let loyalty = settings.number("loyalty");
        Ok(move || Stacker { loyalty })
    });
    let loyalty = Param::number("loyalty", 0.0..=1.0, "Chance of staying in a column").default(0.8);

    let counter = PlayerKind::new("counter", "Leaves a multiple of 4", |_: &Nim, _| Ok(|| Counter));

    let mut registry = Registry::builtin();
    registry.add_player(stacker.params([loyalty]));
    registry.add_game(nim::kind()).add_player(counter);
    registry
}

/// A Connect 4 player that tends to play where it last did.
struct Stacker {
    loyalty: f64,
}

impl Player<Connect4> for Stacker {
    fn choose(&mut self, view: &connect4::View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        let legal = view.legal_actions();
        Ok(match view.moves() {
            [.., own, _] if legal.contains(own) && dice.fraction() < self.loyalty => *own,
            _ => dice.pick(legal),
        })
    }
}

/// A perfect player of Nim.
struct Counter;

impl Player<Nim> for Counter {
    fn choose(&mut self, heap: &Heap, _dice: &mut Dice) -> Result<usize, Stop> {
        Ok((heap.sticks % 4).max(1))
    }
}
