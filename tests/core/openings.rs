use itertools::Itertools;

use crate::sandbox::{Sandbox, number};

const OPENINGS: [&str; 5] = ["dd", "", "abc", "gfed", "d"];
const DETERMINISTIC: &str = "alphabeta:depth=2 alphabeta:depth=3";

fn with_list() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("list.txt", "44\n-\n123\n7654 # a remark\nd\n");
    sandbox
}

/// The first `count` openings of four moves.
fn long_list(count: usize) -> String {
    let openings = std::iter::repeat_n('1'..='7', 4).multi_cartesian_product();
    openings.take(count).map(String::from_iter).join("\n")
}

#[test]
fn each_opening_is_played_from_both_seats_and_has_its_own_results() {
    let sandbox = with_list();
    let run = "simulate connect4 tactical random --openings list.txt --games 206 --seed 1";
    let json = sandbox.json(&format!("{run} --record moves --out run"));
    let (games, openings) = (sandbox.rows("run/games.csv"), sandbox.rows("run/openings.csv"));
    assert_eq!(openings.len(), OPENINGS.len());
    for (index, row) in openings.iter().enumerate() {
        let own =
            games.iter().filter(|game| number(game, "deal") as usize % 5 == index).collect_vec();
        assert!(own.iter().all(|game| game["moves"].starts_with(OPENINGS[index])));
        let count = |column: &str, value| own.iter().filter(|game| game[column] == value).count();
        assert_eq!(2 * count("player_1", "random"), own.len());
        for (column, expected) in [
            ("games", own.len()),
            ("seat_1_wins", count("winner_seat", "1")),
            ("seat_2_wins", count("winner_seat", "2")),
            ("draws", count("outcome", "draw")),
            ("player_1_wins", count("winner", "tactical")),
            ("player_2_wins", count("winner", "random")),
        ] {
            assert_eq!(number(row, column) as usize, expected, "{column} of {row:?}");
            assert_eq!(json["openings"][index][column], expected);
        }
    }
    let table = sandbox.ok(run).out;
    let shown = table.lines().find(|line| line.starts_with("gfed")).unwrap().split_whitespace();
    assert_eq!(shown.take(3).join(" "), format!("gfed 40 {}", openings[3]["seat_1_wins"]));
}

#[test]
fn an_opening_plays_the_games_that_from_does() {
    let sandbox = Sandbox::new();
    sandbox.write("list.csv", "name,line\ncentre,3324\n");
    let flags = "heuristic random --games 50 --seed 1 --record moves";
    sandbox.ok(&format!(
        "simulate connect4 {flags} --openings list.csv --column line --from-zero --out a"
    ));
    sandbox.ok(&format!("simulate connect4:from=4435 {flags} --out b"));
    assert_eq!(sandbox.read("a/games.csv"), sandbox.read("b/games.csv"));
}

#[test]
fn a_run_resumes_shards_and_verifies_without_its_list() {
    for run in [
        "simulate connect4 tactical random",
        "simulate connect4 tactical random --record none",
        "tournament connect4 tactical random heuristic --record moves",
    ] {
        let sandbox = with_list();
        let run = format!("{run} --openings list.txt --seed 1");
        sandbox.ok(&format!("{run} --games 1400 --threads 1 --out whole"));
        sandbox.ok(&format!("{run} --games 14 --out longer"));
        for shard in 1..=3 {
            sandbox.ok(&format!("{run} --games 1400 --shard {shard}/3 --out {shard}"));
        }
        std::fs::remove_file(sandbox.path("list.txt")).unwrap();
        sandbox.ok("resume longer --games 1400 --threads 3");
        sandbox.ok("merge 3 1 2 --out merged");
        for folder in ["longer", "merged"] {
            sandbox.assert_same_csv(folder, "whole");
            assert_eq!(sandbox.manifest(folder)["tally"], sandbox.manifest("whole")["tally"]);
            sandbox.ok(&format!("replay {folder} --verify"));
        }
        sandbox.ok("replay 2 --verify");
    }
}

#[test]
fn rows_that_were_cut_off_are_played_again() {
    let sandbox = with_list();
    for out in ["whole", "cut"] {
        sandbox.ok(&format!(
            "simulate connect4 random random --openings list.txt --games 3000 --seed 1 --out {out}"
        ));
    }
    sandbox.edit("cut/games.csv", |text| text[..text.len() * 3 / 4].to_owned());
    sandbox.ok("resume cut");
    sandbox.assert_same_csv("cut", "whole");
    sandbox.edit("cut/openings.csv", |text| text.replace(",600,", ",601,"));
    sandbox.refuses("replay cut --verify", 1, "openings.csv");
}

#[test]
fn a_replay_starts_after_the_opening() {
    let sandbox = with_list();
    sandbox.ok("simulate connect4 random random --openings list.txt --games 10 --seed 1 --out run");
    let first = sandbox.ok("replay run --game 6 --export").out;
    assert!(first.lines().next().unwrap().contains(r#""moves":"7654""#), "{first}");
    let shown = sandbox.ok("replay run --game 6").out;
    assert!(shown.contains("Turn 5") && !shown.contains("Turn 4"), "{shown}");
}

#[test]
fn the_folders_own_list_repeats_the_run_and_another_list_is_another_run() {
    let sandbox = with_list();
    let run = "compare connect4 tactical random --seed 1";
    sandbox.ok(&format!("{run} --openings list.txt --out run"));
    sandbox.ok(&format!("{run} --openings run/openings.csv --out again"));
    sandbox.assert_same_csv("run", "again");
    sandbox.edit("list.txt", |text| text.replace("123", "124"));
    sandbox.refuses(
        &format!("{run} --openings list.txt --out run --resume"),
        1,
        "openings differs",
    );
}

#[test]
fn slurms_script_plays_the_list() {
    let sandbox = with_list();
    let run = "simulate connect4 random random --openings list.txt --games 40 --seed 1";
    sandbox
        .write("job.sh", sandbox.ok(&format!("slurm --shards 2 --print -- {run} --out run")).out);
    let ran = sandbox.shell("for i in 1 2; do SLURM_ARRAY_TASK_ID=$i bash job.sh || exit; done; sed -n 's/^#   //p' job.sh | bash");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    sandbox.ok(&format!("{run} --out straight"));
    sandbox.assert_same_csv("run", "straight");
    sandbox.refuses(
        &format!("slurm --shards 2 -- {} --out b", run.replace("list.txt", "-")),
        2,
        "name a file",
    );
}

#[test]
fn a_list_that_cannot_be_played_is_refused_before_the_folder_is_made() {
    let sandbox = with_list();
    sandbox.write("bad.txt", "44\n1212121\n48\n");
    sandbox.write("empty.txt", "");
    for (words, status, cause) in [
        ("connect4:opening=2 --openings list.txt", 2, "already say how games begin"),
        ("connect4:from=44 --openings list.txt", 2, "already say how games begin"),
        ("racko --openings list.txt", 2, "takes no openings"),
        ("connect4 --openings bad.txt", 1, "bad.txt, line 2: '1212121': the game is over"),
        ("connect4 --openings empty.txt", 1, "found no position"),
        ("connect4 --from-zero", 2, "--openings"),
    ] {
        sandbox.refuses(&format!("simulate {words} random random --out run"), status, cause);
        assert!(!sandbox.path("run").exists());
    }
}

#[test]
fn intervals_that_count_a_game_twice_come_with_a_warning() {
    let sandbox = Sandbox::new();
    let warnings = |list: String, words: String| {
        sandbox.write("list.txt", list);
        sandbox.json(&format!("{words} --openings list.txt --seed 1"))["warnings"].to_string()
    };
    let simulate = |players, games| format!("simulate connect4 {players} --games {games}");
    // The second list is longer than the sample in which any run looks for repeats.
    for (listed, games) in [(5, 14), (600, 2400)] {
        let told = warnings(long_list(listed), simulate(DETERMINISTIC, games));
        assert!(
            told.contains(&format!(
                "too narrow; list more openings, or play at most {}",
                if listed == 5 { "10" } else { "1,200" }
            )),
            "{told}"
        );
    }
    let cup = format!("tournament connect4 random {DETERMINISTIC} --games 100");
    assert!(warnings(long_list(10), cup).contains("too narrow"));
    let twice = format!("{0}\n{0}", long_list(30));
    assert!(warnings(twice, simulate(DETERMINISTIC, 120)).contains("30 of the 60 openings"));

    assert_eq!(warnings(long_list(30), simulate(DETERMINISTIC, 60)), "[]");
    assert_eq!(warnings(long_list(1), simulate("tactical random", 1000)), "[]");
}
