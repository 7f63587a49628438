//! What a run says about its results, and whether that survives its reader.

use parlour::{Registry, Simulation};
use serde_json::Value;

use crate::sandbox::Sandbox;

const LEAD: &str = "is unlikely to be chance";

fn warnings(json: &Value) -> Vec<&str> {
    json["warnings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}

#[test]
fn nine_wins_in_twelve_could_be_chance_and_twenty_in_twenty_are_a_lead() {
    let sandbox = Sandbox::new();
    let close = "connect4 random random --games 12 --seed 9";
    assert_eq!(sandbox.json(&format!("simulate {close}"))["players"][0]["games"], 12);
    assert!(sandbox.ok(&format!("simulate {close}")).out.contains("could be chance"));
    for command in ["simulate", "tournament"] {
        let run = format!("{command} racko slots random --games 20 --seed 1");
        assert_eq!(sandbox.json(&run)["players"][0]["wins"], 20);
        assert!(sandbox.ok(&run).out.contains(LEAD), "{run}");
    }
}

#[test]
fn a_lead_is_claimed_just_when_the_intervals_leave_out_a_tie() {
    let (registry, mut leads) = (Registry::builtin(), 0);
    for seed in 0..60 {
        let run = Simulation::new("racko", ["heuristic", "slots"]).games(4 + seed / 2).seed(seed);
        let summary = run.threads(1).run(&registry).unwrap();
        let is_apart = summary.players().iter().any(|player| player.win_rate.low > 0.5);
        let text = summary.to_string();
        let elos = text.lines().find(|line| line.starts_with("heuristic")).unwrap();
        let is_ahead = elos.contains("above +") || !elos.contains(" -");
        assert_eq!([text.contains(LEAD), is_ahead], [is_apart; 2], "{text}");
        leads += u32::from(is_apart);
    }
    assert!((10..50).contains(&leads), "{leads}");
}

#[test]
fn rounding_never_makes_a_rate_certain() {
    let run = Simulation::new("connect4:from=121212", ["tactical", "random"]).fixed_seats();
    let text = run.games(100_000).run(&Registry::builtin()).unwrap().to_string();
    assert!(text.contains("99.99 to 100.00%") && text.contains("0.00 to 0.01%"), "{text}");
}

#[test]
fn repeated_games_hold_back_the_advice_in_every_output() {
    let sandbox = Sandbox::new();
    let run = "compare connect4:opening=0 alphabeta:depth=2 alphabeta:depth=4 --seed 1 -q";
    let table = sandbox.ok(&format!("{run} --out run")).out;
    sandbox.ok("report run");
    for text in [table, sandbox.read("run/report.html")] {
        assert!(text.contains("same game over again") && text.contains("no advice"), "{text}");
        assert!(!text.contains("Prefer") && !text.contains("Keep"), "{text}");
    }
    let json = sandbox.json(run);
    assert!(json["repeat_rate"].as_f64() > Some(0.5) && json["prefer"].is_null(), "{json}");
    assert!(warnings(&json)[0].contains("connect4:opening=4"), "{json}");
    assert!(sandbox.ok(&format!("{run} --format csv")).err.contains("same game over again"));

    let sound = sandbox.json("compare connect4 tactical heuristic --seed 1");
    assert_eq!((&sound["prefer"], warnings(&sound)), (&"heuristic".into(), vec![]));
}

#[test]
fn a_test_that_stops_before_its_interval_agrees_gives_no_advice() {
    let run = "compare racko slots random --elo1 400 --alpha 0.3 --beta 0.3 --seed 1";
    let (table, json) = (Sandbox::new().ok(run).out, Sandbox::new().json(run));
    assert!(json["verdict"] == "stronger" && json["prefer"].is_null(), "{json}");
    assert!(table.contains("it is not known whether") && !table.contains("Prefer"), "{table}");
}

#[test]
fn self_play_says_that_its_games_are_copies_and_counts_each_once() {
    let run = |games| Simulation::new("racko", ["slots", "slots"]).games(games).seed(1);
    let twice = run(400).run(&Registry::builtin()).unwrap();
    let once = run(200).fixed_seats().run(&Registry::builtin()).unwrap();
    assert_eq!([twice.repeat_rate(), once.repeat_rate()], [Some(0.5), Some(0.0)]);
    assert!(twice.warnings()[0].starts_with("200 of the first 400 games repeat"));
    assert_eq!(once.warnings(), [""; 0]);
    assert_eq!(twice.seats()[0].win_rate, once.seats()[0].win_rate);
    // Clopper and Pearson's interval for 100 in 200.
    assert_eq!(format!("{:.4}", twice.players()[0].win_rate.low), "0.4287");
}

#[test]
fn a_bot_that_never_answers_is_not_the_fastest() {
    let sandbox = Sandbox::new();
    sandbox.write("stuck.sh", "read -r start; echo '{\"ready\": true}'; exec sleep 60\n");
    let run = "tournament connect4 random 'cmd:sh stuck.sh' --games 2 --move-time 50ms --seed 1";
    let json = sandbox.json(run);
    assert_eq!(json["players"][1]["forfeits"], 2);
    assert!(json["players"][1]["seconds_per_turn"].as_f64() >= Some(0.05), "{json}");
    assert!(warnings(&json)[0].contains("2 timeout"), "{json}");
}

#[test]
fn labels_that_would_be_misread_get_a_warning() {
    let labels = ["NA", "None", "0.1", "0.10", "007", "TRUE", "3/4", "12", "Nan", "v1.0"];
    let players = labels.map(|label| format!("{label}=random")).join(" ");
    let json = Sandbox::new().json(&format!("tournament connect4 {players} --games 2 --seed 1"));
    let named = |label: &&str| warnings(&json).concat().contains(&format!("'{label}'"));
    let named: Vec<&str> = labels.into_iter().filter(named).collect();
    assert_eq!(named, ["NA", "None", "0.10", "007", "TRUE", "3/4"]);
}

#[test]
fn the_number_of_a_repeated_label_is_not_part_of_another_number() {
    let players =
        "mcts:iterations=5 mcts:iterations=5 7=random 7=random connect4=random connect4=random";
    let json = Sandbox::new().json(&format!("tournament connect4 {players} --games 2"));
    let labels = [1, 3, 5].map(|index| &json["players"][index]["player"]);
    assert_eq!(labels, ["mcts:iterations=5#2", "7#2", "connect4_2"]);
}

#[test]
fn no_control_character_in_a_file_name_reaches_the_terminal() {
    let (sandbox, name) = (Sandbox::new(), "a\x1b[2J\u{9b}2J\r\u{202e}.toml");
    sandbox.write(name, "player = \"heuristic\"\n");
    let mut outputs = Vec::new();
    for format in ["table", "csv", "json"] {
        for command in [
            format!("simulate connect4 '{name}' random --games 4 --out '{name}.run' --force"),
            format!("tournament connect4 '{name}' random tactical '{name}.absent.toml' --games 4"),
            format!("resume '{name}.run'"),
            format!("grade '{name}' --positions 2"),
            format!("tune connect4 '{name}' --against random --games 4000 --out 'b{name}' --force"),
        ] {
            outputs.push(sandbox.ok(&format!("{command} --format {format}")));
        }
    }
    for command in ["report", "replay --verify", "replay --game 0", "replay --export"] {
        outputs.push(sandbox.ok(&format!("{command} '{name}.run'")));
    }
    outputs.push(sandbox.ok(&format!("check connect4 '{name}'")));
    for text in outputs.iter().flat_map(|ran| [&ran.out, &ran.err]) {
        assert!(!text.contains(['\x1b', '\u{9b}', '\r', '\u{202e}']), "{text:?}");
    }
    let json = sandbox.json(&format!("simulate connect4 '{name}' random --games 2"));
    assert_eq!(json["players"][0]["player_spec"], name);
}
