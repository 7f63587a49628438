//! Seeded positions, and the plain minimax that every shortcut is checked against.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::query::successors;
use crate::games::connect4::{Board, Column};

/// Endless games of `plies` random moves, none of which makes a four or lets one be made next.
pub fn quiet_games(plies: usize, seed: u64) -> impl Iterator<Item = (Vec<Column>, Board)> {
    let mut dice = Pcg64Mcg::seed_from_u64(seed);
    let attempt = move || {
        let (mut moves, mut board) = (Vec::new(), Board::new());
        while moves.len() < plies {
            let quiet: Vec<_> = successors(&board)
                .filter(|(_, next)| next.winner().is_none() && next.winning_moves() == 0)
                .collect();
            let &(column, next) = quiet.get(dice.random_range(0..quiet.len().max(1)))?;
            moves.push(column);
            board = next;
        }
        Some((moves, board))
    };
    std::iter::repeat_with(attempt).flatten()
}

/// `each` quiet positions for every number of discs in `plies`.
pub fn quiet_boards(
    plies: impl Iterator<Item = usize>,
    each: usize,
) -> impl Iterator<Item = Board> {
    plies.flat_map(move |plies| quiet_games(plies, plies as u64).take(each)).map(|(_, board)| board)
}

/// Tries every move, and knows nothing but the rules and the boards it has seen.
#[derive(Default)]
pub struct Minimax(HashMap<Board, i32>);

impl Minimax {
    pub fn score(&mut self, board: &Board) -> i32 {
        if board.winner().is_some() {
            return board.plies().div_ceil(2) as i32 - 22;
        }
        if let Some(&score) = self.0.get(board) {
            return score;
        }
        let score = successors(board).map(|(_, next)| -self.score(&next)).max().unwrap_or(0);
        self.0.insert(*board, score);
        score
    }
}
