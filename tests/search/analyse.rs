use itertools::Itertools;
use parlour::connect4::{Board, Column};
use serde_json::{Value, json};

use crate::cases::{after, minimax, scored};
use crate::sandbox::Sandbox;

fn column(number: &Value) -> Column {
    Column::new(number.as_u64().unwrap() as usize).unwrap()
}

#[test]
fn late_marks_actions_and_the_best_line_agree_with_minimax() {
    let sandbox = Sandbox::new();
    for (moves, score) in scored(36..=36).into_iter().take(2) {
        let analysis = sandbox.json(&format!("analyse connect4 {moves}"));
        let played = analysis["moves"].as_array().unwrap();
        assert_eq!(played.iter().map(|it| &it["action"]).join(""), moves);
        for (before, mark) in played.iter().enumerate().skip(33) {
            let board: Board = moves[..before].parse().unwrap();
            let value_of = |column| -minimax(&after(&board, column));
            let (best, value) = (minimax(&board), value_of(column(&mark["action"])));
            let name = match () {
                () if value == best => "optimal",
                () if value.signum() == best.signum() => "inaccuracy",
                () => "blunder",
            };
            assert_eq!(
                json!([mark["value"], mark["best_value"], mark["mark"]]),
                json!([value, best, name])
            );
            let better = board.legal_moves().iter().copied().filter(|&it| value_of(it) > value);
            assert!(mark["better"].as_array().unwrap().iter().map(column).sorted().eq(better));
        }

        let board: Board = moves.parse().unwrap();
        let actions = analysis["actions"].as_array().unwrap();
        let values = actions.iter().map(|it| it["value"].as_i64().unwrap() as i32).collect_vec();
        assert!(values.is_sorted_by(|a, b| a >= b) && values[0] == score);
        assert!(
            actions.iter().map(|it| -minimax(&after(&board, column(&it["action"])))).eq(values)
        );
        let line = analysis["best_line"].as_str().unwrap();
        let end: Board = format!("{moves}{line}").parse().unwrap();
        assert!(end.is_over());
        assert_eq!(minimax(&end) * if line.len().is_multiple_of(2) { 1 } else { -1 }, score);
    }
}

#[test]
fn a_blunder_is_told_with_its_kind_and_the_best_moves() {
    let table = Sandbox::new().ok("analyse connect4 1212127").out;
    let last = table.lines().nth(7).unwrap().split_whitespace().join(" ");
    assert!(last.starts_with("7 1 7 loss -18 blunder, missed win 1 win 18"), "{table}");
}

#[test]
fn a_game_reads_alike_however_it_is_typed() {
    let sandbox = Sandbox::new();
    let plain = sandbox.ok("analyse connect4 4455667").out;
    assert!(plain.contains("Seat 1 has won."));
    for typed in ["ddeeffg", "4 4 5 5 6 6 7", "'[3, 3, 4, 4, 5, 5, 6]' --from-zero"] {
        assert_eq!(sandbox.ok(&format!("analyse connect4 {typed}")).out, plain);
    }
}

#[test]
fn what_cannot_be_analysed_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("analyse connect4 3305", 2, "--from-zero");
    sandbox.refuses("analyse connect4 44556671", 2, "over");
    sandbox.refuses("analyse connect4:from=44 55", 2, "among the moves");
}

#[test]
fn the_habits_of_this_command_get_advice_in_solve_and_grade() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve connect4 4453", 2, "and the game with --game");
    sandbox.refuses("grade connect4 easy", 2, "and the game with --game");
    assert_eq!(
        sandbox.ok("solve 4 4 5 3").err,
        "warning: these are 4 positions; for one game, write 4453\n"
    );
    assert_eq!(sandbox.ok("solve 44 5").err, "");
}
