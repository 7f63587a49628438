use crate::sandbox::Sandbox;

#[test]
fn a_stronger_player_passes_and_a_weaker_one_fails() {
    let sandbox = Sandbox::new();
    let passed = sandbox.json("compare connect4 heuristic tactical --seed 1");
    assert_eq!(
        (&passed["verdict"], &passed["game_spec"]),
        (&"stronger".into(), &"connect4:opening=4".into())
    );
    assert!(
        passed["llr"].as_f64() >= Some(2.944) && passed["games"].as_u64() < Some(1000),
        "{passed}"
    );

    let failed = sandbox.ok("compare connect4:opening=2 tactical heuristic --seed 1");
    assert!(failed.out.contains("tactical is weaker than heuristic: -"), "{}", failed.out);
    assert!(failed.out.contains("Keep heuristic.") && !failed.err.contains("opening=4"));
}

#[test]
fn a_test_of_being_no_worse_says_just_that() {
    let ran = Sandbox::new().ok("compare racko heuristic slots --seed 1 --elo0 -5 --elo1 0");
    assert!(
        ran.out.contains("heuristic is no worse than slots, to within 5 Elo: +"),
        "{}",
        ran.out
    );
}

#[test]
fn it_stops_at_the_same_game_on_any_thread_count() {
    let sandbox = Sandbox::new();
    for threads in [1, 2, 7] {
        sandbox
            .ok(&format!("compare racko slots slots --seed 2 --threads {threads} --out {threads}"));
        sandbox.ok(&format!(
            "compare connect4 random random --seed 2 --threads {threads} --out c{threads}"
        ));
    }
    for (one, many) in [("1", "2"), ("1", "7"), ("c1", "c2"), ("c1", "c7")] {
        sandbox.assert_same_csv(one, many);
    }
    assert!(sandbox.manifest("c1")["games_done"].as_u64() < Some(200_000));
}

#[test]
fn an_undecided_test_can_be_extended_to_the_verdict_of_a_straight_run() {
    let sandbox = Sandbox::new();
    let compare = "compare connect4 random random --seed 3";
    let capped = sandbox.json(&format!("{compare} --max-games 100 --out capped"));
    assert_eq!((&capped["verdict"], &capped["games"]), (&"undecided".into(), &100.into()));
    sandbox.ok("resume capped --games 200k");
    sandbox.ok(&format!("{compare} --out straight"));
    sandbox.assert_same_csv("capped", "straight");
    assert_eq!(sandbox.manifest("capped")["llr_path"], sandbox.manifest("straight")["llr_path"]);
    sandbox.refuses("resume capped --games 1M", 2, "has its verdict");
}

#[test]
fn a_verdict_from_fixed_seats_comes_with_a_caution() {
    let ran = Sandbox::new().ok("compare connect4:opening=0 random random --seats fixed --seed 1");
    assert!(ran.out.contains("any lead may be the seat's"), "{}", ran.out);
}

#[test]
fn hypotheses_that_make_no_test_are_refused() {
    let sandbox = Sandbox::new();
    for (flags, message) in [
        ("--elo0 10 --elo1 10", "elo1 must be above elo0"),
        ("--elo0 nan", "must be -1000 to 1000"),
        ("--alpha 0", "above 0 and below 0.5"),
        ("--beta 5", "above 0 and below 0.5"),
    ] {
        sandbox.refuses(&format!("compare racko slots slots {flags}"), 2, message);
    }
}
