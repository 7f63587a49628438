//! The solver through its public interface, against a plain minimax and against BitBully.

use parlour::connect4::{Board, Column, Solver};

const FULL_BOARD: &str = "121212212121343434434343565656656565777777";

/// The `moves score` lines that `scripts/bitbully/make_cases.py` wrote.
fn scored_by_bitbully() -> impl Iterator<Item = (&'static str, Board, i32)> {
    let lines = include_str!("data/solver/bitbully.txt").lines();
    lines.filter(|line| !line.starts_with('#')).map(|line| {
        let (moves, score) = line.split_once(' ').unwrap();
        (moves, board(moves), score.parse().unwrap())
    })
}

fn board(moves: &str) -> Board {
    moves.parse().unwrap()
}

fn after(mut board: Board, column: Column) -> Board {
    board.play(column).unwrap();
    board
}

fn minimax(board: Board) -> i32 {
    if board.winner().is_some() {
        return board.plies().div_ceil(2) as i32 - 22;
    }
    board.legal_moves().iter().map(|&column| -minimax(after(board, column))).max().unwrap_or(0)
}

#[test]
fn searched_scores_agree_with_bitbully() {
    let mut solver = Solver::new().without_book();
    for (moves, board, score) in scored_by_bitbully().filter(|case| case.1.plies() > 8) {
        assert_eq!(solver.solve(&board).value(), score, "{moves}");
    }
}

#[test]
fn book_scores_agree_with_bitbully() {
    let mut solver = Solver::new();
    for (moves, board, score) in scored_by_bitbully().filter(|case| case.1.plies() <= 12) {
        assert_eq!(solver.solve(&board).value(), score, "{moves}");
    }
}

#[test]
fn the_first_seat_wins_only_in_the_centre() {
    let moves = Solver::new().solve_moves(&Board::new());
    let scores: Vec<_> = moves.iter().map(|(_, score)| score.value()).collect();
    assert_eq!(scores, [-2, -1, 0, 1, 0, -1, -2]);
}

#[test]
fn each_move_scores_as_minimax_says() {
    let mut solver = Solver::with_megabytes(1).unwrap();
    for (moves, board, _) in scored_by_bitbully().filter(|case| case.1.plies() >= 32) {
        let expected: Vec<_> = board
            .legal_moves()
            .iter()
            .map(|&column| (column, -minimax(after(board, column))))
            .collect();
        let found: Vec<_> = solver
            .solve_moves(&board)
            .iter()
            .map(|&(column, score)| (column, score.value()))
            .collect();
        assert_eq!(found, expected, "{moves}");
    }
}

#[test]
fn perfect_play_lasts_as_long_as_the_score_says() {
    let mut solver = Solver::new();
    for (moves, mut board, _) in scored_by_bitbully().filter(|case| case.1.plies() >= 24) {
        let end = board.plies() + solver.solve(&board).plies_left(&board);
        while let Some(&(best, _)) = solver.solve_moves(&board).iter().max_by_key(|pair| pair.1) {
            board = after(board, best);
        }
        assert_eq!(board.plies(), end, "{moves}");
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_moves() {
    let mut solver = Solver::new();
    for (moves, expected) in [("1212121", -18), ("12121232", -18), (FULL_BOARD, 0)] {
        let board = board(moves);
        let score = solver.solve(&board);
        assert_eq!((score.value(), score.plies_left(&board)), (expected, 0), "{moves}");
        assert_eq!(solver.solve_moves(&board), []);
    }
}

#[test]
fn a_table_of_an_impossible_size_is_an_error() {
    let error = Solver::with_megabytes(0).unwrap_err();
    assert_eq!(error.to_string(), "cannot make a table of 0 MB: the least is 1 MB");
    assert!(Solver::with_megabytes(usize::MAX).is_err());
    assert!(Solver::with_megabytes(usize::MAX >> 20).is_err());
}
