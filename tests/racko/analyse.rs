//! `analyse racko`, and `replay --analyse` of a game of Rack-O.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const RACK: &str = "--rack 2,5,9,12,37,20,25,29,33,38";

fn actions(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.json(&format!("analyse {flags} --worlds 100"))["actions"].as_array().unwrap().clone()
}

fn value(action: &Value) -> f64 {
    action["value"].as_f64().unwrap()
}

#[test]
fn the_winning_action_comes_first_and_every_legal_one_has_its_interval() {
    let sandbox = Sandbox::new();
    for (flags, best, count) in
        [("--drawn 16", json!(5), 11), ("--taken 16", json!(5), 10), ("--top 16", json!("take"), 2)]
    {
        let actions = actions(&sandbox, &format!("racko:cards=40 {RACK} {flags}"));
        assert_eq!((&actions[0]["action"], value(&actions[0]), actions.len()), (&best, 1.0, count));
        assert!(actions.is_sorted_by(|a, b| value(a) >= value(b)));
        let has_interval = |it: &Value| {
            it["value_low"].as_f64() < Some(value(it)) && it["loss_low"].as_f64() > Some(0.0)
        };
        assert!(actions[1..].iter().all(has_interval), "{actions:?}");
    }
}

#[test]
fn what_is_known_of_the_other_cards_counts() {
    let sandbox = Sandbox::new();
    let chance =
        |flags: &str| value(&actions(&sandbox, &format!("racko:cards=40 {RACK} {flags}"))[0]);
    let fresh = chance("--top 1");
    assert!(fresh > 0.9 && chance("--discards 13,14,15,16,17,18,1") < fresh - 0.08);
    assert_eq!(chance("--top 1 --stock 16,3,4,6,7,8,10,11,13,14,15,17,18,19,21,22,23,24,26"), 1.0);

    // The next seat goes out with the 37, which is the one card that it lacks.
    let flags = "racko:cards=40 --rack 2,5,9,12,37,20,1,29,33,38 --drawn 16 --opponent 3,4,6,7,8,10,11,36,13,39";
    let feeding = actions(&sandbox, flags).into_iter().find(|it| it["action"] == 5).unwrap();
    assert_eq!(value(&feeding), 0.0);
}

#[test]
fn between_equal_players_the_chances_are_even_on_average() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "simulate racko:cards=40 heuristic heuristic --seats fixed --games 24 --seed 1 --out run",
    );
    let exported = sandbox.ok("replay run --export").out;
    let decisions = exported.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let midway = decisions
        .filter(|it| it["view"]["decision"] == "draw" && (it["turn"] == 9 || it["turn"] == 10));
    let chances = Vec::from_iter(midway.map(|it| {
        let (rack, discards) = (&it["view"]["rack"], &it["view"]["discards"]);
        let flags = format!("racko:cards=40 --rack {rack} --discards {discards} --worlds 30");
        value(&sandbox.json(&format!("analyse {flags}"))["actions"][0])
    }));
    let mean = chances.iter().sum::<f64>() / chances.len() as f64;
    assert!(chances.len() > 40 && (0.42..0.66).contains(&mean), "{mean}");
}

#[test]
fn the_last_turn_of_a_round_is_known_for_one_and_a_short_limit_gets_a_warning() {
    let flags = format!("racko:cards=40,max_turns=3 {RACK} --discards 19,40,7,23,1,4 --worlds 200");
    let advice = Sandbox::new().json(&format!("analyse {flags}"));
    // Taking the 4 leaves the game unfinished. Of the 24 unseen cards, 6 would win.
    assert_eq!(value(&advice["actions"][1]), 0.5);
    assert!((value(&advice["actions"][0]) - 0.625).abs() < 0.04, "{advice}");
    assert!(advice["warnings"].to_string().contains("counts as half a win"));
}

#[test]
fn in_a_match_the_totals_decide_whether_to_go_out() {
    let best = |totals| {
        let flags = "racko:rules=official,bonus=true --rack 2,6,10,14,15,20,25,30,35,39 --declare";
        actions(&Sandbox::new(), &format!("{flags} --totals {totals}"))[0]["action"].clone()
    };
    assert_eq!(["450,300", "400,495"].map(best), ["out", "on"]);
}

#[test]
fn lists_read_as_they_are_typed_and_the_answer_needs_no_particular_threads() {
    let sandbox = Sandbox::new();
    let told =
        |rack: &str| sandbox.ok(&format!("analyse racko --rack {rack} --top 30 --worlds 30")).out;
    let plain = told("4,41,13,22,9,35,38,17,50,57 --threads 1");
    assert!(plain.contains("taken for the first turn") && plain.contains("take the 30"), "{plain}");
    assert_eq!(told("4 41 13 22 9 35 38 17 50 57"), plain);
    assert_eq!(told("'[4, 41, 13, 22, 9, 35, 38, 17, 50, 57]'"), plain);
}

#[test]
fn an_impossible_position_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (flags, reason) in [
        ("racko", "given by its cards"),
        ("racko 4453 RACK --top 1", "not as moves"),
        ("connect4 RACK", "is given as its moves"),
        ("racko RACK", "depends on the top discard"),
        ("racko --rack 1,2,3 --top 9", "a rack has 10 cards, not 3"),
        ("racko --rack 1,2,3,4,5,6,7,8,9,9 --top 20", "the 9 is in your rack twice"),
        ("racko --rack 1,two --top 9", "not 'two'"),
        ("racko:cards=40 RACK --top 41", "has the cards 1 to 40"),
        ("racko RACK --drawn 0", "has the cards 1 to 60"),
        ("racko RACK --top 5", "both in your rack and among the discards"),
        ("racko RACK --top 1 --discards 1,3", "the top one, 1, comes last"),
        ("racko RACK --drawn 1 --taken 3", "only one of these"),
        ("racko RACK --top 1 --taken 1", "no longer the top discard"),
        ("racko:max_turns=1 RACK --discards 1,3,4", "the round would have ended"),
        ("racko RACK --declare", "only with bonus=true"),
        ("racko:rules=official,bonus=true RACK --declare", "cannot go out"),
        ("racko:cards=40 RACK --table 3 --discards 1,3,4,6,7,8,10,11,13,14", "at most 9 discards"),
        ("racko RACK --top 1 --stock 3,4", "the stock has 39 cards, not 2"),
        ("racko:recycle=shuffle RACK --top 1 --stock 3", "nobody knows the order"),
        ("racko RACK --top 1 --opponent .,x", "10 slots, not 2"),
        ("racko RACK --top 1 --opponent y", "not 'y'"),
        ("racko RACK --top 1 --opponent . --opponent .", "1 other seat, not 2"),
        ("racko RACK --top 1 --opponent 3,4,6,7,8,10,11,13,14,15", "would have gone out"),
        ("racko --rack 1,2,3,4,5,6,7,8,9,10 --discards 20,21,22,23", "would have gone out"),
        ("racko RACK --top 1 --totals 0,0", "only rules=official"),
        ("racko:rules=official RACK --top 1 --totals 75", "each of 2 seats, not 1"),
        ("racko:rules=official RACK --top 1 --totals 75,32", "multiple of 5"),
        ("racko:rules=official RACK --top 1 --totals 505,30", "the match is over"),
        ("racko RACK --top 1 --worlds 2", "worlds must be 30 to"),
    ] {
        sandbox.refuses(&format!("analyse {}", flags.replace("RACK", RACK)), 2, reason);
    }
}

#[test]
fn a_replay_marks_the_weak_players_decisions_and_gives_the_runs_own_luck() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate racko:cards=40 slots expert --games 2 --seed 3 --adjust-luck --out run");
    let told = sandbox.ok("replay run --game 0 --analyse").out;
    let marked = |name: &str| {
        let turns =
            told.split("\nTurn ").filter(|turn| turn.lines().next().unwrap().ends_with(name));
        turns.filter(|turn| turn.contains("?? It cost ")).count()
    };
    assert!(marked("slots") > marked("expert"), "{told}");
    let luck = 100.0 * crate::sandbox::number(&sandbox.rows("run/games.csv")[0], "luck_1");
    assert!(
        told.contains(&format!("For seat 1, slots, luck was worth {luck:+.1} points")),
        "{told}"
    );
}
