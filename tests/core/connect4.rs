use std::collections::HashSet;

use parlour::connect4::{Board, Connect4};
use parlour::{Dealer, Dice, Game, Registry};

use crate::grid::Grid;

#[test]
fn positions_and_wins_per_ply_match_the_published_counts() {
    // From markus7800/Connect4-Strong-Solver; the totals are OEIS A212693.
    let positions = [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275, 558_186, 1_662_623];
    let wins = [0, 0, 0, 0, 0, 0, 728, 1892, 19_412, 44_225];
    let mut boards = HashSet::from([Board::new()]);
    for expected in positions.into_iter().zip(wins) {
        let children = |parent: Board| {
            parent.legal_moves().iter().map(move |&column| {
                let mut child = parent;
                child.play(column).unwrap();
                child
            })
        };
        boards = boards.into_iter().flat_map(children).collect();
        let won = boards.iter().filter(|board| board.winner().is_some());
        assert_eq!((boards.len(), won.count()), expected);
    }
}

#[test]
fn win_detection_agrees_with_a_scan_of_an_array() {
    let (mut dice, mut last_disc_wins) = (Dice::new(1), 0);
    for _ in 0..8000 {
        let (mut board, mut grid) = (Board::new(), Grid::default());
        while !board.is_over() {
            let (column, seat) = (dice.pick(board.legal_moves()), board.to_move());
            let foreseen = board.wins_with(column);
            board.play(column).unwrap();
            grid.drop_disc(column.number(), seat.number() as u8);
            let won = grid.has_four(seat.number() as u8);
            assert_eq!((board.winner(), foreseen), (won.then_some(seat), won));
        }
        assert!(board.winner().is_some() || board.plies() == 42);
        last_disc_wins += u32::from(board.plies() == 42 && board.winner().is_some());
    }
    assert!(last_disc_wins > 0);
}

#[test]
fn an_opening_is_never_won_or_winnable_in_one_move() {
    let game: Connect4 = Registry::builtin().game("connect4:opening=12", 2).unwrap();
    for deal in 0..5000 {
        let board = *game.deal(Dealer::new(1, deal)).board();
        assert_eq!((board.plies(), board.is_over()), (12, false));
        assert!(!board.legal_moves().iter().any(|&column| board.wins_with(column)));
    }
}

#[test]
fn digits_and_letters_name_the_same_position() {
    assert_eq!("4453".parse::<Board>().unwrap(), "ddEC".parse().unwrap());
    assert_ne!("4453".parse::<Board>().unwrap(), "4435".parse().unwrap());
}
