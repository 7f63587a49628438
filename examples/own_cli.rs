//! The whole `parlour` command line, with a player and a game of your own added to it.
//!
//! ```text
//! cargo run --release --example own_cli -- simulate connect4 stacker:loyalty=0.9 random
//! cargo run --release --example own_cli -- simulate race:goal=21 counter random
//! cargo run --release --example own_cli -- list
//! ```

use std::process::ExitCode;

use parlour::connect4::{self, Column, Connect4};
use parlour::{
    Dealer, Dice, Game, GameKind, GameView, IllegalAction, Outcome, Param, Player, PlayerKind,
    Registry, Seat, Status, Stop,
};
use serde::Serialize;

fn main() -> ExitCode {
    parlour::cli::run(&registry())
}

pub(crate) fn registry() -> Registry {
    let stacker = PlayerKind::new("stacker", "Builds towers", |_: &Connect4, settings| {
        let loyalty = settings.number("loyalty");
        Ok(move || Stacker { loyalty })
    });
    let loyalty = Param::number("loyalty", 0.0..=1.0, "Chance of staying in a column").default(0.8);

    let race = GameKind::new("race", "Add 1, 2 or 3; reach the goal to win", |settings, _| {
        Ok(Race { goal: settings.integer("goal") })
    });
    let goal = Param::integer("goal", 1..=1000, "The total that wins").default(21);
    let counter =
        PlayerKind::new("counter", "Leaves a multiple of 4", |_: &Race, _| Ok(|| Counter));

    let mut registry = Registry::builtin();
    registry.add_player(stacker.params([loyalty]));
    registry.add_game(race.params([goal])).add_player(counter);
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

/// The rules of a new game.
#[derive(Clone, Serialize)]
struct Race {
    goal: usize,
}

/// Nothing is hidden, so one type is both the state and the view.
#[derive(Clone, Copy, Serialize)]
struct Position {
    to_go: usize,
    turns: u32,
}

impl Game for Race {
    type State = Position;
    type View<'a> = Position;
    type Action = usize;

    fn seats(&self) -> usize {
        2
    }

    fn deal(&self, _dealer: Dealer) -> Position {
        Position { to_go: self.goal, turns: 0 }
    }

    fn status(&self, position: &Position) -> Status {
        let mover = Seat::from_index(position.turns as usize % 2);
        match position.to_go {
            0 => Status::Over(Outcome::win(mover.next(2))),
            _ => Status::ToMove(mover),
        }
    }

    fn view(&self, position: &Position, _seat: Seat) -> Position {
        *position
    }

    fn apply(&self, position: &mut Position, step: usize) -> Result<(), IllegalAction> {
        if !position.legal_actions().contains(&step) {
            return Err(IllegalAction);
        }
        *position = Position { to_go: position.to_go - step, turns: position.turns + 1 };
        Ok(())
    }

    fn turns(&self, position: &Position) -> u32 {
        position.turns
    }
}

impl GameView for Position {
    type Action = usize;

    fn legal_actions(&self) -> &[usize] {
        &[1, 2, 3][..self.to_go.min(3)]
    }
}

/// A perfect player of the new game.
struct Counter;

impl Player<Race> for Counter {
    fn choose(&mut self, position: &Position, _dice: &mut Dice) -> Result<usize, Stop> {
        Ok((position.to_go % 4).max(1))
    }
}
