//! A player of your own, in a match of a million games.
//!
//!     cargo run --release --example custom_player

use parlour::connect4::{Board, Column, Connect4, View};
use parlour::{Dice, Error, Player, PlayerKind, Registry, Simulation, Stop};

/// Wins if it can, and otherwise plays the most central column that hands over no win.
struct Careful;

impl Player<Connect4> for Careful {
    fn choose(&mut self, view: &View<'_>, _dice: &mut Dice) -> Result<Column, Stop> {
        let board = view.board();
        let rank = |&column: &Column| {
            (
                !board.wins_with(column),
                hands_over_a_win(*board, column),
                column.number().abs_diff(4),
            )
        };
        Ok(board.legal_moves().iter().copied().min_by_key(rank).expect("there is a move to make"))
    }
}

fn hands_over_a_win(mut board: Board, column: Column) -> bool {
    board.play(column).is_ok() && board.legal_moves().iter().any(|&reply| board.wins_with(reply))
}

fn main() -> Result<(), Error> {
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("careful", "Looks two plies ahead", |_, _| Ok(|| Careful)));

    let simulation = Simulation::new("connect4", ["careful", "tactical"]).games(1_000_000).seed(1);
    print!("{}", simulation.run(&registry)?);
    Ok(())
}
