//! Agents that rely on starting from the empty board are found out, and random ones are not.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_has};

/// `choose` wins if it can on the board that it is given, else blocks, else asks `otherwise`.
const TACTICS: &str = "
import random
def landing(board, c): return max([i for i in range(c, 42, 7) if not board[i]], default=c)
def wins(board, c, mark):
    row = landing(board, c) // 7
    def run(dr, dc, n=1):
        r, k = row + n * dr, c + n * dc
        return n - 1 if not (0 <= r < 6 and 0 <= k < 7) or board[7 * r + k] != mark else run(dr, dc, n + 1)
    return any(run(a, b) + run(-a, -b) >= 3 for a, b in [(0, 1), (1, 0), (1, 1), (1, -1)])
def free(obs): return [c for c in (3, 2, 4, 1, 5, 0, 6) if not obs.board[c]]
def choose(obs, board, otherwise):
    urgent = [c for mark in (obs.mark, 3 - obs.mark) for c in free(obs) if wins(board, c, mark)]
    return urgent[0] if urgent else otherwise(free(obs))
first = lambda columns: columns[0]
";

/// Adds one new disc a turn to a board of its own, and breaks ties with `OTHERWISE`.
const TRACKER: &str = "
own, seen = [0] * 42, [0] * 42
def agent(obs):
    for i in [i for i in range(42) if obs.board[i] != seen[i]][:1]:
        own[landing(own, i % 7)] = 3 - obs.mark
    column = choose(obs, own, OTHERWISE)
    seen[:] = obs.board
    own[landing(own, column)] = seen[landing(seen, column)] = obs.mark
    return column";

const SETS_UP: &str = "
def agent(obs):
    global order
    if obs.step < 2: order = first
    return choose(obs, obs.board, order)";

fn sandbox_with(agent: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", format!("{TACTICS}{agent}"));
    sandbox
}

fn json(sandbox: &Sandbox, words: &str) -> Value {
    let ran = sandbox.run(&format!("{words} --format json --threads 1"), &[]).exits(0);
    serde_json::from_str(&ran.stdout).unwrap()
}

fn stored_opening(sandbox: &Sandbox, folder: &str) -> Value {
    let manifest: Value =
        serde_json::from_str(&sandbox.read(&format!("{folder}/run.json"))).unwrap();
    manifest["game"]["options"]["opening"].clone()
}

#[test]
fn check_warns_of_an_agent_that_crashes_or_plays_worse() {
    let fails_later = "
calls = []
def agent(obs):
    calls.append(obs.step)
    assert len(calls) < 3 or calls[0] < 2
    return choose(obs, obs.board, random.choice)";
    let loses_its_weights = "
weights = [0] * 42
def agent(obs):
    if obs.step < 2: weights[:] = [-abs(i % 7 - 3) - abs(i // 7 - 2.6) for i in range(42)]
    worth = lambda column: weights[landing(obs.board, column)]
    return choose(obs, obs.board, lambda columns: max(sorted(columns), key=worth))";
    for (agent, fault) in [
        (SETS_UP, "forfeits when it joins a game midway (it raised NameError"),
        (fails_later, "forfeits when it joins a game midway (it raised AssertionError"),
        (&TRACKER.replace("OTHERWISE", "first"), "plays worse when it joins"),
        (&TRACKER.replace("OTHERWISE", "random.choice"), "plays worse when it joins"),
        (loses_its_weights, "plays worse when it joins"),
    ] {
        let ran = sandbox_with(agent).run("check connect4 kaggle:a.py --games 2 --strict", &[]);
        ran.exits(1).prints(&format!("warning: kaggle:a.py {fault}"));
    }
}

#[test]
fn an_agent_that_is_only_random_or_careless_keeps_the_openings() {
    for agent in [
        "def agent(obs): return choose(obs, obs.board, first)",
        "def agent(obs): return choose(obs, obs.board, random.choice)",
        "def agent(obs): return random.choice(free(obs))",
        "def agent(obs): return random.randrange(7)",
        "random.seed(42)\ndef agent(obs): return random.choice(free(obs))",
        "dice = random.Random(0)\ndef agent(obs): return choose(obs, obs.board, dice.choice)",
    ] {
        let sandbox = sandbox_with(agent);
        sandbox.run("tournament connect4 kaggle:a.py easy --games 2 --out run", &[]).exits(0);
        assert_eq!(stored_opening(&sandbox, "run"), 4, "{agent}");
    }
}

#[test]
fn the_default_opening_gives_way_in_every_shard_and_when_the_command_is_repeated() {
    let sandbox = sandbox_with(SETS_UP);
    let words = "tournament connect4 kaggle:a.py easy --games 8 --seed 1 --threads 1";
    for shard in [1, 2] {
        let ran = sandbox.run(&format!("{words} --shard {shard}/2 --out {shard}"), &[]).exits(0);
        let ran = ran.complains("midway").complains("so every game starts from the beginning");
        assert!(!ran.stderr.contains("opening=4"), "{}", ran.stderr);
    }
    sandbox.run("merge 1 2 --out run", &[]).exits(0);
    assert_eq!(stored_opening(&sandbox, "run"), 0);
    assert_eq!(sandbox.column("forfeit_reason"), [""; 8]);
    sandbox.run(&format!("{words} --out run --resume"), &[]).exits(0).complains("already finished");

    sandbox.run("compare connect4 kaggle:a.py random --seed 1 --out test", &[]).exits(0);
    assert_eq!(stored_opening(&sandbox, "test"), 0);
}

#[test]
fn a_start_that_the_user_chose_is_kept_and_the_results_carry_a_warning() {
    let sandbox = sandbox_with(&TRACKER.replace("OTHERWISE", "first"));
    let warnings = |words: &str| json(&sandbox, words)["warnings"].to_string();
    for start in ["simulate connect4:from=4453", "tournament connect4:opening=6"] {
        let words = format!("{start} kaggle:a.py easy --games 4 --seed 1");
        assert_has(&warnings(&words), "kaggle:a.py plays worse when it joins a game midway");
    }
    assert_has(&warnings("grade kaggle:a.py --positions 3 --phase end"), "midway");
    assert!(!warnings("simulate connect4 kaggle:a.py easy --games 4").contains("midway"));
}

#[test]
fn a_run_of_the_first_release_gets_the_warning_when_it_goes_on() {
    let sandbox = sandbox_with(&TRACKER.replace("OTHERWISE", "first"));
    json(&sandbox, "simulate connect4:opening=4 kaggle:a.py easy --games 2 --seed 1 --out run");
    let mut manifest: Value = serde_json::from_str(&sandbox.read("run/run.json")).unwrap();
    (manifest["format"], manifest["caveats"]) = (1.into(), Value::Array(Vec::new()));
    sandbox.write("run/run.json", manifest.to_string());
    assert_has(&json(&sandbox, "resume run --games 4")["warnings"].to_string(), "midway");
}
