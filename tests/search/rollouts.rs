use parlour::connect4::{Board, Connect4, State};
use parlour::{Dealer, Dice, Game, PerfectInformation, Seat};

use crate::cases::{after, scored};

/// The first seat's exact share of the points in random play.
fn expectation(board: &Board) -> f64 {
    let moves = board.legal_moves();
    match board.winner() {
        Some(winner) => f64::from(winner == Seat::FIRST),
        None if moves.is_empty() => 0.5,
        None => {
            let sum: f64 = moves.iter().map(|&column| expectation(&after(board, column))).sum();
            sum / moves.len() as f64
        }
    }
}

fn state(moves: &str) -> State {
    let game = Connect4::default();
    let mut state = game.deal(Dealer::new(0, 0));
    for column in moves.chars() {
        game.apply(&mut state, column.to_string().parse().unwrap()).unwrap();
    }
    state
}

fn assert_share(from: &str, batch: u32, games: u32, expected: f64) {
    let (game, state, mut dice) = (Connect4::default(), state(from), Dice::new(batch.into()));
    let batches = (0..games / batch).map(|_| {
        let mut points = [0; 2];
        game.rollouts(&state, batch, &mut dice, &mut points);
        points
    });
    let points = batches.inspect(|it| assert_eq!(it[0] + it[1], 2 * batch)).map(|it| it[0]);
    let share = f64::from(points.sum::<u32>()) / f64::from(2 * games);
    let four_errors = 2.0 / f64::from(games).sqrt();
    assert!((share - expected).abs() < four_errors, "{from} in {batch}s: {share}, not {expected}");
}

#[test]
fn batches_of_any_size_score_as_random_play_does_in_endgames() {
    for (moves, _) in scored(32..=41).into_iter().step_by(9) {
        let expected = expectation(&moves.parse().unwrap());
        for batch in [1, 3, 7, 2100] {
            assert_share(moves, batch, 4200, expected);
        }
    }
}

#[test]
fn the_first_seat_has_its_known_edge_from_the_empty_board() {
    // It wins 55.58% of random games, and 0.26% are drawn.
    for batch in [1, 8, 10_000] {
        assert_share("", batch, 100_000, 0.5571);
    }
}

#[test]
fn a_finished_game_gives_every_rollout_its_result() {
    let mut points = [0; 2];
    Connect4::default().rollouts(&state("14152637"), 5, &mut Dice::new(1), &mut points);
    assert_eq!(points, [0, 10]);
}
