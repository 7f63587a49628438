//! `parlour check` explains each fault to a bot's author.

use crate::sandbox::{Ran, STRATEGIES, Sandbox, bot};

fn check(hooks: &[&str]) -> Ran {
    Sandbox::new().run("check connect4 --seed 1 --move-time 300ms", &[&bot(hooks)])
}

#[test]
fn the_starters_and_built_in_players_pass_and_repeat() {
    for (words, player) in [
        ("connect4", format!("{STRATEGIES}/connect4/starter.toml")),
        ("racko --table 4", format!("{STRATEGIES}/racko/starter.toml")),
        ("connect4", "heuristic".to_owned()),
    ] {
        let ran = Sandbox::new().run(&format!("check {words} --seed 1"), &[&player]).exits(0);
        ran.prints("played 12 games with no fault").prints("It repeats its moves");
    }
}

#[test]
fn a_bot_that_ignores_the_seed_passes_but_is_told() {
    let choose = "turn=answer['action'] = random.choice(message['legal'])";
    for launch in ["launch=import random", "launch=import random; random.seed(1)"] {
        check(&[launch, choose]).exits(0).prints("It does not repeat its moves");
    }
}

#[test]
fn a_fault_is_shown_once_with_its_exchange_and_a_remedy() {
    let ran = check(&["turn=print('thinking', file=sys.stderr); answer['action'] = 0"]).exits(1);
    let ran = ran.prints("Game 0 was forfeited (illegal): the bot chose 0");
    let ran =
        ran.prints(r#"to the bot:   {"type":"turn","#).prints(r#"from the bot: {"action": 0}"#);
    let ran = ran.prints("  thinking").prints("count from 1, not from 0");
    assert_eq!(ran.prints("The same happened in game 1").stdout.matches("forfeited").count(), 1);
}

#[test]
fn counting_from_0_is_not_blamed_where_the_actions_are_words() {
    let sandbox = Sandbox::new();
    sandbox.write("zero.py", "def choose(turn): return 0");
    for player in [&bot(&["turn=answer['action'] = 0"]), "zero.py"] {
        sandbox.run("check racko --games 2", &[player]).exits(1).prints("just as it is there");
    }
}

#[test]
fn a_bot_that_does_not_flush_is_told_so() {
    check(&["turn=print(json.dumps(answer)); answer = None"]).exits(1).prints("flush=True");

    let sandbox = Sandbox::new();
    sandbox.write("bot.py", sandbox.read("bot.py").replace(", flush=True", ""));
    sandbox.write("bot.toml", "command = 'python3 bot.py'\nstart_time = '1s'");
    sandbox.run("check connect4", &["bot.toml"]).exits(1).prints("flush=True");
    sandbox.simulate("connect4", &["bot.toml", "random"]).exits(1).complains("flush=True");
}

#[test]
fn a_slow_bot_is_not_accused_of_not_flushing() {
    let ran = check(&["turn=if seat == 1: time.sleep(0.9)"]);
    assert!(!ran.stdout.contains("flush"), "{}", ran.stdout);
    ran.exits(1).prints("its answer came later");
}

#[test]
fn answering_an_end_and_leaving_after_a_game_are_faults() {
    check(&["end=answer = {}"]).exits(1).prints("an end not at all");
    check(&["end=sys.exit()"]).exits(1).prints("A bot plays game after game");
}

#[test]
fn a_bots_text_cannot_steer_the_terminal() {
    let ran = check(&[r"turn=sys.stderr.write('\x1b[2J\r\n'); print('\x1b]0;x\x07\u202e')"]);
    let ran = ran.exits(1).prints(r"\u{1b}[2J").prints("Print anything else to standard error");
    assert!(!ran.stdout.contains(['\x1b', '\x07', '\r', '\u{202e}']));
}
