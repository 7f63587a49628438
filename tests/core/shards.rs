use crate::sandbox::Sandbox;

#[test]
fn merged_shards_are_the_bytes_of_the_whole_run() {
    for run in [
        "simulate connect4:opening=3 '=a,\"b\"=heuristic' random --games 2001 --record moves",
        "simulate racko:rules=official,partners=true slots slots --games 4",
        "simulate racko slots slots slots slots --games 1000 --record none",
        "tournament racko:max_turns=14 slots slots random slots --table 3 --games 99",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{run} --seed 5 --out whole"));
        for shard in 1..=3 {
            sandbox.ok(&format!("{run} --seed 5 --shard {shard}/3 --out {shard}"));
            sandbox.ok(&format!("replay {shard} --verify"));
        }
        sandbox.ok("merge 3 1 2 --out merged");
        sandbox.assert_same_csv("merged", "whole");
        assert_eq!(sandbox.manifest("merged")["tally"], sandbox.manifest("whole")["tally"]);
        sandbox.ok("replay merged --verify");
    }
}

#[test]
fn merge_names_each_shard_that_is_wrong_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 100";
    for (name, flags) in [
        ("1", "1 --shard 1/2"),
        ("2", "1 --shard 2/2"),
        ("seed", "2 --shard 2/2"),
        ("third", "1 --shard 2/3"),
        ("stopped", "1 --shard 2/2"),
        ("short", "1 --shard 2/2"),
        ("whole", "1"),
    ] {
        sandbox.ok(&format!("{run} --seed {flags} --out {name}"));
    }
    sandbox.edit("stopped/run.json", |text| text.replace("\"finished\"", "\"running\""));
    sandbox.edit("short/games.csv", |text| text[..text.rfind("\n99,").unwrap()].to_owned());
    for (shards, message) in [
        ("1", "shard 2/2 is missing"),
        ("1 2 ./2", "shard 2/2 is repeated, in 2 and ./2"),
        ("1 seed", "seed is from another run than 1: seed is 2, not 1"),
        ("1 third", "third is from another run than 1: shard is \"2/3\""),
        ("1 stopped", "shard 2 in stopped is unfinished"),
        ("1 short", "short/games.csv is cut short"),
        ("1 2 whole", "whole is a whole run"),
        ("1 2 nowhere", "nowhere/run.json is missing"),
    ] {
        sandbox.refuses(&format!("merge {shards} --out merged"), 1, message);
        assert!(!sandbox.path("merged/run.json").exists());
    }
    std::fs::rename(sandbox.path("stopped"), sandbox.path("my shard")).unwrap();
    sandbox.refuses("merge 1 'my shard' --out merged", 1, "parlour resume 'my shard'");
    sandbox.refuses("merge 1 2 --out 2 --force", 2, "is one of the shards");
    sandbox.refuses(&format!("{run} --shard 1/2"), 2, "--shard needs --seed");
    sandbox.refuses(&format!("{run} --shard 3/2 --seed 1"), 2, "with I from 1 to N");
}

#[test]
fn a_forced_merge_replaces_the_earlier_run_only_if_it_succeeds() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 100";
    sandbox.ok(&format!("{run} --seed 9 --out merged"));
    sandbox.ok(&format!("{run} --seed 9 --out earlier"));
    sandbox.ok(&format!("{run} --seed 1 --out whole"));
    for shard in 1..=2 {
        sandbox.ok(&format!("{run} --seed 1 --shard {shard}/2 --out {shard}"));
    }
    let rows = sandbox.read("2/games.csv");
    sandbox.write("2/games.csv", &rows[..rows.len() / 2]);
    sandbox.refuses("merge 1 2 --out merged --force", 1, "2/games.csv");
    sandbox.assert_same_csv("merged", "earlier");
    sandbox.ok("replay merged --verify");

    sandbox.write("2/games.csv", rows);
    sandbox.ok("merge 1 2 --out merged --force");
    sandbox.assert_same_csv("merged", "whole");
    assert!(!sandbox.path("merged/.stage").exists());
}

#[test]
fn a_shard_that_was_extended_alone_is_not_called_missing() {
    let sandbox = Sandbox::new();
    for (shard, games) in [(1, 60), (2, 40)] {
        let flags = format!("--games {games} --seed 1 --shard {shard}/2 --out {shard}");
        sandbox.ok(&format!("simulate connect4 random random {flags}"));
    }
    let told = sandbox.run("merge 1 2 --out merged").err;
    assert!(told.contains("extend the shorter") && !told.contains("missing"), "{told}");
}
