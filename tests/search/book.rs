use std::fs;

use crate::cases::{minimax, scored};
use crate::sandbox::Sandbox;

/// The command that builds `small.book`, three plies on from a position of 32 discs.
fn build() -> String {
    let open_columns =
        |moves: &str| moves.parse::<parlour::connect4::Board>().unwrap().legal_moves();
    let widest = scored(32..=32).into_iter().max_by_key(|case| open_columns(case.0).len());
    format!("book build --from {} --depth 35 --out small.book", widest.unwrap().0)
}

#[test]
fn a_built_book_exports_the_scores_of_minimax_and_verifies() {
    let sandbox = Sandbox::new();
    sandbox.ok(&build());
    let exported = sandbox.ok("book export small.book").out;
    assert!(exported.lines().count() > 20);
    for (moves, score) in exported.lines().map(|line| line.split_once(' ').unwrap()) {
        assert_eq!(score, minimax(&moves.parse().unwrap()).to_string(), "{moves}");
    }
    sandbox.write("exported.txt", &exported);
    assert_eq!(sandbox.ok("solve --book small.book --file exported.txt").out, exported);
    assert!(sandbox.ok("book verify small.book --seed 1").out.contains("all agree"));
    assert!(!sandbox.path("small.book.journal").exists());
}

#[test]
fn an_existing_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.write("small.book", "precious");
    sandbox.refuses(&build(), 1, "--force");
    assert_eq!(sandbox.read("small.book"), "precious");
    sandbox.ok(&format!("{} --force", build()));
    sandbox.ok("book export small.book");
}

#[test]
fn a_damaged_book_is_refused_by_every_command() {
    let sandbox = Sandbox::new();
    sandbox.ok(&build());
    let mut bytes = fs::read(sandbox.path("small.book")).unwrap();
    let middle = bytes.len() / 2;
    sandbox.write("short.book", &bytes[..middle]);
    bytes[middle] ^= 1;
    sandbox.write("flipped.book", bytes);
    for command in ["book verify", "book export", "solve 4455 --book"] {
        sandbox.refuses(&format!("{command} short.book"), 1, "damaged");
        sandbox.refuses(&format!("{command} flipped.book"), 1, "damaged");
        sandbox.refuses(&format!("{command} ."), 1, "not an opening book");
    }
}

#[test]
fn a_plan_that_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("book build --out a.book --depth 13", 2, "from 0 to 12");
    sandbox.refuses("book build --out . --force", 1, ". is a folder");
    sandbox.refuses("book build --out a.book --from 48", 2, "move 2 is '8'");
    sandbox.refuses("book build --out a.book --from 1212121", 2, "already over");
}

#[test]
fn the_journal_of_another_build_is_kept() {
    let sandbox = Sandbox::new();
    let line = format!("4455 18 {:08x}\n", crc32fast::hash(b"4455 18"));
    sandbox.write("small.book.journal", format!("parlour connect4 book journal 1\n{line}"));
    assert!(sandbox.ok(&build()).err.contains("small.book.journal is kept"));
    assert!(sandbox.read("small.book.journal").contains(&line));
}

#[test]
fn books_of_every_format_open() {
    let export = |format: u32| {
        let book = format!("{}/tests/data/books/format-{format}.book", env!("CARGO_MANIFEST_DIR"));
        Sandbox::new().ok(&format!("book export '{book}'")).out
    };
    let keyed = export(1);
    assert!(keyed.lines().count() > 20);
    for (moves, score) in keyed.lines().map(|line| line.split_once(' ').unwrap()) {
        assert_eq!(score, minimax(&moves.parse().unwrap()).to_string(), "{moves}");
    }
    assert!(export(2).starts_with("- 1\n4 -1\n44 1\n"));
    assert_eq!(export(2), Sandbox::new().ok("book export --depth 3").out);
}
