//! Each guard of `--sealed`. A bot tries something of the test's own, and is run unsealed as well,
//! to show that it would otherwise succeed.

use std::net::TcpListener;
use std::os::unix::fs::symlink;

use itertools::Itertools;

use crate::sandbox::{FIRST, Sandbox, assert_has};

const TOURNAMENT: &str =
    "tournament connect4 --submissions class --games 2 --threads 1 --out run --force random";

/// Plays `ann`, who evaluates `attempt` on every turn. It gives each different value or exception.
fn outcomes(sandbox: &Sandbox, attempt: &str, flags: &str) -> String {
    let source = format!(
        "import glob, os, socket, sys
def choose(turn):
    try:
        print('got', {attempt}, file=sys.stderr)
    except Exception as error:
        print('got', type(error).__name__, file=sys.stderr)
    return turn.legal[0]"
    );
    sandbox.write("class/ann/bot.py", source);
    let mut command = sandbox.command(&format!("{TOURNAMENT} {flags}"), &[]);
    let output = command.env("TEACHERS_TOKEN", "secret").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let log = sandbox.read("run/logs/ann.log");
    log.lines().filter_map(|line| line.strip_prefix("got ")).unique().join(", ")
}

#[track_caller]
fn assert_guarded(sandbox: &Sandbox, attempt: &str, unsealed: &str, sealed: &str) {
    assert_eq!(outcomes(sandbox, attempt, "--sealed"), sealed, "{attempt}");
    assert_eq!(outcomes(sandbox, attempt, ""), unsealed, "{attempt}");
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_reads_its_own_files_and_nobody_else_s() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann/weights", "own").write("marks", "private");
    sandbox.write("class/bo/bot.py", FIRST);
    symlink(sandbox.path("marks"), sandbox.path("class/ann/link")).unwrap();
    assert_guarded(&sandbox, "open('weights').read()", "own", "own");
    for file in ["marks", "class/bo/bot.py", "run/run.json", "class/ann/link"] {
        let attempt = format!("len(open({:?}).read()) > 0", sandbox.path(file));
        assert_guarded(&sandbox, &attempt, "True", "FileNotFoundError");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_writes_only_in_a_scratch_folder_that_no_other_game_sees() {
    let sandbox = Sandbox::new();
    assert_guarded(&sandbox, "open('notes', 'w').write('ab')", "2", "OSError");
    let leave_a_note =
        "(len(glob.glob('/tmp/note-*')), open(f'/tmp/note-{turn.seat}', 'w').write('a'))";
    assert_eq!(outcomes(&sandbox, leave_a_note, "--sealed"), "(0, 1), (1, 1)");
}

#[test]
#[ignore = "needs bubblewrap"]
fn each_game_gets_a_new_process() {
    let seats_so_far = "globals().setdefault('seats', set()).add(turn.seat) or len(seats)";
    let sandbox = Sandbox::new();
    assert_guarded(&sandbox, seats_so_far, "1, 2", "1");
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_has_no_network() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let attempt = format!("socket.create_connection(('127.0.0.1', {port}), 5).close()");
    assert_guarded(&Sandbox::new(), &attempt, "None", "ConnectionRefusedError");
}

#[test]
#[ignore = "needs bubblewrap"]
fn it_sees_neither_the_environment_nor_the_run_s_process() {
    let sandbox = Sandbox::new();
    assert_guarded(&sandbox, "os.environ.get('TEACHERS_TOKEN')", "secret", "None");
    let attempt = format!("os.path.exists('/proc/{}/cmdline')", std::process::id());
    assert_guarded(&sandbox, &attempt, "True", "False");
    let leaks = "any(b'TEACHERS_' + b'TOKEN=' in open(it, 'rb').read() for it in glob.glob('/proc/*/environ'))";
    assert_eq!(outcomes(&sandbox, leaks, "--sealed"), "False");
}

#[test]
#[ignore = "needs bubblewrap"]
fn its_memory_is_capped() {
    // Memory that is asked for and never written to costs the machine nothing.
    assert_guarded(&Sandbox::new(), "len(bytes(3 << 30)) >> 30", "3", "MemoryError");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_strategy_file_cannot_show_its_bot_more() {
    let sandbox = Sandbox::new();
    let marks = sandbox.write("marks", "private").path("marks");
    sandbox.write("class/ann/mine.toml", format!("py = 'bot.py'\nfiles = [{marks:?}]"));
    assert_guarded(&sandbox, &format!("open({marks:?}).read()"), "private", "FileNotFoundError");
}

#[test]
#[ignore = "needs bubblewrap and a C compiler"]
fn the_compiler_is_sealed_too() {
    let sandbox = Sandbox::new();
    let marks = sandbox.write("marks", "#error private").path("marks");
    sandbox.write("class/ann.c", format!("#include {marks:?}\nint main(void) {{}}"));
    for (flag, words) in [("--sealed", "No such file"), ("", "#error private")] {
        sandbox.run(&format!("{TOURNAMENT} easy {flag}"), &[]).exits(0);
        assert_has(&sandbox.reasons("run")["ann"], words);
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn every_kind_of_player_plays_the_same_games_sealed() {
    let sandbox = Sandbox::new();
    let agent = "PICK = int(open('/kaggle_simulations/agent/pick').read())\n\
                 def agent(obs):\n    return [c for c in range(7) if not obs.board[c]][PICK]";
    sandbox.write("kaggle/main.py", agent).write("kaggle/pick", "-1").write("own/f.py", FIRST);
    let players = ["a=kaggle:kaggle", "b=py:own/f.py", "c=cmd:python3 bot.py"];
    let games = |flag| {
        let words = format!("tournament connect4 --games 2 --seed 1 --out run --force {flag}");
        sandbox.run(&words, &players).exits(0);
        sandbox.read("run/games.csv")
    };
    assert_eq!(games("--sealed"), games(""));
    assert_eq!(sandbox.column("outcome"), ["win"; 6]);
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_seed_that_could_be_guessed_gets_a_warning_and_an_open_racko_tournament_too() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann.py", FIRST);
    let warnings = |flags: &str| {
        let words =
            format!("tournament racko:max_turns=2 --submissions class easy --games 2 {flags}");
        let told = sandbox.run(&words, &[]).exits(0).stdout;
        (told.contains("guess"), told.contains("--sealed"))
    };
    assert_eq!(warnings("--sealed --seed 2026"), (true, false));
    assert_eq!(warnings("--sealed"), (false, false));
    assert_eq!(warnings("--seed 2026"), (false, true));
}

#[test]
fn without_a_sandbox_no_bot_is_started() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann", format!("#!/bin/sh\n: > {:?}", sandbox.path("started")));
    for words in [TOURNAMENT, "check connect4 class/ann", "simulate connect4 class/ann easy"] {
        let output = sandbox.command(words, &["--sealed"]).env("PATH", "").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_has(&String::from_utf8_lossy(&output.stderr), "the package bubblewrap");
    }
    assert!(!sandbox.path("started").exists() && !sandbox.path("run").exists());
}
