//! Grading the moves of a run, comparing two players, and drawing a grading's folder.

use std::fs;

use itertools::Itertools;
use parlour::connect4::{Board, Column};
use parlour::{Context, Grades, Registry};
use serde_json::json;

use crate::cases::{after, minimax, scored};
use crate::sandbox::{Sandbox, number};

/// A run whose games start late enough for minimax.
fn late_run(sandbox: &Sandbox, flags: &str) {
    sandbox.write("late.txt", scored(32..=33).iter().map(|case| case.0).join("\n"));
    sandbox.ok(&format!("simulate connect4 a=random b=tactical --openings late.txt --games 160 --seed 1 --out run {flags}"));
}

fn open(sandbox: &Sandbox, folder: &str) -> serde_json::Value {
    json!(Grades::open(sandbox.path(folder), &Context::new(&Registry::builtin())).unwrap())
}

#[test]
fn a_runs_own_moves_are_graded_as_minimax_would() {
    let sandbox = Sandbox::new();
    late_run(&sandbox, "--record moves");
    let grades = sandbox.json("grade --run run a --out graded");
    let starts = scored(32..=33);
    let (mut expected, mut losing) = (Vec::new(), Vec::new());
    for game in sandbox.rows("run/games.csv") {
        let (moves, start) =
            (&game["moves"], starts[number(&game, "deal") as usize % starts.len()].0.len());
        for ply in
            (start..moves.len()).filter(|ply| game[&format!("player_{}", ply % 2 + 1)] == "a")
        {
            let board: Board = moves[..ply].parse().unwrap();
            let column: Column = moves[ply..=ply].parse().unwrap();
            let result_of = |column| -minimax(&after(&board, column)).signum();
            let (best, next) = (minimax(&board).signum(), after(&board, column));
            let wins = |board: &Board| {
                board
                    .legal_moves()
                    .iter()
                    .copied()
                    .filter(|&it| after(board, it).winner().is_some())
                    .collect_vec()
            };
            let kind = match (&wins(&board)[..], &wins(&next)[..]) {
                _ if result_of(column) == best => "",
                ([_, ..], _) => "missed_win",
                (_, []) => "deeper",
                (_, &[only]) if only == column => "under_threat",
                _ => "missed_block",
            };
            let is_decisive = board.legal_moves().iter().any(|&it| result_of(it) < best);
            expected.push(format!(
                "{} {} {} {kind}",
                game["game"],
                &moves[..ply],
                u8::from(is_decisive)
            ));
            if best >= 0 && result_of(column) < 0 {
                losing.push((game["game"].clone(), moves[..ply].to_owned()));
            }
        }
    }
    let rows = sandbox.rows("graded/positions.csv");
    let found = rows
        .iter()
        .map(|row| ["game", "moves", "decisive", "kind"].map(|it| &row[it]).iter().join(" "));
    assert_eq!(found.collect_vec(), expected);
    let first_losing = sandbox
        .rows("graded/losing_moves.csv")
        .into_iter()
        .map(|row| (row["game"].clone(), row["moves"].clone()));
    assert_eq!(
        first_losing.collect_vec(),
        losing.into_iter().unique_by(|it| it.0.clone()).collect_vec()
    );

    let count = |column: &str, value: &str| rows.iter().filter(|row| row[column] == value).count();
    for kind in ["missed_win", "missed_block", "under_threat", "deeper"] {
        assert!(count("kind", kind) > 0 && grades[kind] == count("kind", kind), "{kind}");
    }
    assert_eq!(grades["decisive_positions"], count("decisive", "1"));
    let rate = count("blunder", "1") as f64 / count("decisive", "1") as f64;
    assert!((grades["decisive_blunder_rate"].as_f64().unwrap() - rate).abs() < 1e-6);
    for row in grades["plies"].as_array().unwrap() {
        assert_eq!(
            row["positions"],
            count("plies", &(row["ply"].as_u64().unwrap() - 1).to_string())
        );
    }
    assert_eq!(open(&sandbox, "graded"), grades);
}

#[test]
fn games_without_recorded_moves_are_played_again_and_a_limit_is_warned_of() {
    let sandbox = Sandbox::new();
    late_run(&sandbox, "--record moves");
    let recorded = sandbox.json("grade --run run");
    late_run(&sandbox, "--record none --force");
    assert_eq!(sandbox.json("grade --run run"), recorded);
    let part = sandbox.json("grade --run run b --positions 20");
    assert!((15..=20).contains(&part["positions"].as_u64().unwrap()));
    assert!(part["warnings"].to_string().contains("of the run's 160 games"));
}

#[test]
fn runs_that_cannot_be_graded_are_refused() {
    let sandbox = Sandbox::new();
    late_run(&sandbox, "");
    sandbox.refuses("grade --run run c", 2, "a, b");
    sandbox.ok("simulate connect4 easy easy --games 2 --out whole");
    sandbox.refuses("grade --run whole --positions 1", 2, "fit in 1 position");
    sandbox.refuses("grade --run run --seed 1", 2, "cannot be used with");
    sandbox.write("bot.py", "def choose(turn): return turn.legal[0]");
    sandbox.ok("simulate connect4 py:bot.py random --games 2 --record games --out unrecorded");
    sandbox.refuses("grade --run unrecorded", 1, "--record moves");
}

#[test]
fn two_players_are_compared_position_by_position() {
    let sandbox = Sandbox::new();
    let flags = "--positions 200 --phase end --seed 1";
    let grades = sandbox.json(&format!("grade random alphabeta {flags} --out both"));
    let mut alone = sandbox.json(&format!("grade alphabeta {flags}"));
    alone.as_object_mut().unwrap().remove("warnings");
    assert_eq!(grades["players"][1], alone);
    let rows = sandbox.rows("both/positions.csv");
    let only = |one: &[_], other: &[_]| {
        let pairs = one.iter().zip(other);
        pairs.filter(|&(one, other)| number(one, "blunder") > number(other, "blunder")).count()
    };
    let (test, (first, second)) = (&grades["comparison"], rows.split_at(200));
    assert_eq!(
        json!([test["only_first_blunders"], test["only_second_blunders"]]),
        json!([only(first, second), only(second, first)])
    );
    assert_eq!(test["better"], "alphabeta");
    assert!(sandbox.ok(&format!("grade easy easy {flags}")).out.contains("could be chance"));
    let twice = sandbox.json("grade random alphabeta --file both/positions.csv --seed 1");
    assert!(
        twice["comparison"]["better"].is_null()
            && twice["warnings"].to_string().contains("too narrow")
    );
    sandbox.refuses("grade easy easy easy", 2, "not 3");
}

fn restore(sandbox: &Sandbox, format: u32) {
    let fixture = format!("{}/tests/data/grades/format-{format}", env!("CARGO_MANIFEST_DIR"));
    for entry in fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        sandbox.write(
            &format!("old/{}", entry.file_name().display()),
            fs::read(entry.path()).unwrap(),
        );
    }
}

#[test]
fn folders_of_every_format_are_drawn_even_as_a_spreadsheet_saves_them() {
    for (format, players) in [(1, "easy"), (2, "easy random")] {
        let sandbox = Sandbox::new();
        restore(&sandbox, format);
        let fresh =
            sandbox.json(&format!("grade {players} --positions 12 --phase middle,end --seed 1"));
        sandbox.edit("old/positions.csv", |text| {
            format!("\u{feff}{}", text.replace(',', ";").replace('\n', "\r\n"))
        });
        let stored = open(&sandbox, "old");
        for key in ["positions", "blunders", "decisive_positions", "players", "comparison"] {
            assert_eq!(stored[key], fresh[key], "{key} in format {format}");
        }
        sandbox.ok("report old");
        assert!(sandbox.read("old/report.html").contains("blunders by move"));
    }
}

#[test]
fn a_changed_folder_is_refused() {
    let reversed = |text: &str| {
        let mut lines = text.lines().collect_vec();
        lines[1..13].reverse();
        lines.join("\n")
    };
    let edits: [(&str, crate::sandbox::Edit<'_>, &str); 4] = [
        ("positions.csv", &|text| text.lines().take(20).join("\n"), "7 rows for random"),
        ("positions.csv", &reversed, "same order"),
        ("positions.csv", &|text| text.replacen(",easy,", ",other,", 1), "line 2: 'other'"),
        ("grade.json", &|text| text.replace("\"format\": 2", "\"format\": 3"), "upgrade"),
    ];
    for (file, edit, message) in edits {
        let sandbox = Sandbox::new();
        restore(&sandbox, 2);
        sandbox.edit(&format!("old/{file}"), edit);
        sandbox.refuses("report old", 1, message);
    }
}
