//! The keys of the transposition table. Two positions share one only if they have the same score.

use crate::games::connect4::key::exact;
use crate::games::connect4::{Bits, Geometry};

/// The key that a position shares with its mirror image, and with those that differ only in discs
/// that no longer count.
#[inline(always)]
pub(super) fn merged<G: Geometry>(geometry: G, mover: G::Bits, occupied: G::Bits) -> G::Bits {
    let [up, across, falling, rising] = geometry.directions();
    let counting = in_reach(geometry, mover, occupied, up)
        | in_reach(geometry, mover, occupied, across)
        | in_reach(geometry, mover, occupied, falling)
        | in_reach(geometry, mover, occupied, rising);
    exact(geometry, mover & counting, occupied)
}

/// The discs that may yet make or block a line in one direction: those that share one with a free
/// cell, and have only discs of one colour between.
#[inline(always)]
fn in_reach<G: Geometry>(geometry: G, mover: G::Bits, occupied: G::Bits, step: usize) -> G::Bits {
    let in_lines = geometry.line_cells(geometry.line_starts(geometry.all_cells(), step), step);
    let free = in_lines & !occupied;
    let pairs = occupied & occupied.down(step) & !(mover ^ mover.down(step));
    // The ends of the runs of one colour that grow from a free cell, either way.
    let (mut before, mut after) = (free.down(step) & occupied, free.up(step) & occupied);
    let mut reached = before | after;
    for _ in 2..geometry.inarow() {
        reached |= before.down(step) | after.up(step);
        (before, after) = (before.down(step) & pairs, (after & pairs).up(step));
    }
    reached
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::games::connect4::shape::Shape;
    use crate::games::connect4::solver::query::successors;
    use crate::games::connect4::solver::testing::{
        Minimax, quiet_boards, quiet_endings, quiet_games, shapes,
    };
    use crate::games::connect4::{Board, Column, Variant};

    fn keys<G: Variant>(board: &Board<G>) -> (G::Bits, G::Bits) {
        let (geometry, mover, occupied) = (board.geometry(), board.mover(), board.occupied());
        (exact(geometry, mover, occupied), merged(geometry, mover, occupied))
    }

    /// The unfinished positions one ply after any of `boards`, one for each exact key.
    fn next_ply<G: Variant>(boards: &[Board<G>]) -> Vec<Board<G>> {
        let mut next: Vec<_> = boards.iter().flat_map(successors).map(|(_, next)| next).collect();
        next.retain(|board| !board.is_over());
        next.sort_by_cached_key(keys);
        next.dedup_by_key(|board| keys(board));
        next
    }

    #[test]
    fn mirror_images_share_their_keys() {
        for columns in 1..=16 {
            let shape = Shape::new(columns, 128 / columns - 1, 4).unwrap();
            for (moves, board) in (0..30).flat_map(|plies| quiet_games(shape, plies, 1).take(4)) {
                let mut mirrored = Board::empty(shape);
                for column in moves {
                    mirrored.play(Column::from_index(columns - column.number())).unwrap();
                }
                assert_eq!(keys(&board), keys(&mirrored));
                assert_eq!(keys(&board).0.down(shape.bits()), 0);
            }
        }
    }

    #[test]
    fn exact_keys_tell_all_other_positions_apart() {
        let mut boards = vec![Board::new()];
        for positions_up_to_mirroring in [4, 25, 121, 568, 2144, 8231] {
            boards = next_ply(&boards);
            assert_eq!(boards.len(), positions_up_to_mirroring);
        }
    }

    #[test]
    fn positions_that_share_a_merged_key_share_a_score() {
        check_merges(quiet_boards(27..30, 15));
        check_merges(shapes().flat_map(|shape| quiet_endings(shape, 10, 1)));
    }

    fn check_merges(roots: impl Iterator<Item = Board<impl Variant>>) {
        let mut merges = 0;
        for root in roots {
            let (mut minimax, mut scores) = (Minimax::default(), HashMap::new());
            let mut boards = vec![root];
            while !boards.is_empty() {
                for board in &boards {
                    let score = minimax.score(board);
                    if let Some(other) = scores.insert(keys(board).1, score) {
                        assert_eq!(score, other, "{board:?}");
                        merges += 1;
                    }
                }
                boards = next_ply(&boards);
            }
        }
        assert!(merges > 1000, "only {merges} positions shared a key");
    }
}
