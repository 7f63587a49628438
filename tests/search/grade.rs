use itertools::Itertools;
use parlour::connect4::Board;

use crate::cases::{self, after, minimax};
use crate::sandbox::{Sandbox, number};

#[test]
fn every_row_and_rate_agrees_with_minimax() {
    let sandbox = Sandbox::new();
    sandbox.write("late.txt", cases::file(33..=39));
    let report = sandbox.json("grade random --file late.txt --seed 1 --out graded");
    let (mut optimal, mut blunders) = (0, 0);
    for row in sandbox.rows("graded/positions.csv") {
        let board: Board = row["moves"].parse().unwrap();
        let score_of = |column| -minimax(&after(&board, column));
        let (score, achieved) = (minimax(&board), score_of(row["move"].parse().unwrap()));
        let is_blunder = achieved.signum() < score.signum();
        let expected = [score, achieved, (achieved == score).into(), is_blunder.into()];
        let found = ["score", "move_score", "optimal", "blunder"].map(|it| number(&row, it) as i32);
        assert_eq!(found, expected, "{row:?}");
        let mut best = board.legal_moves().iter().filter(|&&column| score_of(column) == score);
        assert_eq!(row["best_moves"], best.join(""));
        (optimal, blunders) = (optimal + expected[2], blunders + expected[3]);
    }
    assert!(blunders > 5 && optimal + blunders < 140, "the sample has every kind of move");
    assert_eq!(report["positions"], 140);
    for (name, count) in [("optimal_rate", optimal), ("blunder_rate", blunders)] {
        let [low, rate, high] =
            ["_low", "", "_high"].map(|end| report[format!("{name}{end}")].as_f64().unwrap());
        assert!((rate - f64::from(count) / 140.0).abs() < 1e-6 && low < rate && rate < high);
    }
    assert!(report["worst"].as_array().unwrap().iter().all(|row| row["blunder"] == 1));
}

#[test]
fn one_seed_gives_one_report_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let grade = |seed, threads| {
        let flags = format!("--seed {seed} --threads {threads} --out graded --force");
        let ran =
            sandbox.ok(&format!("grade mcts:iterations=20 --positions 90 --phase end {flags}"));
        (ran.out, sandbox.read("graded/positions.csv"))
    };
    assert_eq!(grade(1, 1), grade(1, 4));
    assert_ne!(grade(1, 1).1, grade(2, 1).1);
}

#[test]
fn generated_positions_take_turns_among_the_phases() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("grade perfect --positions 21 --phase end,middle --seed 1 --out a");
    let phases = report["phases"].as_array().unwrap().iter();
    let phases = phases.map(|row| format!("{} {}", row["phase"], row["optimal"])).join(", ");
    assert_eq!(phases, r#""middle" 11, "end" 10"#);
    for row in sandbox.rows("a/positions.csv") {
        let plies = if row["phase"] == "middle" { 14..28 } else { 28..42 };
        assert!(plies.contains(&row["moves"].len()), "{row:?}");
    }
}

#[test]
fn bad_and_finished_positions_are_refused_and_the_rest_are_graded() {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "334455\n1212121\n48\n");
    let ran = sandbox.run("grade tactical --file list.txt --format csv --no-header --seed 1");
    assert!(ran.status == Some(1) && ran.out.starts_with("tactical,all,1,1,0,"), "{}", ran.out);
    for cause in ["line 2: '1212121': the game is over", "line 3: '48': move 2", "2 of 3"] {
        assert!(ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn a_folder_that_holds_something_is_used_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("kept/positions.csv", "precious");
    sandbox.write("kept/games.csv", "another run's");
    let grade = "grade random --positions 3 --phase end --out kept";
    sandbox.refuses(grade, 1, "--force");
    assert_eq!(sandbox.read("kept/positions.csv"), "precious");
    sandbox.ok(&format!("{grade} --force"));
    assert_eq!(sandbox.rows("kept/positions.csv").len(), 3);
    assert_eq!(sandbox.read("kept/games.csv"), "another run's");
}

#[test]
fn wrong_usage_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.refuses("grade perfekt", 2, "perfect");
    sandbox.refuses("grade random --positions 2M", 2, "from 1 to 1,000,000,");
}
