//! The keys of the transposition table. Two positions share one only if they have the same score.

use super::lines;
use crate::games::connect4::bits::{self, ALL_CELLS, DIRECTIONS};
use crate::games::connect4::key::exact;

/// The key that a position shares with its mirror image, and with those that differ only in discs
/// that no longer count.
#[inline(always)]
pub(super) fn merged(mover: u64, occupied: u64) -> u64 {
    let [up, across, falling, rising] = DIRECTIONS;
    let counting = in_reach(mover, occupied, up)
        | in_reach(mover, occupied, across)
        | in_reach(mover, occupied, falling)
        | in_reach(mover, occupied, rising);
    exact(mover & counting, occupied)
}

/// The discs that may yet make or block a four in one direction: the first two from a free cell,
/// and the third if those two are alike.
#[inline(always)]
fn in_reach(mover: u64, occupied: u64, step: usize) -> u64 {
    let free = lines::cells(bits::four_starts(ALL_CELLS, step), step) & !occupied;
    let pairs = occupied & occupied >> step & !(mover ^ mover >> step);
    let (before, after) = (free >> step & occupied, free << step & occupied);
    let leftwards = before | before >> step | (before >> step & pairs) >> step;
    let rightwards = after | after << step | (after & pairs) << (2 * step);
    leftwards | rightwards
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::games::connect4::bits::WIDTH;
    use crate::games::connect4::key::KEY_BITS;
    use crate::games::connect4::solver::query::successors;
    use crate::games::connect4::solver::testing::{Minimax, quiet_boards, quiet_games};
    use crate::games::connect4::{Board, Column};

    fn keys(board: &Board) -> (u64, u64) {
        (exact(board.mover(), board.occupied()), merged(board.mover(), board.occupied()))
    }

    /// The unfinished positions one ply after any of `boards`, one for each exact key.
    fn next_ply(boards: &[Board]) -> Vec<Board> {
        let mut next: Vec<_> = boards.iter().flat_map(successors).map(|(_, next)| next).collect();
        next.retain(|board| !board.is_over());
        next.sort_by_cached_key(keys);
        next.dedup_by_key(|board| keys(board));
        next
    }

    #[test]
    fn mirror_images_share_their_keys() {
        for (moves, board) in (0..40).flat_map(|plies| quiet_games(plies, 1).take(20)) {
            let mut mirrored = Board::new();
            for column in moves {
                mirrored.play(Column::new(WIDTH + 1 - column.number()).unwrap()).unwrap();
            }
            assert_eq!(keys(&board), keys(&mirrored));
            assert_eq!(keys(&board).0 >> KEY_BITS, 0);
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
        let mut merges = 0;
        for root in quiet_boards(27..30, 15) {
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
