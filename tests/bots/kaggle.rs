//! Kaggle's ConnectX agents run unchanged.

use serde_json::json;

use crate::sandbox::{Ran, Sandbox, assert_has};

const FIRST_FREE: &str = "return [c for c in range(7) if obs.board[c] == 0][0]";

fn play(source: &str, words: &str) -> (Sandbox, Ran) {
    let sandbox = Sandbox::new();
    sandbox.write("agents/agent.py", source).write("agents/helper.py", "COLUMN = 0");
    let ran = sandbox.simulate(words, &["agent=kaggle:agents/agent.py", "random"]);
    (sandbox, ran)
}

/// With one move to make, in column 0, which wins.
const ONE_MOVE: &str = "connect4:from=121213 --games 1 --seats fixed";

#[test]
fn an_agent_sees_what_kaggle_would_show_it() {
    let source = "
import json
def agent(obs, config):
    assert obs.board == obs['board'] and config.inarow == config['inarow']
    print(json.dumps([obs, config]))
    return 0";
    let (sandbox, ran) = play(source, ONE_MOVE);
    ran.exits(0);
    let seen = &serde_json::from_str::<serde_json::Value>(&sandbox.printed("agent")).unwrap();
    let mut board = [0; 42];
    (board[21], board[28], board[29], board[35], board[36], board[37]) = (1, 1, 2, 1, 2, 2);
    let observation =
        json!({"board": board.to_vec(), "mark": 1, "step": 6, "remainingOverageTime": 60});
    assert_eq!(seen[0], observation);
    let keys = ["columns", "rows", "inarow", "actTimeout"];
    assert_eq!(keys.map(|key| seen[1][key].as_u64()), [7, 6, 4, 2].map(Some));
    assert_eq!(sandbox.column("winner"), ["agent"]);
}

#[test]
fn the_agent_is_the_last_callable_and_gets_the_arguments_that_it_takes() {
    for source in [
        "def agent(obs, config): return 6\ndef later(): return 0\nNOT_CALLABLE = 1",
        "import helper\nplay = lambda obs: helper.COLUMN + obs.mark - 1",
        "def f(obs, config, depth=7): return config.columns - depth",
        "class A:\n def __call__(self, obs, config): return config.rows - 6\na = A()",
        "\u{feff}def f(*both): return len(both) - 2\r\nif __name__ == '__main__': 1 / 0",
    ] {
        let (sandbox, ran) = play(source, ONE_MOVE);
        ran.exits(0);
        assert_eq!(sandbox.column("moves"), ["ababaca"], "{source}");
    }
}

#[test]
fn anything_but_a_free_column_forfeits_and_is_named() {
    for (body, reason, detail) in [
        ("return 3.0", "protocol", "returned 3.0 (float), not a Python int"),
        ("return '3'", "protocol", "returned '3' (str)"),
        ("return True", "protocol", "returned True (bool)"),
        ("return -1", "illegal", "returned -1, but the free columns were [0, 1, 2, 3, 4, 5, 6]"),
        ("return obs.bored", "crash", "raised AttributeError: bored"),
    ] {
        let (sandbox, ran) = play(&format!("def agent(obs): {body}"), ONE_MOVE);
        ran.exits(0).complains(detail);
        assert_eq!(sandbox.column("forfeit_reason"), [reason]);
    }
}

#[test]
fn none_is_column_0_and_the_arguments_serve_vars_and_pickle() {
    let pickled = "import pickle; return pickle.loads(pickle.dumps(obs)).mark - 1";
    for body in ["pass", "return vars(obs)['mark'] + vars(config)['rows'] - 7", pickled] {
        let (sandbox, ran) = play(&format!("def agent(obs, config): {body}"), ONE_MOVE);
        ran.exits(0);
        assert_eq!(sandbox.column("moves"), ["ababaca"], "{body}");
    }
    let ran = play("def agent(): pass", "connect4:from=111111 --games 1 --seats fixed").1;
    ran.exits(0).complains("returned None, which counts as 0, but");
}

#[test]
fn a_helper_that_comes_last_is_named_and_another_function_can_be_chosen() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "def agent(obs): return free(obs.board)\ndef free(b): return b.index(0)");
    let ran = sandbox.simulate(ONE_MOVE, &["kaggle:a.py", "random"]).exits(0);
    ran.complains("(in free, the last callable in the file)");
    let advice = "Kaggle calls free, the last callable in the file, and not agent";
    sandbox.run("check connect4 kaggle:a.py", &[]).exits(1).prints(advice);

    sandbox.simulate(ONE_MOVE, &["kaggle:a.py:agent", "random"]).exits(0);
    assert_eq!(sandbox.column("moves"), ["ababaca"]);
    sandbox.run("check connect4 kaggle:a.py:agent", &[]).exits(0).prints(advice);
    let ran = sandbox.simulate(ONE_MOVE, &["kaggle:a.py:act", "random"]);
    ran.exits(1).complains("defines no function act; it has agent, free");
}

#[test]
fn check_warns_of_what_kaggle_would_refuse_and_fails_for_it_only_if_strict() {
    let plain = format!("def agent(obs, config): {FIRST_FREE}");
    let slow = "import time\ntime.perf_counter = lambda f=time.perf_counter: f() + ";
    let sandbox = Sandbox::new();
    sandbox.write("helper.py", "");
    let check = |source: &str, flags: &str| {
        let sandbox = sandbox.write("a.py", source);
        sandbox.run(&format!("check connect4 kaggle:a.py --games 2 --seed 1 {flags}"), &[])
    };
    for (source, why) in [
        (format!("HERE = __file__\n{plain}"), "it uses __file__"),
        (format!("def agent(obs): __file__; {FIRST_FREE}"), "it uses __file__"),
        (format!("def agent(obs): import helper; {FIRST_FREE}"), "it imports helper inside"),
        ("def agent(*args): return args[0].board.index(0)".into(), "agent takes *args"),
        (format!("@lambda f: lambda *a: f(*a)\n{plain}"), "agent takes *args"),
        (format!("class A:\n def __call__(self, obs): {FIRST_FREE}\na = A()"), "a is a callable"),
        (format!("\u{feff}{plain}"), "a.py begins with a byte order mark"),
        (format!("{slow}63\n{plain}"), "it took 63 s to load"),
    ] {
        let ran = check(&source, "--strict").exits(1).prints("played 2 games with no fault");
        let ran = ran.prints(&format!("warning: Kaggle would refuse it: {why}"));
        assert_eq!(ran.stdout.matches("warning").count(), 1, "{}", ran.stdout);
    }
    check(&format!("\u{feff}{plain}"), "").exits(0).prints("warning");
    check(&format!("{slow}9\n{plain}"), "--strict").exits(0).prints("It took 9 s to load");
    let guarded = format!("import helper\nHERE = globals().get('__file__')\n{plain}");
    check(&guarded, "--strict").exits(0).prints("The function that was called is agent.");
}

#[test]
fn sibling_modules_carry_nothing_from_game_to_game() {
    let sandbox = Sandbox::new();
    sandbox.write("loader.py", "calls = []").write("pack/inner.py", "calls = []");
    let source = "import loader\ndef agent():
    from pack import inner
    for module in (loader, inner): module.calls.append(1)
    return len(loader.calls) + len(inner.calls) - 2";
    let words = "connect4:from=121213 --games 3 --seats fixed";
    sandbox.write("a.py", source).simulate(words, &["kaggle:a.py", "random"]).exits(0);
    assert_eq!(sandbox.column("moves"), ["ababaca"; 3]);
}

#[test]
fn a_baseline_comes_from_the_users_package() {
    let sandbox = Sandbox::new();
    let package = "site/kaggle_environments";
    sandbox.write(&format!("{package}/__init__.py"), "import every_other_game");
    let source = "agents = {'random': lambda: 9, 'negamax': lambda obs, config: 0}";
    sandbox.write(&format!("{package}/envs/connectx/connectx.py"), source);
    let words = format!("simulate {ONE_MOVE} --out run kaggle:negamax random");
    let mut command = sandbox.command(&words, &[]);
    assert!(command.env("PYTHONPATH", sandbox.path("site")).output().unwrap().status.success());
    assert_eq!(sandbox.column("moves"), ["ababaca"]);
}

#[test]
fn an_agent_that_cannot_be_loaded_stops_the_run() {
    play("def agent(obs:", ONE_MOVE).1.exits(1).complains("SyntaxError");
    play("x = 1", ONE_MOVE).1.exits(1).complains("defines no function");
    let ran = Sandbox::new().simulate("connect4", &["kaggle:nothing.py", "random"]);
    ran.exits(1).complains("cannot read nothing.py");
}

#[test]
fn an_agent_may_be_named_like_a_standard_module() {
    let sandbox = Sandbox::new();
    sandbox.write("random.py", "import random\ndef agent(): return random.choice([0])");
    sandbox.simulate(ONE_MOVE, &["kaggle:random.py", "random"]).exits(0);
    assert_eq!(sandbox.column("moves"), ["ababaca"]);
}

#[test]
fn on_another_board_an_agent_is_given_its_size() {
    let source = "def agent(obs, config):
    assert (config.columns, config.rows, config.inarow, len(obs.board)) == (11, 3, 5, 33)
    assert obs.step == 33 - obs.board.count(0)
    return max(c for c in range(11) if obs.board[c] == 0)";
    let sandbox = Sandbox::new();
    let words = "connectx:columns=11,rows=3,inarow=5,opening=2 --games 2";
    let ran = sandbox.write("agent.py", source).simulate(words, &["kaggle:agent.py", "random"]);
    assert!(!ran.exits(0).stdout.contains("midway"));
    assert_eq!(sandbox.column("forfeit_reason").concat(), "");
    assert!(sandbox.column("moves").iter().all(|moves| moves.contains('k')));
}

#[test]
fn all_that_an_agent_prints_goes_to_the_log() {
    let source = "import os\nprint('loading')\ndef f(): os.write(1, b'raw\\n'); return 0";
    let (sandbox, ran) = play(source, ONE_MOVE);
    ran.exits(0);
    assert_eq!(sandbox.printed("agent"), "loading\nraw\n");
}

#[test]
fn each_game_has_fresh_globals_and_seeded_generators() {
    let sandbox = Sandbox::new();
    // A stand-in, for where NumPy is not installed.
    sandbox.write("numpy/__init__.py", "");
    sandbox.write(
        "numpy/random.py",
        "import random\nr = random.Random()\nseed, rand = r.seed, r.random",
    );
    let source = format!(
        "import random\nturns = []\ndef agent(obs):
    import numpy.random
    turns.append(obs.step)
    if len(turns) == 1: print(random.random(), numpy.random.rand())
    {FIRST_FREE}"
    );
    sandbox.write("agent.py", source);
    let [first, second] = [(); 2].map(|()| {
        sandbox.simulate("connect4 --games 4", &["agent=kaggle:agent.py", "random"]).exits(0);
        sandbox.printed("agent")
    });
    assert_eq!(first, second);
    assert_eq!(first.lines().collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn time_beyond_two_seconds_drains_the_bank_until_the_agent_forfeits() {
    // The agent puts the clock forward, which spares the test a minute.
    let source = "import time\ndef agent(obs):
    print(round(obs.remainingOverageTime))
    time.perf_counter = lambda before=time.perf_counter: before() + [1, 27, 27, 27][obs.step // 2]
    return obs.step // 2";
    let (sandbox, ran) = play(source, "connect4 --games 1 --seats fixed");
    ran.exits(0).complains("used up its 60 s");
    assert_has(&sandbox.read("run/logs/agent.log"), "60\n60\n35\n10\n");
    assert_eq!(sandbox.column("forfeit_reason"), ["timeout"]);
}

#[test]
fn move_time_caps_an_agent_and_is_shown_to_it() {
    let source = "import time\ndef f(obs, config): print(config.actTimeout); time.sleep(600)";
    let (sandbox, ran) = play(source, &format!("{ONE_MOVE} --move-time 300ms"));
    ran.exits(0);
    assert_has(&sandbox.read("run/logs/agent.log"), "0.3\n");
    assert_eq!(sandbox.column("forfeit_reason"), ["timeout"]);
}
