use std::collections::BTreeMap;

use itertools::Itertools;
use parlour::connect4::Board;

use crate::sandbox::{Row, Sandbox, number};

const RUNS: [&str; 4] = [
    "connect4:opening=3 heuristic random --games 6000 --record moves",
    "racko:max_turns=12 slots random slots --games 3000",
    "racko:rules=official,bonus=true,recycle=shuffle heuristic slots slots slots --games 40",
    "racko:rules=official,partners=true slots slots --games 300 --seats fixed",
];

#[test]
fn csv_files_are_byte_identical_on_1_2_and_7_threads() {
    for run in RUNS {
        let sandbox = Sandbox::new();
        for threads in [1, 2, 7] {
            sandbox.ok(&format!("simulate {run} --seed 3 --threads {threads} --out {threads}"));
        }
        sandbox.assert_same_csv("1", "2");
        sandbox.assert_same_csv("1", "7");
    }
}

#[test]
fn the_small_files_add_up_to_games_csv() {
    for run in RUNS {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("simulate {run} --seed 4 --out run"));
        let games = sandbox.rows("run/games.csv");
        let count = |column: &str, value: &str| {
            games.iter().filter(|it| it[column] == value).count() as f64
        };
        assert!(games.iter().enumerate().all(|(index, row)| number(row, "game") == index as f64));
        for player in sandbox.rows("run/summary.csv") {
            let (wins, level) = (count("winner", &player["player"]), count("winner", ""));
            let total = games.len() as f64;
            let found =
                ["games", "wins", "draws", "unfinished", "losses"].map(|it| number(&player, it));
            let (draws, unfinished) = (count("outcome", "draw"), count("outcome", "unfinished"));
            assert_eq!(found, [total, wins, draws, unfinished, total - wins - level], "{run}");
            assert!((number(&player, "score_rate") - (wins + level / 2.0) / total).abs() < 1e-6);
        }
        for seat in &sandbox.rows("run/seats.csv")[..2] {
            assert_eq!(number(seat, "wins"), count("winner_seat", &seat["seat"]));
        }
        let lengths = sandbox.rows("run/lengths.csv").into_iter();
        let lengths = lengths.map(|row| (row["turns"].clone(), number(&row, "games") as usize));
        let counted = games.iter().map(|row| row["turns"].clone()).counts();
        assert_eq!(lengths.collect::<BTreeMap<_, _>>(), counted.into_iter().collect());
        let manifest = sandbox.manifest("run");
        assert_eq!(manifest["games_csv_bytes"], sandbox.read("run/games.csv").len());
        assert_eq!((&manifest["status"], &manifest["format"]), (&"finished".into(), &2.into()));
    }
}

#[test]
fn the_columns_are_the_documented_ones() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate racko:rules=official slots slots --games 2 --record moves --out run");
    let header =
        |file: &str| sandbox.read(&format!("run/{file}.csv")).lines().next().unwrap().to_owned();
    assert_eq!(
        header("games"),
        "game,deal,outcome,winner,winner_seat,turns,player_1,player_2,rounds,score_1,score_2,\
         forfeit_seat,forfeit_reason,moves"
    );
    assert_eq!(
        header("summary"),
        "player,games,wins,draws,losses,unfinished,forfeits,win_rate,win_rate_low,win_rate_high,\
         score_rate,elo,elo_low,elo_high,mean_turns,player_spec,game_spec,seed,first_seat_win_rate,\
         adjusted_score_rate,adjusted_low,adjusted_high"
    );
    assert_eq!(header("seats"), "seat,games,wins,win_rate,win_rate_low,win_rate_high");
    assert_eq!(header("lengths"), "turns,games");
    assert_eq!(sandbox.manifest("run")["game"]["options"]["cards"], 40);
}

#[test]
fn recorded_moves_lead_to_the_recorded_result_from_the_deals_opening() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate connect4:opening=4 random tactical --games 500 --record moves --out run");
    let games = sandbox.rows("run/games.csv");
    for row in &games {
        let board: Board = row["moves"].parse().unwrap();
        let winner = board.winner().map(|seat| seat.to_string()).unwrap_or_default();
        assert_eq!(
            (winner, board.plies() as f64),
            (row["winner_seat"].clone(), number(row, "turns"))
        );
    }
    for (first, second) in games.iter().tuples::<(&Row, &Row)>() {
        assert_eq!(first["moves"][..4], second["moves"][..4]);
        assert_eq!((&first["deal"], &first["player_1"]), (&second["deal"], &second["player_2"]));
    }
}

#[test]
fn a_longer_run_begins_with_the_shorter_and_another_seed_differs() {
    let sandbox = Sandbox::new();
    for (name, flags) in
        [("short", "30 --seed 1"), ("long", "90 --seed 1"), ("other", "90 --seed 2")]
    {
        sandbox.ok(&format!("simulate racko slots slots slots --games {flags} --out {name}"));
    }
    assert!(sandbox.read("long/games.csv").starts_with(&sandbox.read("short/games.csv")));
    assert_ne!(sandbox.read("long/games.csv"), sandbox.read("other/games.csv"));
}

#[test]
fn a_chosen_seed_is_printed_and_repeats_the_run() {
    let sandbox = Sandbox::new();
    let first = sandbox.ok("simulate connect4 random random --games 101 --out first");
    let seed = sandbox.manifest("first")["seed"].as_u64().unwrap();
    assert!(
        seed < 10_u64.pow(15) && first.err.contains(&format!("--seed {seed}")),
        "{}",
        first.err
    );
    assert!(first.err.contains("101 games rounded up to 102"), "{}", first.err);
    let again =
        sandbox.ok(&format!("simulate connect4 random random --games 102 --seed {seed} -q"));
    assert_eq!(again.err, "");
    assert_eq!(first.out, again.out);
}

#[test]
fn csv_and_json_output_hold_the_rows_of_summary_csv() {
    let sandbox = Sandbox::new();
    let run = "simulate racko slots random --games 50 --seed 1";
    let printed = sandbox.ok(&format!("{run} --format csv --record none --out run")).out;
    assert_eq!(printed, sandbox.read("run/summary.csv"));
    assert!(!sandbox.path("run/games.csv").exists());
    let bare = sandbox.ok(&format!("{run} --format csv --no-header")).out;
    assert_eq!(bare, printed.split_once('\n').unwrap().1);

    let json = sandbox.json(run);
    let (winner, row) = (&json["players"][0], &sandbox.rows("run/summary.csv")[0]);
    assert_eq!((&json["games"], &winner["wins"]), (&50.into(), &50.into()));
    assert_eq!((&row["elo"][..], &row["elo_high"][..]), ("", ""));
    assert!(winner["elo"].is_null() && winner["elo_low"] == number(row, "elo_low"));
}

#[test]
fn names_and_keys_ignore_case_and_punctuation() {
    let sandbox = Sandbox::new();
    let seats = |specs: &str| sandbox.json(&format!("simulate {specs} --seed 1"))["seats"].clone();
    let plain = seats("connect4:opening=2 random tactical");
    assert_eq!(seats("Connect-4:OPENING=2 RANDOM Tactical"), plain);
    assert_eq!(seats("'connect_four: opening = 2' random tactical"), plain);
}

#[test]
fn labels_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.ok(r#"simulate racko '=1+1=slots' 'a,"b" é=slots' slots slots --games 40 --out run"#);
    let labels = ["'=1+1", "a,\"b\" é", "slots", "slots_2"];
    assert!(sandbox.rows("run/summary.csv").iter().map(|row| &row["player"]).eq(labels));
    let first = &sandbox.rows("run/games.csv")[0];
    assert!((1..=4).map(|seat| &first[&format!("player_{seat}")]).eq(labels));
}

#[test]
fn unfinished_and_repeated_games_are_explained() {
    let sandbox = Sandbox::new();
    let stalled = sandbox.ok("simulate racko random random --games 100 --seed 1").err;
    assert!(stalled.contains("were unfinished") && stalled.contains("max_turns"), "{stalled}");
    let repeated = sandbox.ok("simulate connect4 heuristic heuristic --games 1000 --seed 1").err;
    assert!(
        repeated.contains("same game over again") && repeated.contains("opening=4"),
        "{repeated}"
    );
    let varied =
        sandbox.ok("simulate connect4:opening=4 heuristic heuristic --games 1000 --seed 1").err;
    assert!(!varied.contains("warning"), "{varied}");
}

#[test]
fn list_shows_options_with_defaults_and_ranges() {
    let listed = Sandbox::new().ok("list rack-o").out;
    let line = listed.lines().find(|line| line.contains("max_turns")).unwrap();
    assert!(line.contains("max_turns=200") && line.contains("1 to 10000"), "{line}");
    assert!(listed.contains("slots:") && !listed.contains("tactical"), "{listed}");
}
