use std::fs::File;
use std::process::Stdio;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_wrong_request_names_its_cause_and_makes_no_folder() {
    let sandbox = Sandbox::new();
    for (words, message) in [
        ("conect4 random random", "unknown game 'conect4'; did you mean 'connect4'?"),
        ("connect4 heurstic random", "did you mean 'heuristic'?"),
        ("connect4 slots random", "slots is for racko, not connect4"),
        ("connect4 human random", "use 'parlour play connect4'"),
        ("connect4:openng=2 random random", "did you mean 'opening'?"),
        ("connect4:opening random random", "'opening' has no value"),
        ("connect4:opening=13 random random", "opening must be a whole number, 0 to 12, not '13'"),
        ("connect4:opening=1,OPENING=2 random random", "opening is given twice"),
        ("connect4:from=1111111 random random", "move 7 cannot be played: column 1 is full"),
        ("connect4:from=1212121 random random", "already over"),
        ("connect4:from=22334,opening=1 random random", "lower opening"),
        ("connect4 heuristic:centre=nan random", "centre must be 0.0 to 10.0, not 'nan'"),
        ("connect4 random:x=1 random", "there are none to set"),
        ("connect4 random", "connect4 takes 2 players, not 1"),
        ("racko slots slots slots slots slots", "racko takes 2 to 4 players, not 5"),
        ("racko:rules=oficial slots slots", "did you mean 'official'?"),
        ("racko:cards=45 slots slots slots slots", "4 seats need 50 to 60 cards, not 45"),
        ("racko:rules=official,max_turns=9000 slots slots", "max_turns times max_rounds"),
        ("racko:run=1 slots slots", "run must be 2 to 10"),
        ("racko:bonus=true slots slots", "add rules=official"),
        ("racko:rules=official,partners=true slots slots slots slots", "name 2 players, not 4"),
        ("racko slots slots --games 0", "give a whole number from 1"),
        ("racko slots slots --games -5", "give a whole number from 1"),
        ("racko slots slots --games 1e30", "give a whole number from 1"),
        ("racko slots slots --threads 0", "threads must be 1 to 1024"),
        ("racko slots slots --move-time 5", "such as 500ms"),
    ] {
        sandbox.refuses(&format!("simulate {words} --out run"), 2, message);
        assert!(!sandbox.path("run").exists(), "{words}");
    }
    sandbox.refuses("simulate racko slots slots --record moves", 2, "add --out");
}

#[test]
fn control_characters_in_a_spec_do_not_reach_the_terminal() {
    let ran = Sandbox::new().run("simulate connect4 '\x1b[2Jx' random");
    assert!(ran.err.contains("\\u{1b}[2Jx") && !ran.err.contains('\x1b'), "{}", ran.err);
}

#[test]
fn earlier_results_are_replaced_only_by_force_and_other_files_never() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 10 --out run";
    sandbox.ok(&format!("{run} --seed 1"));
    sandbox.write("run/notes.txt", "mine");
    let earlier = sandbox.read("run/games.csv");
    sandbox.refuses(run, 1, "add --force");
    sandbox.refuses("simulate connect4 randum random --out run --force", 2, "unknown");
    assert_eq!(sandbox.read("run/games.csv"), earlier);
    sandbox.ok(&format!("{run} --force --record none"));
    assert!(!sandbox.path("run/games.csv").exists());
    assert_eq!(sandbox.read("run/notes.txt"), "mine");
}

#[test]
fn a_folder_in_use_is_refused_even_with_force() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate connect4 random random --games 10 --out run");
    let lock = File::open(sandbox.path("run/.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.refuses(
        "simulate connect4 random random --out run --force",
        1,
        "in use by another run",
    );
    assert_eq!(sandbox.rows("run/games.csv").len(), 10);
}

#[test]
fn a_folder_that_cannot_be_made_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for out in ["file", "file/run"] {
        let words = format!("simulate connect4 random random --out {out}");
        sandbox.refuses(&words, 1, "a file stands where a folder is needed");
    }
}

#[test]
fn a_full_disk_is_explained_and_leaves_no_torn_row() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.shell("ulimit -f 300; $0 simulate connect4 random random --games 1M --out run");
    assert!(
        ran.err.contains("cannot write run/games.csv") && ran.err.contains("free some space"),
        "{}",
        ran.err
    );
    assert_eq!(ran.status, Some(1));
    let manifest = sandbox.manifest("run");
    assert_ne!(manifest["status"], "finished");
    assert_eq!(manifest["games_csv_bytes"], sandbox.read("run/games.csv").len());
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Sandbox::new().command("list");
    let ran =
        Ran::from(command.current_dir(".").stdout(writer).stderr(Stdio::piped()).output().unwrap());
    assert_eq!((ran.status, &ran.err[..]), (Some(0), ""));
}
