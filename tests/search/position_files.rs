use crate::sandbox::{Ran, Sandbox};

/// Solves `contents` from a file, having checked that standard input gives the same.
fn solve(contents: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("list", contents);
    let (ran, piped) = (sandbox.run("solve --file list"), sandbox.shell("$0 solve < list"));
    assert_eq!((&ran.out, ran.status), (&piped.out, piped.status));
    ran
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = "\u{feff}4455\t18\r\n44553\t-18\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let texts = [
        "4455 18\n44553 -18",
        "\u{feff}4455 18\r\n\r\n  44553   -18  \r\n",
        "4455 18\r44553 -18\r",
        "# two positions\n4455 18 # a fork, soon\n// and\n44553 -18\n",
        "moves,score\n4455,18\n,\n44553,-18\n",
        "My positions\n\nPosition;Expected score\n4455;18,0\n44553;−18\n",
        "My positions\n4455 18\n44553 -18\n",
        "sep=;\n\"4455\";\"+18\"\n\"44553\";\"-18\"\n",
        "id,note,score,moves\n1,\"left, right\",18,4455\n2,,-18,44553\n",
        "'4455\t18\topening\n=\"44553\"\t-18\topening\n",
        "\"4455\" \"18\"\nmoves score\n44553, -18,\n",
    ];
    for contents in texts.map(Vec::from).into_iter().chain([utf16.collect()]) {
        let (ran, shown) = (solve(&contents), String::from_utf8_lossy(&contents));
        assert_eq!((ran.status, &*ran.out), (Some(0), "4455 18\n44553 -18\n"), "{shown}");
        assert!(ran.err.contains("checked 2 expected scores"), "{shown}\n{}", ran.err);
    }
}

#[test]
fn a_bad_line_is_refused_with_its_number_and_cause_while_the_rest_are_solved() {
    let cases = [
        ("44x5", "move 3 is 'x'"),
        ("oops", "move 1 is 'o'"),
        ("#N/A,2", "move 1 is '#'"),
        ("4485 2", "move 3 is '8'"),
        ("4444444", "move 7 cannot be played: column 4 is full"),
        ("12121213", "move 8 cannot be played: the game is already over"),
        ("3304", "count from 0"),
        ("4.45E+17,2", "a spreadsheet seems to have rounded"),
        ("4,45E+17;2", "a spreadsheet seems to have rounded"),
        ("4,45E+17", "a spreadsheet seems to have rounded"),
        ("445361726354123000", "a spreadsheet seems to have rounded"),
        ("4455 many", "'many' is not a score"),
        ("4455 19", "'19' is not a score"),
        (r#"{"moves":"4455",}"#, "this is not sound JSON"),
        (",1", "the cell for the moves is empty"),
    ];
    for (line, cause) in cases {
        let ran = solve(format!("\n{line}\nddee\n"));
        assert_eq!((ran.status, &*ran.out), (Some(1), "ddee 18\n"), "{line}");
        assert!(ran.err.contains("list, line 2: ") && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn a_file_without_positions_says_so() {
    for (contents, cause) in [("", "found no position"), ("PK\x03\x04\x14\0\0", "is not text")] {
        let ran = solve(contents);
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
    }
    let sandbox = Sandbox::new();
    sandbox.refuses("solve --file missing.txt", 1, "cannot read missing.txt");
    sandbox.write("list.txt", "4455\n");
    sandbox.refuses("solve list.txt", 1, "put --file before it");
}

#[test]
fn the_score_of_every_column_is_checked() {
    let sandbox = Sandbox::new();
    for format in ["table", "csv"] {
        let scores =
            sandbox.ok(&format!("solve 4455 444444 1212121 --all-moves --format {format}")).out;
        sandbox.write("list", &scores);
        sandbox.ok("solve --all-moves --file list");
        sandbox.write("list", scores.replacen("-4", "9", 1));
        sandbox.refuses("solve --all-moves --file list", 1, "-4 in column 1, but 9 was expected");
    }
}

#[test]
fn columns_are_found_by_name_and_a_bad_cell_hides_no_wrong_score() {
    let sandbox = Sandbox::new();
    let header = "column_7,column_6,column_5,column_4,column_3,column_2,column_1,moves";
    sandbox.write("list", format!("{header}\n-3,18,2,2,18,-3,-4,4455\n"));
    assert!(sandbox.ok("solve --all-moves --file list").err.contains("checked 1 expected score"));
    for (row, cause) in [
        ("-4,-3,18,2,2,18,-3,4455", "-4 in column 1, but -3 was expected"),
        ("oops,18,2,2,18,-3,9,4455", "'oops' is not a score"),
        (",18,2,2,18,-3,-4,4455", "-3 in column 7, but - was expected"),
    ] {
        sandbox.write("list", format!("{header}\n{row}\n"));
        sandbox.refuses("solve --all-moves --file list", 1, cause);
    }
}

#[test]
fn a_header_that_names_no_score_gets_a_note() {
    assert!(solve("moves,result\n4455,3\n").err.contains("no score is checked"));
}

const EMPTY_ROWS: &str = "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0";

#[test]
fn every_kind_of_answer_is_checked() {
    let board = format!("{EMPTY_ROWS},0,0,0,2,2,0,0,0,0,0,1,1,0,0");
    let blanks = |count| vec!["b"; count].join(",");
    // The first player has three in the bottom row, and it is the second player's turn.
    let uci = format!("{},x,{},x,o,{},x,o,{}", blanks(12), blanks(5), blanks(4), blanks(16));
    let cases = [
        ("move_score,score,moves\n-4,ANSWER,4455".to_owned(), "18", "17"),
        ("moves,value\n4455,1\n44553,ANSWER".to_owned(), "-1", "1"),
        ("4455 1\n44553 -1\n44556 ANSWER".to_owned(), "-1", "0"),
        ("4455 18\n44553 ANSWER".to_owned(), "-18", "-1"),
        ("4455 ANSWER".to_owned(), "18", "1"),
        ("4455 ANSWER".to_owned(), "Win", "draw"),
        ("moves,outcome\n44553,ANSWER".to_owned(), "loss", "win"),
        ("moves,best_move\n4455,ANSWER".to_owned(), "6", "4"),
        (format!("{uci},ANSWER"), "win", "loss"),
        (format!(r#"{{"board":[{board}],"move score":[-4,-3,18,2,2,18,ANSWER]}}"#), "-3", "-99"),
        (r#"{"pos":"4455","score":[-4,-3,18,2,ANSWER,18,-3]}"#.to_owned(), "2", "3"),
    ];
    let sandbox = Sandbox::new();
    for (text, right, wrong) in cases {
        sandbox.write("list", text.replace("ANSWER", right));
        let told = sandbox.ok("solve --all-moves --file list").err;
        assert!(!told.contains("checked 0"), "{text}\n{told}");
        sandbox.write("list", text.replace("ANSWER", wrong));
        sandbox.refuses("solve --all-moves --file list", 1, "was expected");
    }
}

#[test]
fn a_full_column_may_be_marked_as_other_solvers_mark_it() {
    let sandbox = Sandbox::new();
    let scores = sandbox.ok("solve --all-moves 444444").out;
    for mark in ["-1000", "-99", "100"] {
        sandbox.write("list", scores.replace(" - ", &format!(" {mark} ")));
        let ran = sandbox.ok("solve --all-moves --file list");
        assert!(ran.out == scores && ran.err.contains("checked 1 expected"), "{}", ran.err);
    }
    assert!(sandbox.ok("solve --file list").err.contains("only the best was checked"));
}

#[test]
fn a_note_says_what_was_taken_for_what() {
    let ran = solve("position,move,score\n4455,3,18\n");
    let note = "taking 'position' for the position, 'score' for the score; leaving out 'move'";
    assert!(ran.out == "4455 18\n" && ran.err.contains(note), "{}", ran.err);
}

#[test]
fn a_file_that_is_wrong_throughout_gets_one_message() {
    let errors = |text: String| {
        let ran = solve(text);
        assert_eq!(ran.status, Some(1));
        ran.err
            .lines()
            .filter(|line| line.starts_with("error"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    for (line, cause) in
        [("4485\n", "move 3 is '8'"), ("4455 7\n", "7 was expected"), ("3304\n", "--from-zero")]
    {
        let told = errors(line.repeat(3000));
        assert!(
            told.len() == 1 && told[0].contains("3,000 of 3,000") && told[0].contains(cause),
            "{told:?}"
        );
    }
    let told = errors("4455\n4455\n4485\n".repeat(100));
    assert!(
        told.len() == 21 && told[20].contains("100 of 300 positions refused; 20 of them"),
        "{told:?}"
    );
}

#[test]
fn parlours_own_output_reads_back() {
    let sandbox = Sandbox::new();
    sandbox.write("list", crate::cases::file(34..=35));
    let from = crate::cases::scored(30..=30)[0].0;
    sandbox
        .ok(&format!("simulate connect4:from={from} random random --games 4 --seed 1 --out run"));
    for (command, told) in [
        ("solve --file list --all-moves --format json", "checked 40 expected"),
        ("solve --file list --all-moves --format csv --no-header", "column 3 to column 9 for the"),
        ("grade random --file list --seed 1 --format json", "checked 5 expected"),
        ("replay run --export", "'view.moves' for the position"),
    ] {
        let ran = sandbox.shell(&format!("$0 {command} -q | $0 solve --all-moves"));
        assert!(ran.status == Some(0) && ran.err.contains(told), "{command}\n{}", ran.err);
    }
}

#[test]
fn grade_and_arguments_take_the_same_forms() {
    let sandbox = Sandbox::new();
    let ran = sandbox.ok("solve --from-zero 3344 'https://example.org/?pos=4455' '3 3 4 4'");
    assert_eq!(ran.out, "4455 18\n".repeat(3));
    sandbox.write("list", "before,after\n2233,223344\n");
    sandbox.refuses("grade tactical --file list", 1, "--column");
    sandbox.ok("grade tactical --file list --column after --from-zero --out graded");
    assert_eq!(sandbox.rows("graded/positions.csv")[0]["moves"], "ccddee");
}
