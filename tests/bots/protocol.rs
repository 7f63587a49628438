//! What a program is told, and what a run records of it.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::{STRATEGIES, Sandbox, bot};

const LISTEN: &str = "any=with open('heard', 'a') as file: file.write(line)";

fn heard(words: &str, opponents: &[&str]) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.simulate(words, &[&[&*bot(&[LISTEN])], opponents].concat()).exits(0);
    let messages = sandbox.json_lines("heard");
    (sandbox, messages)
}

fn events(messages: &[Value]) -> impl Iterator<Item = &Value> {
    messages.iter().filter_map(|message| message["events"].as_array()).flatten()
}

/// Whether `sent` is `shown`, with the added keys that the protocol allows.
fn extends(sent: &Value, shown: &Value) -> bool {
    match (sent, shown) {
        (Value::Object(sent), Value::Object(shown)) => {
            shown.iter().all(|(key, shown)| sent.get(key).is_some_and(|it| extends(it, shown)))
        }
        (Value::Array(sent), Value::Array(shown)) => {
            sent.len() == shown.len() && sent.iter().zip(shown).all(|(a, b)| extends(a, b))
        }
        _ => sent == shown,
    }
}

#[test]
fn the_messages_are_those_that_the_protocol_page_shows() {
    let page = include_str!("../../docs/reference/protocol.md");
    let (_, connect4) = heard("connect4 --games 2", &["random"]);
    let (_, racko) = heard("racko --games 2", &["slots"]);
    let shown = page.lines().filter_map(|line| line.strip_prefix("> ")).collect_vec();
    assert!(shown.len() >= 5);
    for line in shown {
        let message = serde_json::from_str(line).unwrap();
        assert!(connect4.iter().chain(&racko).any(|sent| extends(sent, &message)), "{line}");
    }
}

#[test]
fn a_bot_hears_each_move_once_with_the_opening_and_the_last() {
    let (sandbox, messages) = heard("connect4:opening=4 --games 4", &["random"]);
    let letter = |event: &Value| char::from(b'a' - 1 + event["column"].as_u64().unwrap() as u8);
    let games = messages.split_inclusive(|message| message["type"] == "end");
    let moves = games.map(|game| events(game).map(letter).collect::<String>()).collect_vec();
    assert_eq!(moves, sandbox.column("moves"));
}

#[test]
fn a_bot_hears_how_each_game_ended() {
    let (sandbox, messages) = heard("connect4 --games 12", &["random"]);
    let ends = messages.iter().filter(|message| message["type"] == "end");
    let won = ends.map(|end| end["result"] == "win").collect_vec();
    assert_eq!(won, sandbox.column("winner").iter().map(|it| it == "bot").collect_vec());
    assert!(won.contains(&true) && won.contains(&false));

    let (_, messages) = heard("racko --games 1 --seats fixed", &["slots", &bot(&["turn=1/0"])]);
    let end = messages.last().unwrap();
    assert_eq!(end["outcome"], "forfeit");
    assert_eq!(end["results"], json!(["draw", "draw", "loss"]));
}

#[test]
fn a_bot_is_never_told_a_card_that_its_opponent_has_kept_hidden() {
    fn cards(value: &Value, key: &str, found: &mut Vec<u64>) {
        const OTHER_NUMBERS: [&str; 9] =
            ["legal", "stock_size", "round", "totals", "seat", "slot", "first", "out", "points"];
        match value {
            _ if OTHER_NUMBERS.contains(&key) => {}
            Value::Array(items) => items.iter().for_each(|item| cards(item, key, found)),
            Value::Object(map) => map.iter().for_each(|(key, item)| cards(item, key, found)),
            _ => found.extend(value.as_u64()),
        }
    }
    let sandbox = Sandbox::new();
    let rival = bot(&["end=json.dump(message['view']['rack'], open('secret', 'w'))"]);
    let words = "racko:max_turns=8 --games 1 --seats fixed";
    sandbox.simulate(words, &[&bot(&[LISTEN]), &rival]).exits(0);
    let mut told = Vec::new();
    sandbox.json_lines("heard")[1..].iter().for_each(|message| cards(message, "", &mut told));
    let secret: Vec<u64> = serde_json::from_str(&sandbox.read("secret")).unwrap();
    assert!(told.iter().unique().count() > 20 && secret.len() == 10);
    assert!(!secret.iter().any(|card| told.contains(card)));
}

#[test]
fn each_seat_has_one_process_that_lives_across_games_and_may_save_at_the_end() {
    let sandbox = Sandbox::new();
    let bot = bot(&["exit=time.sleep(0.1); print(games, file=open('saved', 'a'), flush=True)"]);
    let words = "racko:rules=official,partners=true,max_turns=2,max_rounds=1 --games 6";
    sandbox.simulate(words, &[&bot, "slots"]).exits(0);
    assert_eq!(sandbox.read("saved"), "6\n6\n");
}

#[test]
fn the_connect4_starter_plays_the_same_games_on_any_thread_count() {
    let sandbox = Sandbox::new();
    let starter = format!("{STRATEGIES}/connect4/starter.toml");
    let [one, three] = [1, 3].map(|threads| {
        let words = format!("connect4 --games 100 --threads {threads}");
        sandbox.simulate(&words, &[&starter, &starter]).exits(0);
        sandbox.column("moves")
    });
    assert_eq!(one, three);
    assert!(one.iter().unique().count() > 90);
    assert_eq!(sandbox.column("forfeit_reason"), [""; 100]);
}

#[test]
fn the_racko_starter_plays_just_as_slots_does() {
    let sandbox = Sandbox::new();
    let starter = format!("{STRATEGIES}/racko/starter.toml");
    for game in ["racko --games 20", "racko:rules=official,bonus=true --games 2"] {
        let [outside, inside] = [&*starter, "slots"].map(|player| {
            sandbox.simulate(&format!("{game} --record moves"), &[player, "slots"]).exits(0);
            sandbox.column("moves")
        });
        assert_eq!(outside, inside);
    }
}

#[test]
fn a_command_is_split_into_words_and_no_shell_reads_them() {
    let sandbox = Sandbox::new();
    sandbox.write("words.py", "import sys; sys.exit('|'.join(sys.argv[1:]))");
    let command = r#"cmd:python3 words.py "a b" $HOME '' *.py ; `id` >x --with=a.toml"#;
    let ran = sandbox.simulate("connect4", &[command, "random"]).exits(1);
    ran.complains("  a b|$HOME||*.py|;|`id`|>x|--with=a.toml");
}

#[test]
fn a_run_records_the_program_and_the_hash_of_each_file_that_it_names() {
    let sandbox = Sandbox::new();
    sandbox.write("data", "abc");
    let player = "cmd:python3 bot.py --weights=data";
    sandbox.simulate("connect4 --games 2", &[player, "random"]).exits(0);
    let record = sandbox.first_player();
    let sha256_of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(record["files"]["data"], sha256_of_abc);
    assert!(record["files"]["bot.py"].is_string());
    assert!(record["options"]["program"].as_str().unwrap().ends_with("/python3"));
    assert_eq!(record["options"]["move_time_ms"], 10_000);
    assert_eq!(record["options"]["start_time_ms"], 15_000);
    assert_eq!(record["repeatable"], false);
}

#[test]
fn a_run_resumes_from_any_folder_until_its_bots_script_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("kit/a.toml", "command = 'python3 ../bot.py'");
    sandbox.simulate("connect4 --games 2", &["kit/a.toml", "random"]).exits(0);
    let mut elsewhere = sandbox.command("resume ../run --games 4 --threads 1", &[]);
    assert!(elsewhere.current_dir(sandbox.path("kit")).output().unwrap().status.success());
    assert_eq!(sandbox.column("forfeit_reason"), [""; 4]);

    sandbox.write("bot.py", sandbox.read("bot.py") + "# Improved.\n");
    sandbox.run("resume run --games 6", &[]).exits(1).complains("bot.py has changed");
}
