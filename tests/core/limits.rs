//! Runs on a machine that is short of files, processes or memory.
#![cfg(target_os = "linux")]

use std::os::unix::fs::MetadataExt;

use itertools::Itertools;

use crate::sandbox::{Ran, Sandbox};

/// Plays the first legal action, or with an argument the last, and notes each launch in its log.
const BOT: &str = r#"
echo launched >&2
while read -r line; do
    case $line in
    '{"type":"start"'*) echo '{"ready": true}' ;;
    '{"type":"turn"'*)
        [ -z "$ON_TURN" ] || eval "$ON_TURN"
        legal=${line##*\"legal\":\[}
        legal=${legal%%\]*}
        [ $# = 0 ] && action=${legal%%,*} || action=${legal##*,}
        echo "{\"action\": $action}" ;;
    esac
done
"#;

fn with_bot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT);
    sandbox
}

fn tournament(game: &str, bots: usize, options: &str) -> String {
    let bot = |index| format!("'b{index}=cmd:sh bot.sh{}'", ["", " last"][index % 2]);
    format!("tournament {game} {} --seed 1 {options}", (0..bots).map(bot).join(" "))
}

fn under(sandbox: &Sandbox, limit: &str, words: &str) -> Ran {
    sandbox.shell(&format!("ulimit {limit}; exec \"$0\" {words}"))
}

/// Root has no limit on processes, and another user's count changes as tests run. So this needs
/// root, to become a `user` who has no other process.
fn with_processes(sandbox: &Sandbox, user: u32, limit: u32, words: &str) -> Option<Ran> {
    if sandbox.path("").metadata().unwrap().uid() != 0 {
        eprintln!("skipped, as only root can start a process as another user");
        return None;
    }
    Some(sandbox.shell(&format!(
        "cp -n \"$0\" parlour; chmod -R a+rwX .; exec setpriv --reuid={user} --regid={user} \
         --clear-groups prlimit --nproc={limit} ./parlour {words}"
    )))
}

#[track_caller]
fn assert_ends(ran: &Ran, status: i32, message: &str) {
    assert!(
        ran.status == Some(status) && ran.err.contains(message),
        "{:?} {}",
        ran.status,
        ran.err
    );
}

#[test]
fn few_open_files_change_no_result() {
    let sandbox = with_bot();
    for (limit, run) in [
        (64, tournament("connect4", 12, "--games 2 --threads 2")),
        (64, tournament("connect4", 12, "--games 2 --threads 16")),
        (24, tournament("connect4", 4, "--games 2 --threads 3")),
        (64, tournament("racko:max_turns=3", 6, "--table 4 --games 4 --threads 16")),
    ] {
        sandbox.ok(&format!("{run} --force --out free"));
        let ran = under(&sandbox, &format!("-n {limit}"), &format!("{run} --force --out short"));
        assert_ends(&ran, 0, "the files are in short");
        sandbox.assert_same_csv("short", "free");
        assert!(sandbox.rows("short/games.csv").iter().all(|row| row["forfeit_reason"].is_empty()));
    }
}

#[test]
fn with_room_to_spare_a_bot_keeps_its_process() {
    let sandbox = with_bot();
    sandbox.ok(&tournament("connect4", 6, "--games 4 --threads 1 --out run"));
    for bot in 0..6 {
        assert_eq!(sandbox.read(&format!("run/logs/b{bot}.log")).matches("launched").count(), 1);
    }
}

#[test]
fn too_few_files_for_one_game_stop_the_run_until_it_is_resumed() {
    let (sandbox, run) = (with_bot(), tournament("connect4", 4, "--games 2 --threads 2"));
    let ran = under(&sandbox, "-n 15", &format!("{run} --out run"));
    assert_ends(&ran, 1, "the machine is short of open files");
    assert!(ran.err.contains("parlour resume run") && !ran.err.contains("disqualified"));
    sandbox.ok("resume run");
    sandbox.ok(&format!("{run} --out free"));
    sandbox.assert_same_csv("run", "free");
}

#[test]
fn few_processes_change_no_result() {
    let (sandbox, run) = (with_bot(), tournament("connect4", 12, "--games 2 --threads 4"));
    sandbox.ok(&format!("{run} --out free"));
    let Some(ran) = with_processes(&sandbox, 61_001, 20, &format!("{run} --out short")) else {
        return;
    };
    assert_ends(&ran, 0, "the files are in short");
    sandbox.assert_same_csv("short", "free");
}

#[test]
fn a_fork_that_fails_is_not_blamed_on_the_bot_whoever_made_it() {
    let (sandbox, run) = (with_bot(), tournament("connect4", 3, "--games 2 --threads 1"));
    sandbox.write("bot.sh", format!("ON_TURN='(:)'\n{BOT}"));
    sandbox.ok(&format!("{run} --out free"));
    // The run has four threads. Then come the launcher, and for each seat a supervisor and a bot,
    // which itself forks at each turn.
    for limit in 4..=9 {
        let words = format!("{run} --out short-{limit}");
        let Some(ran) = with_processes(&sandbox, 61_002, limit, &words) else { return };
        assert_ends(&ran, 1, "the machine is short of processes");
        sandbox.ok(&format!("resume short-{limit}"));
        sandbox.assert_same_csv(&format!("short-{limit}"), "free");
    }
}

#[test]
fn more_threads_than_memory_allows_are_refused_and_as_many_as_it_allows_play() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 100k --seed 1 --record moves --out run";
    let ran = under(&sandbox, "-v 1000000", &format!("{run} --threads 1024"));
    assert_ends(&ran, 1, "cannot start 1024 threads");
    let fitting = ran.err.split("room for ").nth(1).unwrap().split(';').next().unwrap();
    let threads = fitting.parse::<u32>().unwrap() - 1;
    assert_ends(&under(&sandbox, "-v 1000000", &format!("{run} --threads {threads}")), 0, "played");
}

#[test]
fn a_search_that_is_refused_memory_stops_the_run_with_an_error() {
    let sandbox = Sandbox::new();
    let many = (1..=60).map(|number| format!("alphabeta:depth=1,threat={number}")).join(" ");
    for (run, status, message) in [
        // They share their thread's table.
        (format!("tournament connect4 {many} --games 2").as_str(), 0, "played"),
        ("simulate connect4 mcts:iterations=1e8,rollouts=1 random", 1, "MB for mcts's tree"),
        ("simulate connect4 perfect random", 1, "128 MB"),
    ] {
        assert_ends(&under(&sandbox, "-v 80000", &format!("{run} --threads 2")), status, message);
    }
}

#[test]
fn a_bot_that_is_refused_memory_stops_the_run_and_is_not_blamed() {
    let sandbox = Sandbox::new();
    let (hog, choice) = ("bytes(1 << 31)", "obs.board.index(0)");
    sandbox.write("loads.py", format!("table = {hog}\ndef agent(obs): return {choice}"));
    sandbox.write("thinks.py", format!("def agent(obs): return {hog} and {choice}"));
    for agent in ["loads", "thinks"] {
        let run = format!("tournament connect4:opening=0 kaggle:{agent}.py random tactical");
        let ran = under(&sandbox, "-v 2000000", &format!("{run} --games 2 --out {agent}"));
        assert_ends(&ran, 1, "Raise 'ulimit -v'");
        let results = sandbox.json(&format!("resume {agent}"));
        assert_eq!((&results["games"], &results["players"][0]["forfeits"]), (&6.into(), &0.into()));
    }
}
