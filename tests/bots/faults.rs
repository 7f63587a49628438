//! A bad bot loses its game, and harms nothing else.

use crate::sandbox::{Sandbox, assert_has, bot};

/// Has a bot run `code` on its turn whenever it moves first, and checks that just those games are
/// forfeited, and that the bot plays on in a new process.
#[track_caller]
fn assert_forfeits(code: &str, reason: &str, detail: &str) {
    let sandbox = Sandbox::new();
    let bot =
        bot(&["launch=print('launched', file=sys.stderr)", &format!("turn=if seat == 1: {code}")]);
    sandbox
        .simulate("connect4 --games 4 --move-time 300ms", &[&bot, "random"])
        .exits(0)
        .complains(detail);
    assert_eq!(sandbox.column("forfeit_reason"), [reason, "", reason, ""]);
    assert_eq!(sandbox.column("forfeit_seat"), ["1", "", "1", ""]);
    assert_eq!(sandbox.column("winner")[0], "random");
    assert_eq!(sandbox.read("run/logs/bot.log").matches("launched").count(), 3);
}

#[test]
fn a_bot_that_crashes_forfeits() {
    assert_forfeits("1 / 0", "crash", "exit status 1, after 'ZeroDivisionError");
    assert_forfeits("os.kill(os.getpid(), 9)", "crash", "signal 9");
}

#[test]
fn a_crash_is_seen_though_a_child_holds_the_pipes() {
    assert_forfeits("subprocess.Popen(['sleep', '600']); os._exit(3)", "crash", "exit status 3");
}

#[test]
fn a_bot_that_closes_its_output_forfeits() {
    assert_forfeits("os.close(1); time.sleep(600)", "crash", "closed its standard output");
}

#[test]
fn a_bot_that_hangs_forfeits() {
    assert_forfeits("time.sleep(600)", "timeout", "did not answer within 300ms");
}

#[test]
fn a_bot_that_thinks_for_too_long_forfeits() {
    assert_forfeits("any(iter(int, 1))", "timeout", "did not answer within 300ms");
}

#[test]
fn an_illegal_move_forfeits() {
    let detail = "chose 0, but the legal actions were [1,2,3,4,5,6,7]";
    assert_forfeits("answer['action'] = 0", "illegal", detail);
}

#[test]
fn garbage_forfeits_and_stays_text() {
    assert_forfeits(r"os.write(1, b'\x1b[2J\xff\n')", "protocol", r"answered '\u{1b}[2J");
}

#[test]
fn a_line_without_end_forfeits() {
    let flood = "[os.write(1, b'x' * 65536) for _ in iter(int, 1)]";
    assert_forfeits(flood, "protocol", "1 MiB with no line break");
    assert_forfeits("os.write(1, b'{'); answer = None", "timeout", "wrote '{' with no line break");
}

#[test]
fn a_bot_that_floods_standard_error_for_ever_runs_out_of_time() {
    let sandbox = Sandbox::new();
    let bot = bot(&["turn=while True: os.write(2, b'x' * 65536)"]);
    sandbox.simulate("connect4 --games 2 --move-time 100ms", &[&bot, "random"]).exits(0);
    assert_eq!(sandbox.column("forfeit_reason"), ["timeout"; 2]);
}

#[test]
fn a_bot_that_floods_standard_error_plays_on_and_its_log_is_bounded() {
    let sandbox = Sandbox::new();
    let bot = bot(&["any=sys.stderr.write('x' * 300_000)"]);
    sandbox.simulate("connect4 --games 4 --threads 2", &[&bot, "random"]).exits(0);
    assert_eq!(sandbox.column("forfeit_reason"), [""; 4]);
    let log = sandbox.read("run/logs/bot.log");
    assert_eq!(log.len(), 1 << 20);
    assert_has(&log[log.len() - 100..], "This log is full");
}

#[test]
fn a_bot_that_answers_without_reading_forfeits_once_its_input_is_full() {
    let sandbox = Sandbox::new();
    let answers = "print('{\"ready\":true}')\nwhile True: print('{\"action\":\"stock\"}\\n{\"action\":\"discard\"}')";
    let bot = bot(&[&format!("launch={answers}")]);
    let words = "racko:max_turns=5000 --games 2 --move-time 200ms";
    sandbox.simulate(words, &[&bot, &bot]).exits(0).complains("had not read its input");
    assert_eq!(sandbox.column("forfeit_reason"), ["timeout"; 2]);
}

#[test]
fn a_missing_program_is_refused_before_the_run_folder_is_made() {
    let sandbox = Sandbox::new();
    for (player, status, complaint) in [
        ("cmd:no-such-program", 1, "not on the PATH"),
        ("cmd:./nothing", 1, "there is no file ./nothing"),
        ("cmd:./bot.py", 1, "not executable"),
        ("cmd:", 2, "the command is empty"),
        ("cmd:python3 'bot.py", 2, "not closed"),
        ("python3 bot.py", 2, "needs cmd: in front"),
    ] {
        sandbox.simulate("connect4", &[player, "random"]).exits(status).complains(complaint);
        assert!(!sandbox.path("run").exists());
    }
}

#[test]
fn a_bot_that_never_starts_stops_the_run_with_its_standard_error() {
    let sandbox = Sandbox::new();
    let ran = sandbox.simulate("connect4", &[&bot(&["launch=import no_such_module"]), "random"]);
    ran.exits(1).complains("bot cannot play").complains("No module named 'no_such_module'");
    assert!(sandbox.column("game").is_empty());
}

#[test]
fn a_bot_that_is_silent_at_its_first_start_stops_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("deaf.toml", "command = 'sleep 600'\nstart_time = '200ms'");
    let ran = sandbox.simulate("connect4", &["deaf.toml", "random"]).exits(1);
    ran.complains("at its first start it did not answer within 200ms");
}

#[test]
fn a_bot_that_fails_to_restart_only_forfeits() {
    let sandbox = Sandbox::new();
    let bot = bot(&["launch=open('once', 'x')", "turn=sys.exit()"]);
    sandbox.simulate("connect4 --games 4", &[&bot, "random"]).exits(0);
    assert_eq!(sandbox.column("forfeit_reason"), ["crash"; 4]);
}

#[test]
fn starting_and_learning_are_not_move_time() {
    let sandbox = Sandbox::new();
    let bot = bot(&["launch=time.sleep(0.6)", "end=if games == 1: time.sleep(0.6)"]);
    sandbox.simulate("connect4 --games 2 --move-time 200ms", &[&bot, "random"]).exits(0);
    assert_eq!(sandbox.column("forfeit_reason"), [""; 2]);
}

#[test]
fn the_twentieth_forfeit_in_a_row_stops_the_run_on_any_thread_count() {
    for threads in [1, 3] {
        let sandbox = Sandbox::new();
        let ran =
            sandbox.simulate(&format!("connect4 --threads {threads}"), &["cmd:cat", "random"]);
        ran.exits(1).complains("forfeited 20 games in a row");
        assert_eq!(sandbox.column("forfeit_reason"), ["protocol"; 20]);
    }
}

#[test]
fn at_a_table_of_three_the_others_share_a_forfeited_game() {
    let sandbox = Sandbox::new();
    let players = [&*bot(&["turn=sys.exit()"]), "slots", "random"];
    let ran = sandbox.simulate("racko --games 3 --format csv", &players).exits(0);
    ran.prints("bot,3,0,0,3,0,3,").prints("slots,3,0,3,0,0,0,").prints("random,3,0,3,0,0,0,");
}
