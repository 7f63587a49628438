//! No process outlives its run, and no bot loses because the machine is busy.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::{Sandbox, bot};

/// Starts a child, one in a session of its own, and an orphan in another, and writes down every id.
const BREED: &str = "launch=
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)
ids = [os.getpid()]
ids += [subprocess.Popen(['sleep', '600'], start_new_session=new).pid for new in (False, True)]
daemon = 'sleep 600 >/dev/null & echo $!'
ids += [int(subprocess.check_output(daemon, shell=True, start_new_session=True))]
with open('ids', 'a') as file: print(*ids, file=file)";

const HANG: &str = "turn=open('hanging', 'w'); time.sleep(600)";

/// A process of the test's own, which a failure must not leave behind.
struct Running(Child);

impl Running {
    fn start(mut command: Command) -> Running {
        Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn survivors(sandbox: &Sandbox) -> usize {
    let ids = sandbox.read("ids");
    assert!(ids.split_whitespace().count() >= 4);
    ids.split_whitespace().filter(|id| Path::new("/proc").join(id).exists()).count()
}

fn start_hanging_run(sandbox: &Sandbox) -> Running {
    let words = "simulate connect4 --seed 1 --threads 1 --move-time 10m --out run";
    let run = Running::start(sandbox.command(words, &[&bot(&[BREED, HANG]), "random"]));
    wait_until(|| sandbox.path("hanging").exists());
    assert_eq!(survivors(sandbox), 4);
    run
}

#[test]
fn nothing_outlives_a_run_that_ends_by_itself() {
    for ending in ["exit=", "exit=time.sleep(600)", "turn=os._exit(1)", "turn=answer = {}"] {
        let sandbox = Sandbox::new();
        sandbox.simulate("connect4 --games 2", &[&bot(&[BREED, ending]), "random"]).exits(0);
        assert_eq!(survivors(&sandbox), 0, "{ending}");
    }
}

#[test]
fn nothing_outlives_an_interrupted_run_and_the_bot_is_not_blamed() {
    for signal in ["INT", "TERM"] {
        let sandbox = Sandbox::new();
        let mut run = start_hanging_run(&sandbox);
        run.signal(signal);
        assert_eq!(run.0.wait().unwrap().code(), Some(130));
        assert_eq!(survivors(&sandbox), 0);
        assert!(sandbox.read("run/run.json").contains("\"interrupted\""));
        assert!(sandbox.column("game").is_empty());
    }
}

#[test]
fn nothing_outlives_a_killed_run() {
    let sandbox = Sandbox::new();
    start_hanging_run(&sandbox).signal("KILL");
    wait_until(|| survivors(&sandbox) == 0);
}

#[test]
fn a_bot_that_is_kept_from_a_core_does_not_lose_on_time() {
    const PIN: &str = "os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])";
    let sandbox = Sandbox::new();
    let mut hog = Command::new("python3");
    let spin = format!("import os; {PIN}; open('hogging', 'w'); any(iter(int, 1))");
    hog.args(["-c", &spin]).current_dir(sandbox.path(""));
    let _hog = Running::start(hog);
    wait_until(|| sandbox.path("hogging").exists());

    // The move takes twice the limit, in which the bot gets a small share of the hog's core.
    let starve = format!(
        "turn={PIN}; os.nice(15); until = time.time() + 0.6\nwhile time.time() < until: pass"
    );
    let words = "connect4:from=121212 --games 1 --seats fixed --move-time 300ms";
    sandbox.simulate(words, &[&bot(&[&starve, "exit=os._exit(0)"]), "random"]).exits(0);
    assert_eq!(sandbox.column("winner"), ["bot"]);
}
