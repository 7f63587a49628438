use itertools::Itertools;
use parlour::connect4::{Board, Column};

use crate::cases::{after, minimax, scored};
use crate::sandbox::Sandbox;

/// Minimax that counts a game as drawn if it is not won within so many `plies`.
fn limited(board: &Board, plies: usize) -> i32 {
    match board.legal_moves() {
        [] => minimax(board),
        _ if plies == 0 => 0,
        legal => legal.iter().map(|&it| -limited(&after(board, it), plies - 1)).max().unwrap(),
    }
}

#[test]
fn it_picks_among_just_the_best_moves_of_a_minimax_to_its_depth() {
    let sandbox = Sandbox::new();
    let positions = scored(26..=40).into_iter().step_by(6).map(|case| case.0).collect_vec();
    sandbox.write("list.txt", positions.iter().flat_map(|it| [it; 60]).join("\n"));
    for plies in [1, 2, 3, 4, 7] {
        sandbox
            .ok(&format!("grade lookahead:plies={plies} --file list.txt --seed 1 --out a --force"));
        for rows in sandbox.rows("a/positions.csv").chunks(60) {
            let board: Board = rows[0]["moves"].parse().unwrap();
            let best = board
                .legal_moves()
                .iter()
                .copied()
                .max_set_by_key(|&it| -limited(&after(&board, it), plies - 1));
            let played = rows.iter().map(|row| row["move"].parse::<Column>().unwrap());
            assert_eq!(played.sorted().dedup().collect_vec(), best, "{plies} plies: {:?}", rows[0]);
        }
    }
}
