//! Run folders as releases wrote them. The fixtures must never be made again.

use std::fs;

use crate::sandbox::Sandbox;

fn restore(sandbox: &Sandbox, fixture: &str, folder: &str) {
    let fixture = format!("{}/tests/data/runs/{fixture}", env!("CARGO_MANIFEST_DIR"));
    for entry in fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        let name = format!("{folder}/{}", entry.file_name().display());
        sandbox.write(&name, fs::read(entry.path()).unwrap());
    }
}

#[test]
fn finished_runs_of_every_format_open_and_go_on() {
    for (fixture, games) in [
        ("format-1/connect4-tournament", 40),
        ("format-1/racko-match", 9),
        ("format-1/racko-compare", 40),
        ("format-2/racko-compare", 10),
        ("format-3/racko-luck", 8),
    ] {
        let sandbox = Sandbox::new();
        restore(&sandbox, fixture, "run");
        let stored = sandbox.read("run/games.csv");
        assert_eq!(sandbox.ok("report run").err, "");
        sandbox.ok("replay run --verify");
        sandbox.ok("replay run --game 3");
        sandbox.ok(&format!("resume run --games {games}"));
        let longer = sandbox.read("run/games.csv");
        assert!(longer.starts_with(&stored) && longer != stored, "{fixture}");
    }
}

#[test]
fn runs_of_every_format_that_stopped_in_mid_deal_finish_as_straight_runs() {
    let run = "tournament connect4 tactical heuristic mcts:iterations=5k --games 8 --seed 1";
    for (format, flags) in [(1, ""), (2, "--openings suite.txt")] {
        let sandbox = Sandbox::new();
        restore(&sandbox, &format!("format-{format}/connect4-open-deal"), "run");
        let told = sandbox.ok("resume run").err;
        assert!(!told.contains("again") && !sandbox.path("run/earlier-1").exists(), "{told}");
        sandbox.ok("replay run --verify");

        sandbox.write("suite.txt", "44\n4453\n3344\n");
        sandbox.ok(&format!("{run} {flags} --out straight"));
        sandbox.assert_same_csv("run", "straight");
    }
}

#[test]
fn released_shards_merge_and_go_on_with_the_revisions_and_labels_that_began_them() {
    let sandbox = Sandbox::new();
    let run = "tournament racko:cards=30,run=8 expert heuristic:greed=7 heuristic:greed=7 --games 4 --seed 1";
    for shard in ["1", "2"] {
        restore(&sandbox, &format!("format-1/racko-revision-1-shard-{shard}"), shard);
        sandbox.ok(&format!("replay {shard} --verify"));
    }
    sandbox.ok("merge 1 2 --out whole");
    sandbox.ok("replay whole --verify");
    let released = sandbox.read("whole/games.csv");

    sandbox.ok(&format!("{run} --out latest"));
    assert_ne!(sandbox.read("latest/games.csv").replace('#', "_"), released);

    fs::remove_file(sandbox.path("whole/games.csv")).unwrap();
    sandbox.ok(&format!("{run} --out whole --resume"));
    assert_eq!(sandbox.read("whole/games.csv"), released);
}

#[test]
fn games_added_to_a_released_run_are_not_taken_for_copies_of_its_own() {
    let sandbox = Sandbox::new();
    restore(&sandbox, "format-1/connect4-tournament", "run");
    let results = sandbox.json("resume run --games 14");
    assert_eq!(results["warnings"], serde_json::json!([]));
    assert_eq!(results["repeat_rate"], 0.0);
}
