use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use itertools::Itertools;
use parlour::connect4::{Board, Column};

use crate::cases::{self, after, minimax, scored};
use crate::sandbox::Sandbox;

#[test]
fn a_file_is_answered_in_order_with_bitbullys_scores_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.txt", scored(20..=41).iter().map(|case| case.0).join("\n"));
    for threads in [1, 4] {
        let ran = sandbox.ok(&format!("solve --file moves.txt --no-book --threads {threads}"));
        assert_eq!(ran.out, cases::file(20..=41));
    }
}

#[test]
fn all_moves_scores_each_column_and_marks_the_full_ones() {
    let positions = scored(35..=35).into_iter().map(|case| case.0).collect_vec();
    let line = |moves: &&str| {
        let board: Board = moves.parse().unwrap();
        let score = |column| match board.can_play(column) {
            true => (-minimax(&after(&board, column))).to_string(),
            false => "-".to_owned(),
        };
        format!("{moves} {}\n", (1..=7).filter_map(Column::new).map(score).join(" "))
    };
    let ran = Sandbox::new().ok(&format!("solve --all-moves {}", positions.join(" ")));
    assert_eq!(ran.out, positions.iter().map(line).join(""));
}

#[test]
fn with_the_book_the_empty_board_has_its_seven_known_scores() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("solve --all-moves ''").out, "- -2 -1 0 1 0 -1 -2\n");
    assert_eq!(sandbox.ok("solve -").out, "- 1\n");
}

#[test]
fn a_wrong_expected_score_fails_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("scores.txt", "4455 18\n44553 3\n");
    let ran = sandbox.run("solve --file scores.txt");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), "4455 18\n44553 -18\n"));
    assert!(ran.err.contains("line 2: '44553' scores -18, but 3 was expected"), "{}", ran.err);
}

#[test]
fn csv_and_all_moves_read_back_with_their_scores_checked() {
    let sandbox = Sandbox::new();
    sandbox.write("late.txt", cases::file(30..=31));
    for flags in ["--format csv", "--all-moves", "--all-moves --format csv"] {
        let ran = sandbox.shell(&format!("$0 solve --file late.txt {flags} -q | $0 solve"));
        assert!(ran.err.contains("checked 40 expected scores"), "{flags}: {}", ran.err);
        assert_eq!(ran.status, Some(0));
    }
    let answer = sandbox.json("solve 4455");
    assert_eq!(answer, serde_json::json!({ "moves": "4455", "score": 18 }));
}

#[test]
fn each_line_of_a_pipe_is_answered_before_the_next_is_sent() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("solve --no-book");
    let mut solver = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(solver.stdout.take().unwrap()).lines();
    for (moves, score) in scored(30..=30) {
        writeln!(solver.stdin.as_ref().unwrap(), "{moves}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), format!("{moves} {score}"));
    }
    assert!(solver.wait().unwrap().success());
}

#[test]
fn a_table_of_no_size_is_refused() {
    Sandbox::new().refuses("solve 4455 --hash 0", 2, "the least is 1 MB");
}
