use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{Edit, Sandbox};

const MATCH: &str =
    "simulate racko:rules=official,bonus=true,target=150 slots heuristic slots --games 12 --seed 1";

#[test]
fn a_game_shows_alike_from_its_moves_and_from_its_seed() {
    let sandbox = Sandbox::new();
    let shown = ["moves", "games", "none"].map(|record| {
        sandbox.ok(&format!("{MATCH} --record {record} --out {record}"));
        assert!(
            sandbox.ok(&format!("replay {record} --verify")).out.starts_with("12 games verified")
        );
        sandbox.ok(&format!("replay {record} --game 7")).out
    });
    assert!(shown.iter().all_equal());
    let row = &sandbox.rows("games/games.csv")[7];
    assert_eq!(shown[0].matches("\nTurn ").count().to_string(), row["turns"]);
    assert!(
        shown[0].contains("stock, from the top: ")
            && shown[0].ends_with(&format!("{} wins.\n", row["winner"]))
    );
    sandbox.refuses("replay games --game 12", 2, "holds games 0 to 11");
}

#[test]
fn a_row_that_the_game_does_not_bear_out_is_refused() {
    let sandbox = Sandbox::new();
    for (record, message) in
        [("games", "played again from its seed"), ("moves", "its moves do not lead there")]
    {
        sandbox.ok(&format!(
            "simulate connect4 random random --games 20 --seed 1 --record {record} --out {record}"
        ));
        let turns = &sandbox.rows(&format!("{record}/games.csv"))[0]["turns"];
        sandbox.edit(&format!("{record}/games.csv"), |text| {
            text.replacen(&format!(",{turns},"), ",43,", 1)
        });
        sandbox.refuses(&format!("replay {record} --game 0"), 1, message);
        sandbox.refuses(&format!("replay {record} --verify"), 1, message);
        sandbox.ok(&format!("replay {record} --game 1"));
    }
    let moves = &sandbox.rows("moves/games.csv")[2]["moves"];
    sandbox.edit("moves/games.csv", |text| text.replace(moves, "aaaaaaa"));
    sandbox.refuses("replay moves --game 2", 1, "move 7, 'a', is illegal");
}

#[test]
fn a_changed_rating_is_noticed() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament connect4 random tactical random --games 20 --seed 1 --out run");
    let elo = &sandbox.rows("run/ratings.csv")[0]["elo"];
    sandbox.edit("run/ratings.csv", |text| text.replace(elo, "9999.99"));
    sandbox.refuses("replay run --verify", 1, "run/ratings.csv, line 2");
}

#[test]
fn export_gives_each_decision_with_what_the_player_was_told() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{MATCH} --record moves --out run"));
    let exported = sandbox.ok("replay run --export").out;
    let lines =
        exported.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect_vec();
    for (game, row) in sandbox.rows("run/games.csv").iter().enumerate() {
        let own = lines.iter().filter(|line| line["game"] == game).collect_vec();
        assert_eq!(
            own.iter().map(|line| line["action"].to_string().replace('"', "")).join(" "),
            row["moves"]
        );
        for line in own {
            assert!(line["legal"].as_array().unwrap().contains(&line["action"]));
            assert_eq!(line["result"] == "win", line["player"] == row["winner"].as_str());
        }
    }
    let second_seat = lines.iter().find(|line| line["seat"] == 2).unwrap();
    assert_eq!(
        second_seat["events"].as_array().unwrap().iter().map(|it| &it["event"]).collect_vec(),
        ["deal", "turn"]
    );
    sandbox.ok(&format!("{MATCH} --out bare"));
    assert_eq!(sandbox.ok("replay bare --export").out, exported);
}

#[test]
fn analysis_marks_just_the_moves_that_the_solver_says_changed_the_outcome() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "simulate connect4:opening=12 random random --games 4 --seed 2 --record moves --out run",
    );
    let mut solver = parlour::connect4::Solver::new();
    for (game, row) in sandbox.rows("run/games.csv").iter().enumerate() {
        let mut outcome =
            |plies: usize| solver.solve(&row["moves"][..plies].parse().unwrap()).value().signum();
        let expected = (13..=row["moves"].len())
            .filter(|&turn| outcome(turn - 1) != -outcome(turn))
            .join(", ");
        let shown = sandbox.ok(&format!("replay run --game {game} --analyse")).out;
        let listed =
            shown.split_once("Turns that changed the outcome: ").map_or("", |(_, turns)| turns);
        assert_eq!(listed.trim_end_matches(".\n"), expected, "{shown}");
    }
}

#[test]
fn files_that_a_spreadsheet_saved_again_read_as_before() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{MATCH} --record moves --out run"));
    let read = || {
        ["replay run --export", "replay run --verify", "report run"]
            .map(|words| sandbox.ok(words))
            .map(|it| it.out + &it.err)
    };
    let before = read();
    sandbox.resave("run");
    assert_eq!(read(), before);
}

#[test]
fn a_folder_that_is_not_whole_is_explained() {
    let half = |text: &str| text[..text.len() / 2].to_owned();
    let cases: [(&str, Edit<'_>, &str); 6] = [
        ("games.csv", &half, "run/games.csv is cut short"),
        ("seats.csv", &|_| String::new(), "run/seats.csv has no header"),
        ("summary.csv", &|text| text.lines().take(2).join("\n"), "run/summary.csv is cut short"),
        ("run.json", &half, "run/run.json is cut short"),
        (
            "run.json",
            &|text| text.replace("\"format\": 2", "\"format\": 4"),
            "run/run.json has format 4, newer",
        ),
        (
            "run.json",
            &|text| text.replace("\"games_done\": 12", "\"games_done\": 9"),
            "do not add up",
        ),
    ];
    for (file, change, message) in cases {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{MATCH} --out run"));
        sandbox.edit(&format!("run/{file}"), change);
        sandbox.refuses("replay run --verify", 1, message);
        assert!(sandbox.run("report run").err.contains(message));
        std::fs::remove_file(sandbox.path(&format!("run/{file}"))).unwrap();
        sandbox.refuses("replay run --verify", 1, &format!("run/{file}"));
    }
}

#[test]
fn the_small_files_of_a_tournament_are_checked_and_made_again() {
    let swap = |text: &str| text.replace("ann", "?").replace("bob", "ann").replace('?', "bob");
    let cut = |text: &str| text[..text.rfind('.').unwrap()].to_owned();
    let cases: [(&str, Edit<'_>); 6] = [
        ("crosstable.csv", &|_| String::new()),
        ("crosstable.csv", &|text| text.lines().take(2).join("\n")),
        ("crosstable.csv", &|text| text.replacen("ann,bob", "bob,ann", 1)),
        ("ratings.csv", &swap),
        ("pairings.csv", &swap),
        ("summary.csv", &cut),
    ];
    let sandbox = Sandbox::new();
    sandbox.ok("tournament racko ann=heuristic bob=slots --games 40 --seed 1 --out run");
    for (file, change) in cases {
        let file = format!("run/{file}");
        let whole = sandbox.read(&file);
        sandbox.edit(&file, change);
        sandbox.refuses("replay run --verify", 1, &file);
        sandbox.ok("resume run");
        assert_eq!(sandbox.read(&file), whole);
    }
}

#[test]
fn a_cross_table_with_awkward_labels_survives_a_spreadsheet() {
    let sandbox = Sandbox::new();
    sandbox
        .ok("tournament racko a,b,c=heuristic Zoë=slots 007=slots --games 40 --seed 1 --out run");
    sandbox.edit("run/crosstable.csv", |text| {
        let text = text.replace(',', ";").replace('.', ",").replace("\"a;b;c\"", "a,b,c");
        text.replace('ë', "?").replace(";007", ";7").replace("\n007", "\n7")
    });
    sandbox.ok("replay run --verify");
}
