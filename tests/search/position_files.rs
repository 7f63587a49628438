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
        ("4 4 5 5", "with nothing between them"),
        (r#"{"moves":"4455","score":18}"#, "this is JSON"),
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
