use crate::sandbox::Sandbox;

const POOR: &str = "heuristic:centre=10,threat=0,parity=0,fork=0,deny=0";

#[test]
fn poor_parameters_recover_the_strength_of_the_defaults() {
    let sandbox = Sandbox::new();
    let tuned = sandbox.json(&format!(
        "tune connect4 {POOR} --against heuristic --games 300k --seed 1 --out t.toml"
    ));
    assert!(
        tuned["score_before"].as_f64() < Some(0.35) && tuned["gain_low"].as_f64() > Some(0.1),
        "{tuned}"
    );
    let check = sandbox.json("simulate connect4:opening=4 t.toml heuristic --games 20k --seed 2");
    let score = check["players"][0]["score_rate"].as_f64().unwrap();
    assert!(
        score > 0.47 && (score - tuned["score_after"].as_f64().unwrap()).abs() < 0.02,
        "{score} {tuned}"
    );
}

#[test]
fn the_result_is_the_same_on_any_thread_count_and_only_named_parameters_move() {
    let sandbox = Sandbox::new();
    for threads in [1, 3] {
        let tune =
            "tune connect4 heuristic:fork=7 --against tactical --only centre --games 5k --seed 1";
        sandbox.ok(&format!("{tune} --threads {threads} --out {threads}.toml"));
    }
    let file = sandbox.read("1.toml");
    assert_eq!(file, sandbox.read("3.toml"));
    assert!(
        file.contains("fork = 7.0") && file.contains("centre = ") && !file.contains("parity"),
        "{file}"
    );
}

#[test]
fn no_gain_is_said_plainly() {
    // Whoever moves first wins at once here, whatever its parameters.
    let tune =
        "tune connect4:from=121212 heuristic --against tactical --games 2k --seed 1 --out t.toml";
    assert!(Sandbox::new().ok(tune).out.contains("There is no gain"));
}

#[test]
fn a_search_that_cannot_work_is_refused_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.write("kept.toml", "mine");
    for (words, status, message) in [
        ("random --out t.toml", 2, "random has no parameter to tune"),
        ("heuristic --only centr --out t.toml", 2, "did you mean 'centre'?"),
        ("alphabeta --only depth --out t.toml", 2, "depth is not tuned"),
        ("heuristic --games 100 --out t.toml", 2, "needs at least 1,600 games"),
        ("heuristic --out t.txt", 2, "ends in .toml"),
        ("heuristic --out kept.toml", 1, "add --force"),
    ] {
        sandbox.refuses(&format!("tune connect4 --against tactical {words}"), status, message);
    }
    assert_eq!(sandbox.read("kept.toml"), "mine");
}

/// Writes an agent that answers with no column when `is_tripped`, a Python expression.
fn write_agent(sandbox: &Sandbox, is_tripped: &str) {
    let column = "next(column for column in range(7) if not seen.board[column])";
    sandbox
        .write("agent.py", format!("def act(seen):\n    return 9 if {is_tripped} else {column}\n"));
}

const AGAINST_AGENT: &str =
    "tune connect4 heuristic --against kaggle:agent.py --games 1600 --seed 1 --out t.toml";

#[test]
fn a_deal_that_trips_an_opponent_for_every_candidate_gets_a_warning_and_no_more() {
    let sandbox = Sandbox::new();
    write_agent(&sandbox, "seen.step < 6 and seen.board[28]");
    let told = sandbox.ok(AGAINST_AGENT).err;
    let (_, count) = told.split_once("kaggle:agent.py forfeited ").expect(&told);
    assert!(count.split(' ').next().unwrap().parse::<u32>().unwrap() >= 32, "{told}");
}

#[test]
fn a_broken_opponent_stops_the_search_at_once() {
    let sandbox = Sandbox::new();
    write_agent(&sandbox, "True");
    sandbox.refuses(AGAINST_AGENT, 1, "kaggle:agent.py forfeited 20 games in a row");
    let bot = "for line in open(0):\n    if '\"start\"' in line or '\"legal\"' in line:\n        \
               print('{\"ready\": true, \"action\": \"fold\"}', flush=True)\n";
    sandbox.write("bot.py", bot);
    let tune = "tune racko heuristic --against 'cmd:python3 bot.py' --games 4k --out t.toml";
    sandbox.refuses(&format!("{tune} --table 3"), 1, "forfeited 20 games in a row");
}

#[test]
fn a_search_that_is_interrupted_at_once_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", "mine");
    // The agent interrupts the search from its first game.
    write_agent(&sandbox, "__import__('os').kill(int(open('pid').read()), 15)");
    let ran = sandbox.shell(&format!("echo $$ > pid; exec $0 {AGAINST_AGENT} --force"));
    assert!(ran.err.contains("before there were parameters to keep"), "{}", ran.err);
    assert_eq!((ran.status, sandbox.read("t.toml").as_str()), (Some(130), "mine"));
}
