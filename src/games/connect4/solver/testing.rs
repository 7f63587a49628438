//! Seeded positions, and the plain minimax that every shortcut is checked against.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::query::successors;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Bits, Board, Classic, Column, Geometry, Variant};

/// Odd and even widths and heights, with each length of line, and some that are at a limit.
pub fn shapes() -> impl Iterator<Item = Shape> {
    let limits = [
        (1, 127, 2),
        (2, 63, 4),
        (16, 1, 3),
        (16, 3, 4),
        (16, 7, 6),
        (9, 5, 4),
        (8, 7, 4),
        (8, 8, 5),
        (5, 5, 9),
    ];
    let sizes = iproduct!(3..=6, 3..=6, 3..=5).chain(limits);
    sizes.map(|(columns, rows, inarow)| Shape::new(columns, rows, inarow).unwrap())
}

/// Games of `plies` random moves, none of which makes a line or lets one be made next. They end once
/// they prove too rare.
pub fn quiet_games<G: Variant>(
    geometry: G,
    plies: usize,
    seed: u64,
) -> impl Iterator<Item = (Vec<Column>, Board<G>)> {
    let attempts = if G::IS_CHOSEN { 50 } else { usize::MAX };
    let mut dice = Pcg64Mcg::seed_from_u64(seed);
    let mut attempt = move || {
        let (mut moves, mut board) = (Vec::new(), Board::empty(geometry));
        while moves.len() < plies {
            let quiet = successors(&board)
                .filter(|(_, next)| next.winner().is_none() && !next.winning_moves().any())
                .collect_vec();
            let &(column, next) = quiet.get(dice.random_range(0..quiet.len().max(1)))?;
            moves.push(column);
            board = next;
        }
        Some((moves, board))
    };
    std::iter::from_fn(move || (0..attempts).find_map(|_| attempt()))
}

/// `each` quiet positions of Connect 4 for every number of discs in `plies`.
pub fn quiet_boards(
    plies: impl Iterator<Item = usize>,
    each: usize,
) -> impl Iterator<Item = Board> {
    let games = plies.flat_map(move |plies| quiet_games(Classic, plies, plies as u64).take(each));
    games.map(|(_, board)| board)
}

/// Up to `each` quiet positions for every number of cells that are free, from 1 to `most_free`.
pub fn quiet_endings(
    shape: Shape,
    most_free: usize,
    each: usize,
) -> impl Iterator<Item = Board<Shape>> {
    let plies = shape.cells().saturating_sub(most_free)..shape.cells();
    let games = plies.flat_map(move |plies| quiet_games(shape, plies, plies as u64).take(each));
    games.map(|(_, board)| board)
}

/// Tries every move, and knows nothing but the rules and the boards it has seen.
pub struct Minimax<G: Variant = Classic>(HashMap<Board<G>, i32>);

impl<G: Variant> Default for Minimax<G> {
    fn default() -> Minimax<G> {
        Minimax(HashMap::new())
    }
}

impl<G: Variant> Minimax<G> {
    pub fn score(&mut self, board: &Board<G>) -> i32 {
        if board.winner().is_some() {
            return -1 - (board.geometry().cells() - board.plies()) as i32 / 2;
        }
        if let Some(&score) = self.0.get(board) {
            return score;
        }
        let score = successors(board).map(|(_, next)| -self.score(&next)).max().unwrap_or(0);
        self.0.insert(*board, score);
        score
    }

    /// Every position that it has met and that nobody has won, the fullest first.
    pub fn into_scores(self) -> impl Iterator<Item = (Board<G>, i32)> {
        self.0.into_iter().sorted_by_key(|(it, _)| (!it.occupied(), it.mover()))
    }
}
