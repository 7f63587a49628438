//! Ctrl-C in the middle of searches that would take minutes or hours.
#![cfg(unix)]

use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::{Ran, Sandbox};

/// Interrupts `words` once it has made the file or folder `sign`.
fn interrupted(sandbox: &Sandbox, words: &str, sign: &str) -> Ran {
    let mut child =
        sandbox.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !sandbox.path(sign).exists() && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(10));
    }
    sleep(Duration::from_millis(100));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    // Work that ignores the signal is ended too, but later and without a word.
    assert!(ran.status == Some(130) && ran.err.contains("interrupted"), "{words}\n{}", ran.err);
    ran
}

#[test]
fn search_players_give_up_their_move() {
    for player in ["mcts:iterations=1e9", "alphabeta:depth=42"] {
        let sandbox = Sandbox::new();
        sandbox.write("list.txt", "334455\n-\n");
        let words = format!("grade {player} --file list.txt --threads 1 --out graded");
        interrupted(&sandbox, &words, "graded");
    }
}

#[test]
fn a_book_build_keeps_its_journal_and_writes_no_book() {
    let sandbox = Sandbox::new();
    let ran = interrupted(&sandbox, "book build --depth 1 --out a --threads 1", "a.journal");
    assert!(ran.err.contains("the same command carries on"));
    assert!(sandbox.path("a.journal").exists() && !sandbox.path("a").exists());
}
