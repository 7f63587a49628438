//! Connect X: its rules against a plain grid, its published results, and each command on it.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};
use parlour::connectx::{Board, Shape, Solver};
use parlour::{Dice, Seat};
use serde_json::json;

use crate::sandbox::Sandbox;

const SMALL: &str = "connectx:columns=5,rows=5";
const WIDE: &str = "connectx:columns=12,rows=2,inarow=3";

#[test]
fn the_warning_of_repeats_suggests_an_opening_only_where_one_fits() {
    let told =
        |game| Sandbox::new().ok(&format!("simulate {game} perfect perfect --games 400")).out;
    assert!(
        told("connectx:columns=3,rows=3,inarow=2").contains("give the players some randomness")
    );
    assert!(told("connectx:columns=4,rows=4,inarow=3").contains("inarow=3,opening=4"));
}

/// Whether `seat` has a line, by looking at every cell in every direction.
fn has_line(stacks: &[Vec<Seat>], inarow: usize, seat: Seat) -> bool {
    let at = |column: usize, row: isize| stacks.get(column)?.get(usize::try_from(row).ok()?);
    let cells =
        stacks.iter().enumerate().flat_map(|(x, it)| (0..it.len() as isize).map(move |y| (x, y)));
    iproduct!(cells, [(0, 1), (1, 0), (1, 1), (1, -1)]).any(|((x, y), (right, up))| {
        (0..inarow).all(|step| at(x + right * step, y + up * step as isize) == Some(&seat))
    })
}

#[test]
fn the_rules_agree_with_a_plain_grid_on_every_size() {
    let mut dice = Dice::new(1);
    for (columns, rows) in (1..=16).flat_map(|it| (1..128 / it).map(move |rows| (it, rows))) {
        for inarow in [2, 3, 4, 4, 5, 6, 7 + dice.below(10), 127] {
            let shape = Shape::new(columns, rows, inarow).unwrap();
            let (mut board, mut stacks) = (Board::empty(shape), vec![Vec::new(); columns]);
            while !board.is_over() {
                let open = (1..=columns).filter(|number| stacks[number - 1].len() < rows);
                assert!(board.legal_moves().iter().map(|it| it.number()).eq(open), "{board:?}");
                let (column, seat) = (dice.pick(board.legal_moves()), board.to_move());
                board.play(column).unwrap();
                stacks[column.number() - 1].push(seat);
                assert_eq!(
                    board.winner(),
                    has_line(&stacks, inarow, seat).then_some(seat),
                    "{board:?}"
                );
            }
            assert!(board.winner().is_some() || board.plies() == columns * rows);
        }
    }
}

/// John Tromp's counts.
#[test]
fn small_boards_have_the_published_numbers_of_positions() {
    for (columns, rows, published) in [(4, 4, 161_029), (5, 4, 3_945_711)] {
        let mut ply = HashSet::from([Board::empty(Shape::new(columns, rows, 4).unwrap())]);
        let mut count = 0;
        while !ply.is_empty() {
            count += ply.len();
            let moves =
                ply.iter().flat_map(|board| board.legal_moves().iter().map(|&it| (*board, it)));
            ply = moves
                .map(|(mut board, column)| board.play(column).map(|()| board).unwrap())
                .collect();
        }
        assert_eq!(count, published);
    }
}

/// John Tromp's results: these are drawn, or won by the second seat with the last disc.
#[test]
fn small_empty_boards_have_their_published_scores() {
    for (columns, rows, score) in
        [(4, 4, 0), (6, 4, -1), (7, 4, 0), (8, 4, -1), (5, 5, 0), (6, 5, 0), (4, 7, 0), (6, 6, -1)]
    {
        let shape = Shape::new(columns, rows, 4).unwrap();
        assert_eq!(
            Solver::for_shape(shape, 32).unwrap().solve(&Board::empty(shape)).value(),
            score,
            "{shape:?}"
        );
    }
}

#[test]
fn at_seven_by_six_it_plays_the_very_games_of_connect4() {
    let sandbox = Sandbox::new();
    let players = "random tactical heuristic alphabeta:depth=4 mcts:iterations=30 \
                   mcts:iterations=30,rollouts=1 perfect:mistakes=0.3";
    for game in ["connect4", "connectx"] {
        sandbox.ok(&format!(
            "tournament {game} {players} --games 6 --seed 1 --record moves --out {game}"
        ));
    }
    assert_eq!(sandbox.read("connectx/games.csv"), sandbox.read("connect4/games.csv"));
}

#[test]
fn each_player_beats_the_one_below_on_other_boards() {
    for game in ["columns=8,rows=7", "columns=13,rows=7,inarow=5", "columns=7,rows=5"] {
        for pair in
            ["easy random", "medium easy", "alphabeta:depth=3 easy", "mcts:iterations=200 random"]
        {
            let run = Sandbox::new()
                .json(&format!("simulate connectx:{game} {pair} --games 30 --seed 1"));
            assert!(run["players"][0]["score_rate"].as_f64().unwrap() > 0.7, "{game}: {pair}");
        }
    }
    let run = Sandbox::new()
        .json("simulate connectx:columns=6,rows=4 hard perfect --seats fixed --games 4");
    assert_eq!(run["players"][1]["wins"], 4);
}

#[test]
fn a_board_past_the_limits_is_refused_and_connect4_points_to_connectx() {
    for (spec, message) in [
        ("connectx:columns=17,rows=2", "1 to 16"),
        ("connectx:columns=16,rows=8", "with columns=16, rows must be 1 to 7, not 8"),
        ("connectx:inarow=1", "2 to 127"),
        ("connectx:columns=9,opening=4,balanced=true", "too long"),
        ("connectx:columns=5,from=6", "1 to 5, or a to e"),
        ("connect4:rows=5", "other boards are connectx"),
    ] {
        Sandbox::new().refuses(&format!("simulate {spec} random random"), 2, message);
    }
}

#[test]
fn a_board_with_no_room_for_an_opening_is_played_from_the_start() {
    let run = Sandbox::new().json("tournament connectx:inarow=2 easy random --games 10 --seed 1");
    assert_eq!(run["game_spec"], "connectx:inarow=2");
}

#[test]
fn a_wide_board_s_run_is_stored_replayed_graded_and_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.txt", "l\n10 11 1\n");
    sandbox.ok(&format!("tournament {WIDE} easy random --games 8 --seed 1 --record moves --openings openings.txt --out run"));
    let moves = sandbox.rows("run/games.csv").iter().map(|row| row["moves"].clone()).collect_vec();
    assert!(moves[0].starts_with('l') && moves[2].starts_with("jka"), "{moves:?}");
    sandbox.ok("resume run --games 12");
    assert!(sandbox.ok("replay run --verify").out.starts_with("12 games verified"));
    assert!(sandbox.ok("replay run --game 0 --analyse").out.contains("  9 10 11 12\n"));
    sandbox.ok("report run --pages");
    assert!(sandbox.read("run/players/random.html").contains("Worst mistakes"));

    sandbox.ok("grade --run run random --out grades");
    sandbox.ok("report grades");
    assert!(sandbox.read("grades/report.html").contains(&format!("parlour analyse {WIDE}")));
    let checked = sandbox.ok(&format!("solve --game {WIDE} --file grades/positions.csv"));
    assert!(checked.err.contains("expected scores"), "{}", checked.err);
}

#[test]
fn solve_and_analyse_give_scores_by_the_cells_of_the_board() {
    let sandbox = Sandbox::new();
    // With three in a line, the fifth move of 24 wins.
    let solved = sandbox.ok(&format!("solve --game {WIDE} kk --all-moves --format csv")).out;
    assert!(
        solved.starts_with("moves,score,column_1,") && solved.contains(",column_12\nkk,"),
        "{solved}"
    );
    assert_eq!(sandbox.ok(&format!("solve --game {WIDE} jj jjk")).out, "jj 10\njjk -10\n");
    let analysis = sandbox.json(&format!("analyse {WIDE} 10 10 11"));
    assert_eq!([&analysis["position"], &analysis["value"]], [&json!("jjk"), &json!(-10)]);
    sandbox.refuses(&format!("solve --game {SMALL},opening=2 -"), 2, "from the empty board");
    sandbox.refuses(&format!("analyse {WIDE} 4 13"), 2, "'13' is not one move");
    sandbox.refuses(&format!("analyse {WIDE} 10 12 --from-zero"), 2, "'12' is not one move");
    sandbox.refuses("solve --game racko -", 2, "needs perfect play");
}

#[test]
fn grade_and_exploit_find_nothing_against_perfect_and_much_against_random() {
    let sandbox = Sandbox::new();
    let blunders = |player| {
        sandbox.json(&format!("grade {player} --game {SMALL} --positions 60 --seed 1"))["blunders"]
            .clone()
    };
    assert!(blunders("perfect") == 0 && blunders("random").as_u64() > Some(5));
    for (player, found) in [("perfect", false), ("easy", true)] {
        let exploits = sandbox.json(&format!("exploit {SMALL} {player} --positions 300 --seed 1"));
        assert_eq!(
            [0, 1].map(|seat| exploits["seats"][seat]["found"] == found),
            [true; 2],
            "{player}"
        );
    }
    sandbox.refuses(
        "grade easy --game connectx:inarow=2 --phase end",
        2,
        "hardly reach the end phase",
    );
}

#[test]
fn what_is_out_of_reach_stops_at_a_time_limit() {
    const LARGE: &str = "connectx:columns=12,rows=9";
    for words in ["solve - --game", "analyse", "grade easy --phase opening --game"] {
        Sandbox::new().refuses(
            &format!("{words} {LARGE} --time-limit 50ms"),
            124,
            "the time limit has passed",
        );
    }
    for words in [format!("exploit {LARGE} easy"), format!("simulate {LARGE} perfect easy")] {
        assert_eq!(Sandbox::new().run(&format!("{words} --time-limit 50ms")).status, Some(124));
    }
    assert_eq!(Sandbox::new().ok("solve 4453 --time-limit 60s").out, "4453 -2\n");
}
