//! Files with a Python function `choose(turn)`, under a plain `python3`.

use crate::sandbox::{STRATEGIES, Sandbox, assert_has};

fn moves(sandbox: &Sandbox, words: &str, players: &[&str]) -> Vec<String> {
    sandbox.simulate(words, players).exits(0);
    assert!(sandbox.column("forfeit_reason").iter().all(String::is_empty));
    sandbox.column("moves")
}

#[test]
fn the_starters_play_as_those_that_speak_the_protocol() {
    let sandbox = Sandbox::new();
    for (game, options) in [("connect4", ":opening=2"), ("racko", ":rules=official,bonus=true")] {
        let words = format!("{game}{options} --games 6");
        let function = format!("py:{STRATEGIES}/{game}/starter.py");
        let program = format!("{STRATEGIES}/{game}/starter.toml");
        assert_eq!(
            moves(&sandbox, &format!("{words} --threads 3"), &[&function, "easy"]),
            moves(&sandbox, &words, &[&program, "easy"])
        );
    }
}

#[test]
fn its_prints_go_to_its_log_and_its_memory_lasts_for_one_game() {
    let sandbox = Sandbox::new();
    sandbox.write("my bots/helper.py", "def last(legal): return legal[-1]").write(
        "my bots/mine.py",
        "import helper\n\
         print('loading')\n\
         def pick(turn):\n    \
             turn.memory['turns'] = turn.memory.get('turns', 0) + 1\n    \
             assert turn.memory['turns'] == len(turn.view['moves']) // 2 + 1\n    \
             print('seat', turn.seat)\n    \
             return helper.last(turn.legal)\n\
         if __name__ == '__main__':\n    raise SystemExit('only as a script')\n",
    );
    sandbox.write("mine.toml", "py = 'my bots/mine.py:pick'");
    let by_file = moves(&sandbox, "connect4 --games 4", &["mine.toml", "random"]);
    let by_spec = moves(&sandbox, "connect4 --games 4", &["bot=py:my bots/mine.py:pick", "random"]);
    assert_eq!(by_file, by_spec);
    assert!(by_spec[0].starts_with('g'));
    assert_has(&sandbox.read("run/logs/bot.log"), "loading\nseat 1\n");
}

#[test]
fn a_fault_is_named() {
    let sandbox = Sandbox::new();
    for (body, reason, detail) in [
        ("return 0", "illegal", "returned 0, but turn.legal was [1, 2, 3, 4, 5, 6, 7]"),
        ("return '4'", "illegal", "returned '4', but"),
        ("return True", "protocol", "returned True, and not one of turn.legal"),
        ("pass", "protocol", "returned None"),
        ("return turn.view['cells']", "crash", "raised KeyError: 'cells'"),
    ] {
        sandbox.write("a.py", format!("def choose(turn):\n    {body}\n"));
        let ran = sandbox.run("check connect4", &["py:a.py"]).exits(1);
        ran.prints(&format!("({reason})")).prints(detail);
    }
    for (text, complaint) in [("x = 1", "defines no function choose(turn)"), ("def", "SyntaxError")]
    {
        let ran = sandbox.write("a.py", text).simulate("connect4", &["py:a.py", "random"]);
        ran.exits(1).complains(complaint);
    }
    sandbox.simulate("racko", &["a.py", "random"]).exits(1).complains("a.py does not compile");
}
