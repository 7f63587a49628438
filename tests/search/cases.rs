//! What is known without the solver: BitBully's scores, and a plain minimax.

use std::ops::RangeInclusive;

use itertools::Itertools;
use parlour::connect4::{Board, Column};

/// BitBully's positions with this many discs, and their scores.
pub fn scored(plies: RangeInclusive<usize>) -> Vec<(&'static str, i32)> {
    let lines = include_str!("../data/solver/bitbully.txt").lines().skip(1);
    let cases = lines.map(|line| line.split_once(' ').unwrap());
    let cases = cases.filter(|(moves, _)| plies.contains(&moves.len()));
    cases.map(|(moves, score)| (moves, score.parse().unwrap())).collect()
}

/// The same, as lines of `moves score`.
pub fn file(plies: RangeInclusive<usize>) -> String {
    scored(plies).iter().map(|(moves, score)| format!("{moves} {score}\n")).join("")
}

pub fn after(board: &Board, column: Column) -> Board {
    let mut next = *board;
    next.play(column).unwrap();
    next
}

/// Tries every line, so it suits only boards that are nearly full.
pub fn minimax(board: &Board) -> i32 {
    if board.winner().is_some() {
        return board.plies().div_ceil(2) as i32 - 22;
    }
    board.legal_moves().iter().map(|&column| -minimax(&after(board, column))).max().unwrap_or(0)
}
