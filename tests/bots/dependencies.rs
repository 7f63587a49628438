//! A change to a file that a bot loads is noticed, although nothing names that file.

use crate::sandbox::{Ran, Sandbox};

const AGENT: &str = "import brain
def agent(obs):
    print(obs.step, file=open('kit/moves.txt', 'a'))
    return obs.board.index(0)";

/// A bot that is not Python, and that works out the name of its data.
const SHELL_BOT: &str = r#"cat "$(dirname "$0")"/w*.bin >/dev/null
while read -r line; do
    case $line in
    *'"start"'*) echo game >>"$(dirname "$0")/diary.txt"; echo '{"ready": true}' ;;
    *'"turn"'*) legal=${line##*'"legal":['}; echo "{\"action\": ${legal%%[],]*}}" ;;
    esac
done"#;

fn kit() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("kit/main.py", AGENT).write("kit/bot.py", sandbox.read("bot.py"));
    sandbox
        .write("kit/brain.py", "import glob\nfor it in glob.glob('kit/w*.bin'): open(it).read()");
    sandbox.write("kit/bot.sh", SHELL_BOT).write("kit/weights.bin", "1");
    sandbox.write("kit/moves.txt", "earlier").write("kit/diary.txt", "earlier");
    sandbox.write("kit/other.py", "1").write("notes.txt", "1");
    sandbox
}

const PYTHON_BOTS: [&str; 3] =
    ["kaggle:kit", "kaggle:kit/main.py", "cmd:python3 kit/bot.py 'launch=import brain'"];

fn start(sandbox: &Sandbox, bot: &str, flags: &str) -> Ran {
    sandbox.run(&format!("simulate connect4 --games 4 --seed 1 {flags}"), &[bot, "random"])
}

#[test]
fn resume_notices_changed_modules_and_weights_and_nothing_else() {
    for bot in PYTHON_BOTS.into_iter().chain(["cmd:sh kit/bot.sh"]) {
        let sandbox = kit();
        // The first run leaves compiled modules, and a run folder, among the bot's files.
        start(&sandbox, bot, "--out kit/first").exits(0);
        start(&sandbox, bot, "--out kit/run").exits(0);
        sandbox.run("resume kit/first --games 6", &[]).exits(0);
        sandbox.write("notes.txt", "2").write("kit/new.txt", "2");
        if PYTHON_BOTS.contains(&bot) {
            sandbox.write("kit/other.py", "2");
        }
        sandbox.run("resume kit/run --games 6", &[]).exits(0);

        for file in ["kit/weights.bin", "kit/brain.py"] {
            let before = sandbox.read(file);
            sandbox.write(file, format!("{before}\n#"));
            let ran = sandbox.run("resume kit/run --games 8", &[]);
            ran.exits(1).complains(&format!("{file} has changed"));
            sandbox.write(file, before);
        }
        sandbox.run("resume kit/run --games 8", &[]).exits(0);
        std::fs::remove_file(sandbox.path("kit/weights.bin")).unwrap();
        sandbox.run("resume kit/run --games 10", &[]).exits(1).complains("weights.bin is missing");
    }
}

#[test]
fn merge_and_a_repeated_command_notice_too() {
    for bot in ["kaggle:kit", "cmd:sh kit/bot.sh"] {
        let sandbox = kit();
        start(&sandbox, bot, "--shard 1/2 --out kit/1").exits(0);
        start(&sandbox, bot, "--shard 2/2 --out kit/2").exits(0);
        sandbox.run("merge kit/1 kit/2 --out run", &[]).exits(0);

        sandbox.write("kit/weights.bin", "2");
        start(&sandbox, bot, "--shard 2/2 --out kit/2 --force").exits(0);
        for ran in [
            sandbox.run("merge kit/1 kit/2 --out mixed", &[]),
            sandbox.run("resume run --games 6", &[]),
            start(&sandbox, bot, "--shard 1/2 --out kit/1 --resume"),
        ] {
            ran.exits(1).complains("weights.bin has changed");
        }
    }
}

#[test]
fn a_file_that_only_native_code_reads_is_known_by_its_name() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.py", "import os\nos.system('cat ' + 'net.onnx')\nf = lambda o: o.board.index(0)");
    sandbox.write("bot.sh", format!("cat net.onnx >&2\n{SHELL_BOT}"));
    for bot in ["kaggle:a.py", "cmd:sh bot.sh"] {
        sandbox.write("net.onnx", "1").write("notes.txt", "1");
        start(&sandbox, bot, "--out run --force").exits(0);
        sandbox.write("notes.txt", "2").run("resume run --games 6", &[]).exits(0);
        let ran = sandbox.write("net.onnx", "2").run("resume run --games 8", &[]);
        ran.exits(1).complains("net.onnx has changed");
    }
}

#[test]
fn weights_that_change_while_the_run_plays_give_a_warning() {
    let sandbox = kit();
    // Another process makes the change, once the run has recorded the file.
    let source = "import brain, os, time
def agent(obs):
    while 'weights' not in open('run/run.json').read(): time.sleep(0.01)
    os.system('echo 2 >kit/weights.bin')
    return obs.board.index(0)";
    let ran = start(sandbox.write("kit/main.py", source), "kaggle:kit", "--out run --format json");
    ran.exits(0).prints("weights.bin was changed during the run");
}

#[test]
fn a_bots_own_sitecustomize_still_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("site/sitecustomize.py", "print('mine', file=__import__('sys').stderr)");
    let words = "simulate connect4 --games 2 --threads 1 --out run";
    let mut command = sandbox.command(words, &["bot=cmd:python3 bot.py", "random"]);
    assert!(command.env("PYTHONPATH", sandbox.path("site")).output().unwrap().status.success());
    assert_eq!(sandbox.printed("bot"), "mine\n");
}

#[test]
fn a_database_counts_unless_the_bot_writes_to_it() {
    let sandbox = kit();
    let source = "import sqlite3
sqlite3.connect('kit/book' + '.db').close()
open('kit/weights' + '.bin', 'r+').close()
def agent(obs):
    with open('kit/moves' + '.txt', 'r+') as notes: notes.write(notes.read() and 'x')
    return obs.board.index(0)";
    sandbox.write("kit/main.py", source).write("kit/book.db", "1");
    start(&sandbox, "kaggle:kit", "--out run").exits(0);
    let ran = sandbox.run("resume run --games 6", &[]).exits(0);
    assert!(!ran.stdout.contains("was changed"), "{}", ran.stdout);
    for file in ["kit/book.db", "kit/weights.bin"] {
        let ran = sandbox.write(file, "2").run("resume run --games 8", &[]);
        ran.exits(1).complains(&format!("{file} has changed"));
        sandbox.write(file, "1");
    }
}

#[test]
fn a_checkpoint_that_is_added_before_a_run_goes_on_gives_a_warning() {
    let sandbox = kit();
    start(&sandbox, "kaggle:kit", "--out run").exits(0);
    let ran = sandbox.write("kit/weights-2.bin", "2").run("resume run --games 8", &[]);
    ran.exits(0).prints("weights-2.bin was changed during the run");
}

#[test]
fn another_bots_file_of_the_same_name_is_no_dependency() {
    let sandbox = kit();
    sandbox.write("kit/main.py", "open('kit/weights.bin')\nf = lambda o: o.board.index(0)");
    start(sandbox.write("next/weights.bin", "1"), "kaggle:kit", "--out run").exits(0);
    sandbox.write("next/weights.bin", "2").run("resume run --games 6", &[]).exits(0);
}
