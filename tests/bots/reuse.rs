//! `--reuse` plays only what is new, and gives the files of a fresh run.

use itertools::Itertools;

use crate::sandbox::{Ran, Sandbox};

const TOURNAMENT: &str = "tournament connect4 --submissions class";

/// A bot that writes its name in `started.log` before each game, and plays the legal action `pick`.
fn enter(sandbox: &Sandbox, name: &str, pick: &str) {
    let log = sandbox.path("started.log");
    let source = format!(
        "import json, sys
for message in map(json.loads, sys.stdin):
    if message['type'] == 'start':
        with open({log:?}, 'a') as log:
            log.write('{name}\\n')
        print(json.dumps({{'ready': True}}), flush=True)
    elif legal := message.get('legal'):
        print(json.dumps({{'action': {pick}}}), flush=True)"
    );
    sandbox.write(&format!("class/{name}.py"), source);
}

/// Reuses `first`, and checks the result against a fresh run. It gives who started which games.
#[track_caller]
fn reuse(sandbox: &Sandbox, flags: &str) -> (Ran, String) {
    let before = sandbox.files("first");
    sandbox.write("started.log", "");
    let ran =
        sandbox.run(&format!("{TOURNAMENT} {flags} --reuse first --out second"), &[]).exits(0);
    let started = sandbox.read("started.log");
    assert!(sandbox.files("first") == before, "the earlier run has changed");
    assert_is_fresh(sandbox, flags);
    let counts = started.lines().counts().into_iter().sorted();
    (ran, counts.map(|(name, games)| format!("{name} {games}")).join(", "))
}

#[track_caller]
fn assert_is_fresh(sandbox: &Sandbox, flags: &str) {
    sandbox.run(&format!("{TOURNAMENT} {flags} --seed 7 --out fresh --force"), &[]).exits(0);
    // A folder inside holds the games of an entrant that was disqualified on the way.
    let fresh = sandbox.files("fresh").into_keys().filter(|it| it.components().count() == 1);
    let tables = fresh.filter(|it| it.extension().is_some_and(|it| it == "csv")).collect_vec();
    assert_eq!(tables.len(), 7);
    for table in tables {
        let [second, fresh] =
            ["second", "fresh"].map(|run| sandbox.read(&format!("{run}/{}", table.display())));
        assert_eq!(second, fresh, "{table:?}");
    }
}

fn first_run(sandbox: &Sandbox, flags: &str) {
    sandbox.run(&format!("{TOURNAMENT} {flags} --seed 7 --out first"), &[]).exits(0);
}

#[test]
fn a_31st_entrant_plays_30_pairings() {
    let sandbox = Sandbox::new();
    for number in 10..38 {
        sandbox.write(&format!("class/s{number}.toml"), "player = 'tactical'");
    }
    enter(&sandbox, "ann", "legal[0]");
    enter(&sandbox, "zoe", "legal[-1]");
    first_run(&sandbox, "--games 4");
    enter(&sandbox, "s20 late", "legal[len(legal) // 2]");
    let (ran, started) = reuse(&sandbox, "--games 4");
    ran.complains("playing 30 pairings, and reusing 435");
    assert_eq!(started, "ann 4, s20 late 120, zoe 4");
}

#[test]
fn changed_and_mended_entrants_play_again_and_a_withdrawn_one_is_struck_out() {
    let sandbox = Sandbox::new();
    for name in ["ann", "bo", "changed", "withdrawn"] {
        enter(&sandbox, name, "legal[0]");
    }
    enter(&sandbox, "mended", "0");
    enter(&sandbox, "still broken", "0");
    first_run(&sandbox, "--games 10");
    assert_eq!(sandbox.reasons("first").values().filter(|it| !it.is_empty()).count(), 2);

    enter(&sandbox, "changed", "legal[-1]");
    enter(&sandbox, "mended", "legal[len(legal) // 2]");
    std::fs::remove_file(sandbox.path("class/withdrawn.py")).unwrap();
    let (ran, started) = reuse(&sandbox, "--games 10");
    ran.complains("still broken is unchanged, and stays disqualified");
    assert_eq!(started, "ann 20, bo 20, changed 30, mended 30");
}

#[test]
fn a_change_to_an_entrant_s_data_is_a_change() {
    let sandbox = Sandbox::new();
    let source = "def choose(turn):\n    return turn.legal[int(open('pick.txt').read())]";
    sandbox.write("class/ann/bot.py", source).write("class/ann/pick.txt", "0");
    first_run(&sandbox, "--games 4 easy random");
    sandbox.write("class/ann/pick.txt", "-1");
    reuse(&sandbox, "--games 4 easy random").0.complains("playing 2 pairings, and reusing 1");
}

#[test]
fn a_longer_run_plays_the_games_that_the_earlier_one_lacks() {
    let sandbox = Sandbox::new();
    enter(&sandbox, "ann", "legal[0]");
    enter(&sandbox, "bo", "legal[-1]");
    first_run(&sandbox, "--games 4 random");
    assert_eq!(reuse(&sandbox, "--games 6 random").1, "ann 4, bo 4");
    sandbox.run("resume second --games 10", &[]).exits(0);
    assert_is_fresh(&sandbox, "--games 10 random");
}

#[test]
fn a_run_of_other_deals_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("tournament connect4 easy random --games 2 --seed 7 --out first", &[]).exits(0);
    sandbox.run("simulate connect4 easy random --games 2 --out match", &[]).exits(0);
    let refusals = [
        ("connect4 --reuse first --seed 8", "its seed was 7, not 8"),
        ("connect4:opening=2 --reuse first", "it played connect4"),
        ("racko --reuse first", "it played connect4"),
        ("connect4 --reuse match", "it is not a tournament"),
    ];
    for (words, reason) in refusals {
        sandbox.run(&format!("tournament {words} easy random"), &[]).exits(2).complains(reason);
    }
    let before = sandbox.files("first");
    sandbox.run("tournament connect4 easy random --reuse first --out first --force", &[]).exits(2);
    assert!(sandbox.files("first") == before);
}
