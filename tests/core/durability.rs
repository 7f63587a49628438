//! What a power cut, a large deal or a thousand shards do to a run.

use crate::sandbox::Sandbox;

/// Overwrites some bytes in the middle of a file, as a power cut may, and keeps its length.
fn damage(sandbox: &Sandbox, file: &str, with: &[u8]) {
    let mut bytes = std::fs::read(sandbox.path(file)).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..middle + with.len()].copy_from_slice(with);
    sandbox.write(file, bytes);
}

#[test]
fn zeroed_rows_in_a_finished_shard_are_refused_by_merge_and_played_again() {
    let (sandbox, run) = (Sandbox::new(), "simulate connect4 random random --games 20k --seed 1");
    sandbox.ok(&format!("{run} --out whole"));
    for shard in 1..=2 {
        sandbox.ok(&format!("{run} --shard {shard}/2 --out {shard}"));
    }
    for mend in ["resume 2".to_owned(), format!("{run} --shard 2/2 --resume --out 2")] {
        damage(&sandbox, "2/games.csv", &[0; 4096]);
        sandbox.refuses("merge 1 2 --force --out merged", 1, "2/games.csv");
        let told = sandbox.ok(&mend).err;
        assert!(told.contains("The run goes on after 5,056 games"), "{told}");
        sandbox.ok("merge 1 2 --force --out merged");
        sandbox.assert_same_csv("merged", "whole");
    }
}

#[test]
fn an_edit_that_leaves_every_total_as_it_was_is_found_by_the_checksum() {
    let (sandbox, run) = (Sandbox::new(), "simulate connect4 random random --games 40 --seed 1");
    sandbox.ok(&format!("{run} --shard 1/1 --out run"));
    let written = sandbox.read("run/games.csv");
    let mut rows: Vec<Vec<&str>> = written.lines().map(|row| row.split(',').collect()).collect();
    let (first, second) = (rows[1][5], rows[3][5]);
    assert_ne!(first, second);
    (rows[1][5], rows[3][5]) = (second, first);
    sandbox.write("run/games.csv", String::from_iter(rows.iter().map(|row| row.join(",") + "\n")));

    sandbox.refuses("merge run --out merged", 1, "run/games.csv");
    sandbox.ok("resume run");
    assert_eq!(sandbox.read("run/games.csv"), written);
}

#[test]
fn a_run_that_stops_in_a_large_deal_keeps_a_small_manifest_and_its_games() {
    let sandbox = Sandbox::new();
    let run = format!("tournament racko {} --table 4 --games 4 --seed 1", ["slots"; 16].join(" "));
    sandbox.ok(&format!("{run} --out straight"));
    // The limit on a file's size stops it about half way through its only deal.
    let half = sandbox.read("straight/games.csv").len() / 2048;
    assert_eq!(sandbox.shell(&format!("ulimit -f {half}; $0 {run} --out run")).status, Some(1));
    assert!(sandbox.read("run/run.json").len() < 50_000);
    sandbox.ok("resume run");
    sandbox.assert_same_csv("run", "straight");
}

#[test]
fn many_shards_merge_under_few_open_files_and_one_cause_gives_one_message() {
    let (sandbox, run) = (Sandbox::new(), "simulate connect4 random random --games 400 --seed 1");
    sandbox.ok(&format!("{run} --out whole"));
    for shard in 1..=60 {
        sandbox.ok(&format!("{run} --threads 1 --shard {shard}/60 --out part-{shard}"));
    }
    let merged = sandbox.shell("ulimit -n 20; $0 merge part-* --out merged");
    assert_eq!(merged.status, Some(0), "{}", merged.err);
    sandbox.assert_same_csv("merged", "whole");

    let told = sandbox.run("merge part-7 --out other").err;
    assert!(told.lines().count() == 2 && told.contains("1-6,8-60"), "{told}");
}

#[test]
fn rows_added_to_a_finished_run_are_set_aside_and_an_empty_manifest_has_a_remedy() {
    let (sandbox, run) = (Sandbox::new(), "simulate connect4 random random --games 4k --seed 1");
    sandbox.ok(&format!("{run} --out run"));
    let written = sandbox.read("run/games.csv");
    let longer = format!("{written}{}\n", written.lines().last().unwrap());
    sandbox.write("run/games.csv", &longer);
    assert!(sandbox.ok("resume run").err.contains("run.json counts only 4000 games"));
    assert_eq!(
        [sandbox.read("run/games.csv"), sandbox.read("run/earlier-1/games.csv")],
        [written, longer]
    );

    sandbox.write("run/run.json", "");
    sandbox.refuses("resume run", 1, "give the run's command again with --force");
    sandbox.ok(&format!("{run} --out run --force"));
}
