//! Bots that are handed in as a file or a folder, with nothing to say what kind they are.

use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{FIRST, Sandbox, assert_has};

const PROGRAM: &str = include_str!("bot.py");
const SHELL_SCRIPT: &str = r#"#!/bin/sh
while read -r line; do
  case $line in
    *'"start"'*) echo '{"ready": true}' ;;
    *'"turn"'*) line=${line##*[}; echo "{\"action\": ${line%%[],]*}}" ;;
  esac
done
"#;
const TOURNAMENT: &str = "tournament connect4 --submissions class --games 2 --seed 1 --out run";

/// Each entrant's label, and what it was taken for.
fn kinds(sandbox: &Sandbox) -> Vec<String> {
    let run: Value = serde_json::from_str(&sandbox.read("run/run.json")).unwrap();
    let kind = |it: &Value| format!("{}: {}", it["label"], it["submission"]).replace('"', "");
    run["players"].as_array().unwrap().iter().map(kind).collect()
}

#[test]
fn each_kind_is_worked_out_and_runs_in_its_own_folder() {
    let sandbox = Sandbox::new();
    let weighted = "from helper import last\nWEIGHT = int(open('weights.txt').read())\n\
                    def choose(turn):\n    return turn.legal[last * WEIGHT]\n";
    sandbox
        .write("class/Ann.toml", "player = 'tactical'")
        .write("class/Bo Li.py", PROGRAM)
        .write("class/Cy/connect.py", "def act(obs, config):\n    return obs.board[:7].index(0)")
        .write("class/Di/play", SHELL_SCRIPT)
        .write("class/Zoë O'Neil/homework 3/player.py", weighted)
        .write("class/Zoë O'Neil/homework 3/helper.py", "last = -1")
        .write("class/Zoë O'Neil/homework 3/weights.txt", "1");
    for stray in [".DS_Store", "Thumbs.db", "README.md", "Ann.toml~", "__MACOSX/._Cy", "Cy/._a.py"]
    {
        sandbox.write(&format!("class/{stray}"), "\0stray");
    }
    let before = sandbox.files("class");
    sandbox.run(TOURNAMENT, &[]).exits(0);
    let expected = [
        "Ann: a strategy file, Ann.toml",
        "Bo Li: a Python program, Bo Li.py",
        "Cy: a Kaggle agent, connect.py",
        "Di: an executable, play",
        "Zoë O'Neil: a Python function choose(turn), player.py",
    ];
    assert_eq!(kinds(&sandbox), expected);
    assert_eq!(sandbox.column("forfeit_reason").concat(), "");
    assert_eq!(sandbox.reasons("run").into_values().collect_vec(), [""; 5]);
    assert!(sandbox.files("class") == before, "something was written into a submission");
}

#[test]
fn a_submission_that_is_unclear_or_broken_is_disqualified_with_the_reason() {
    let sandbox = Sandbox::new();
    let broken = [
        ("two/a.py", FIRST, "it is unclear which is the bot, of a.py, b.py"),
        ("two/b.py", FIRST, "it is unclear"),
        ("syntax.py", "def choose(turn)\n    pass", "syntax.py does not compile"),
        ("essay.pdf", "%PDF-1.7", "essay.pdf is not a strategy file"),
        ("zipped.zip", "PK\x03\x04", "must be unpacked"),
        ("nothing/.keep", "", "it is empty"),
        ("helper.py", "WIDTH = 7", "helper.py is none of these"),
        ("option.toml", "player = 'heuristc'", "did you mean 'heuristic'"),
    ];
    for (file, text, _) in broken {
        sandbox.write(&format!("class/{file}"), text);
    }
    sandbox.run(TOURNAMENT, &["easy", "random"]).exits(0).prints("Disqualified: two ");
    let reasons = sandbox.reasons("run");
    for (file, _, reason) in broken {
        assert_has(&reasons[file.split(['/', '.']).next().unwrap()], reason);
    }
    assert_eq!(sandbox.column("game").len(), 2);
    sandbox.run(TOURNAMENT, &["easy", "random", "--strict", "--force"]).exits(1);
}

#[test]
fn entrants_of_one_name_are_told_apart() {
    let sandbox = Sandbox::new();
    for file in ["ann.toml", "easy.toml", "J. Smith/mine.toml"] {
        sandbox.write(&format!("class/{file}"), "player = 'random'");
    }
    sandbox.write("class/Ann.py", FIRST).run(TOURNAMENT, &["easy"]).exits(0);
    let labels = sandbox.reasons("run").into_keys().collect_vec();
    assert_eq!(labels, ["Ann.py", "J. Smith", "ann.toml", "easy", "easy.toml"]);
}

#[test]
fn a_path_is_a_player_and_a_note_says_of_what_kind() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/main.py", FIRST).write("mine/old.py", "def choose(turn): return 0");
    for (path, kind) in [("mine", "choose(turn), main.py"), ("bot.py", "a Python program")] {
        sandbox.simulate("connect4 --games 2", &[path, "random"]).exits(0).complains(kind);
        assert_eq!(sandbox.column("forfeit_reason").concat(), "");
    }
}

#[test]
fn check_takes_a_whole_class_and_names_those_that_fail() {
    let sandbox = Sandbox::new();
    sandbox.write("class/ann.py", FIRST).write("class/bo/bot.py", "def choose(turn): return 0");
    for words in ["check connect4 class --games 2", "check connect4 --submissions class --games 2"]
    {
        let ran = sandbox.run(words, &[]).exits(1).complains("1 of 2 did not pass the check: bo");
        ran.prints("ann played 2 games with no fault").prints("not from 0");
    }
}

#[test]
fn new_keeps_an_author_s_work() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine/bot.py", "my work")
        .run("new racko mine", &[])
        .exits(1)
        .complains("--force");
    assert_eq!(sandbox.read("mine/bot.py"), "my work");
    sandbox.run("new racko mine --force", &[]).exits(0);
    sandbox.run("check racko mine --games 2", &[]).exits(0);
}

#[test]
#[ignore = "needs bubblewrap, a C compiler, a JDK and Node.js"]
fn every_starter_passes_the_check_sealed() {
    for (game, rules) in [
        ("connect4", ":opening=4"),
        ("connectx", ":columns=11,rows=3"),
        ("racko", ":rules=official,bonus=true,target=75"),
    ] {
        let sandbox = Sandbox::new();
        for language in ["python", "java", "c", "javascript"] {
            let folder = format!("class/Zoë's {language}");
            sandbox.run("new", &[game, &folder, "--language", language]).exits(0);
        }
        let before = sandbox.files("class");
        let ran = sandbox.run(&format!("check {game}{rules} class --sealed --games 2"), &[]);
        let ran = ran.exits(0).prints("All 4 passed");
        assert_eq!(ran.stdout.matches("It repeats its moves").count(), 4);
        assert!(sandbox.files("class") == before, "something was written into a submission");
    }
}

#[test]
#[ignore = "needs a C compiler, a JDK and Node.js"]
fn code_is_compiled_with_its_other_files_or_refused_in_the_compiler_s_words() {
    let sandbox = Sandbox::new();
    for language in ["java", "c", "javascript"] {
        sandbox.run(&format!("new connect4 {language} --language {language}"), &[]).exits(0);
    }
    let c = sandbox.read("c/bot.c").replace("abs(2 * first - ends)", "away(first)");
    sandbox
        .write("class/ann/player.c", format!("int away(int);\n{c}"))
        .write("class/ann/lib/away.c", "int away(int column) { return column; }")
        .write("class/Bo Müller.java", sandbox.read("java/Bot.java"))
        .write("class/CAPS.JS", sandbox.read("javascript/bot.js"))
        .write("class/cy.c", "int main(void) { return missing; }")
        .write("class/di.java", "class A { public static void main(String[] a) { missing(); } }")
        .write("class/ed.js", "function choose( {");
    sandbox.run(TOURNAMENT, &[]).exits(0);
    assert_eq!(
        kinds(&sandbox),
        [
            "Bo Müller: a Java program, Bo Müller.java",
            "CAPS: a JavaScript program, CAPS.JS",
            "ann: a C program, player.c"
        ]
    );
    let reasons = sandbox.reasons("run");
    for (label, words) in
        [("cy", "undeclared"), ("di", "cannot find symbol"), ("ed", "SyntaxError")]
    {
        assert_has(&reasons[label], "does not compile");
        assert_has(&reasons[label], words);
    }
}

#[test]
fn a_built_in_player_never_stands_in_for_a_bot_unannounced() {
    let sandbox = Sandbox::new();
    sandbox.write("easy/bot.py", PROGRAM).write("class/Tom.toml", "player = 'tactical'");
    sandbox.write("class/Una.py", PROGRAM);
    let warnings = |words| sandbox.run(&format!("{words} --quiet"), &[]).exits(0).stderr;
    let shadowed = "easy is the built-in player; for your own of that name, write ./easy";
    assert_has(&warnings("check connect4 easy"), shadowed);
    assert_has(&warnings("simulate connect4 easy random --games 2 --out random"), shadowed);
    // The folder `random` now exists, but it holds a run.
    assert_eq!(warnings("simulate connect4 ./easy random --games 2"), "");
    assert_eq!(
        warnings(TOURNAMENT),
        "warning: Tom is a strategy file that plays as the built-in player tactical\n"
    );
}
