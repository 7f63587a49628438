use itertools::Itertools;
use parlour::connect4::Board;
use parlour::{Registry, Simulation};

use crate::cases::{self, minimax, scored};
use crate::sandbox::Sandbox;

#[test]
fn two_perfect_players_end_each_game_when_and_as_its_score_says() {
    let registry = Registry::builtin();
    for (moves, score) in scored(22..=41).into_iter().step_by(5) {
        let game = Simulation::new(format!("connect4:from={moves}"), ["perfect", "perfect"]);
        let summary = game.games(2).seed(1).threads(1).run(&registry).unwrap();
        let winner = (moves.len() + usize::from(score < 0)) % 2;
        let (wins, turns) = match score {
            0 => (0, 42),
            _ => (2, 2 * (22 - score.abs()) - 1 + winner as i32),
        };
        assert_eq!((summary.seats()[winner].wins, summary.mean_turns()), (wins, turns.into()));
    }
}

#[test]
fn it_breaks_ties_by_its_dice() {
    let sandbox = Sandbox::new();
    sandbox.write("twice.txt", "334455\n".repeat(40));
    sandbox.ok("grade perfect --file twice.txt --seed 1 --out graded");
    let played = sandbox.rows("graded/positions.csv").into_iter().map(|row| row["move"].clone());
    assert_eq!(played.sorted().dedup().collect_vec(), ["b", "f"]);
}

#[test]
fn it_errs_as_often_as_asked_where_there_is_a_worse_move() {
    let sandbox = Sandbox::new();
    let has_a_worse_move = |moves: &&str| {
        let board: Board = moves.parse().unwrap();
        !board.legal_moves().iter().map(|&it| minimax(&cases::after(&board, it))).all_equal()
    };
    let positions = scored(35..=39).into_iter().map(|case| case.0).filter(has_a_worse_move);
    sandbox.write("choices.txt", positions.collect_vec().iter().cycle().take(2000).join("\n"));
    for (mistakes, tolerance) in [(0.0, 0.0), (0.25, 0.04), (1.0, 0.0)] {
        let report =
            sandbox.json(&format!("grade perfect:mistakes={mistakes} --file choices.txt --seed 1"));
        let erred = 1.0 - report["optimal_rate"].as_f64().unwrap();
        assert!((erred - mistakes).abs() <= tolerance, "{erred} for {mistakes}");
    }
}

#[test]
fn with_the_book_it_wins_every_game_in_which_it_moves_first() {
    for opponent in ["random", "heuristic", "alphabeta:depth=4"] {
        let games = Simulation::new("connect4", ["perfect", opponent]).games(3).seed(1);
        let summary = games.fixed_seats().run(&Registry::builtin()).unwrap();
        assert_eq!(summary.players()[0].wins, 3, "against {opponent}");
    }
}

/// The scores of the openings that `game` deals, which hold `plies` discs.
fn dealt_scores(game: &str, plies: usize) -> Vec<i32> {
    let sandbox = Sandbox::new();
    sandbox
        .ok(&format!("simulate {game} random random --games 200 --seed 1 --record moves --out a"));
    let games = sandbox.rows("a/games.csv");
    sandbox.write("dealt.txt", games.iter().map(|row| &row["moves"][..plies]).unique().join("\n"));
    let solved = sandbox.ok("solve --file dealt.txt").out;
    solved.lines().map(|line| line[plies + 1..].parse().unwrap()).collect()
}

#[test]
fn with_the_book_balanced_openings_are_drawn_or_nearly_so() {
    let scores = dealt_scores("connect4:opening=4,balanced=true", 4);
    assert_eq!(scores.into_iter().sorted().dedup().collect_vec(), [-2, -1, 0, 1, 2]);
    assert!(dealt_scores("connect4:opening=4", 4).iter().any(|score| score.abs() > 2));
}

#[test]
fn balanced_openings_follow_from_a_given_position() {
    let (from, _) = scored(20..=20).into_iter().find(|case| case.1 == 0).unwrap();
    let scores = dealt_scores(&format!("connect4:from={from},opening=3,balanced=true"), 23);
    assert!(scores.len() > 3 && scores.iter().all(|score| score.abs() <= 2), "{scores:?}");
    let scores = dealt_scores(&format!("connect4:from={from},opening=3"), 23);
    assert!(scores.iter().any(|score| score.abs() > 2));
}

#[test]
fn balance_that_cannot_be_had_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("simulate connect4:balanced=true random random", 2, "add opening=4");
    let lost = "simulate connect4:from=44553,opening=1,balanced=true random random";
    sandbox.refuses(lost, 2, "no balanced game");
}
