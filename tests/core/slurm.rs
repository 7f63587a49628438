use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::Sandbox;

const LABELLED: &str = r#"'a "b" '\''$(touch oops); `touch oops` *=slots'"#;

#[test]
fn the_printed_script_plays_a_shard_and_keeps_words_as_words() {
    let sandbox = Sandbox::new();
    let run = format!("simulate racko {LABELLED} slots --games 200 --seed 1");
    let script = sandbox
        .ok(&format!("slurm -p short --shards 2 --time=5 --print -- {run} --out 'my $HOME'"))
        .out;
    assert!(
        script.contains("#SBATCH --array=1-2\n")
            && script.contains("#SBATCH -p short\n#SBATCH --time=5\n")
    );
    sandbox.write("job.sh", &script);
    let ran = sandbox.shell("for i in 1 2 2; do SLURM_ARRAY_TASK_ID=$i bash job.sh || exit; done; sed -n 's/^#   //p' job.sh | bash");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    sandbox.ok(&format!("{run} --out straight"));
    sandbox.assert_same_csv("my $HOME", "straight");
    assert_eq!(sandbox.manifest("my $HOME/shards/1")["timings"]["threads"], 1);
    assert!(!sandbox.path("oops").exists());
}

#[test]
fn a_command_that_cannot_be_shared_out_is_refused_before_it_is_submitted() {
    let sandbox = Sandbox::new();
    for (command, message) in [
        ("simulate racko slots slots --out run", "needs --seed"),
        ("simulate racko slots slots --seed 1", "needs --out"),
        ("simulate racko slots slots --seed 1 --out run --threads 4", "--cpus-per-task"),
        ("simulate racko slots slot --seed 1 --out run", "did you mean 'slots'?"),
        ("simulate racko slots slots --seed 1 --out 'a\nb'", "control character"),
        ("compare racko slots slots --seed 1 --out run", "only simulate and tournament"),
    ] {
        sandbox.refuses(&format!("slurm --shards 2 -- {command}"), 2, message);
    }
    let command = "simulate racko slots slots --seed 1 --out run";
    sandbox.refuses(&format!("slurm --shards 2 --array=1-9 -- {command}"), 2, "leave --array out");
}

#[test]
fn no_script_is_printed_that_would_replace_other_results_unasked() {
    let sandbox = Sandbox::new();
    let run = "simulate racko slots slots --games 10";
    sandbox.ok(&format!("{run} --seed 2 --out run"));
    sandbox.write("mine/games.csv", "mine");
    sandbox.write("mine/shards/1.log", "");
    for (out, message) in [("run", "run holds another run"), ("mine", "mine is not empty")] {
        let command = format!("slurm --shards 2 --print -- {run} --seed 1 --out {out}");
        sandbox.refuses(&command, 1, message);
        sandbox.ok(&format!("{command} --force"));
    }
}

fn wait_until(what: &str, is_done: impl Fn() -> bool) {
    let mut polls = (0..2400).inspect(|_| sleep(Duration::from_millis(50)));
    assert!(polls.any(|_| is_done()), "gave up waiting until {what}");
}

#[test]
#[ignore = "needs a running Slurm, as .ci/slurm starts"]
fn on_a_real_slurm_a_killed_and_requeued_task_resumes_and_only_missing_shards_are_played_again() {
    let sandbox = Sandbox::new();
    let run = format!("simulate racko heuristic {LABELLED} --games 120k --seed 1");
    let slurm =
        format!("slurm --shards 3 --cpus-per-task 1 --job-name requeue-test -- {run} --out run");
    let notes = sandbox.ok(&slurm).err;
    let array = notes.split("job ").nth(1).unwrap().split(' ').next().unwrap();
    let first = || sandbox.manifest("run/shards/1");
    wait_until("shard 1 has games", || {
        sandbox.path("run/shards/1/run.json").exists() && first()["games_done"] != 0
    });

    // Stopped first, so that it cannot finish, or end tidily, before Slurm kills it.
    let requeue = format!("scancel --full --signal=STOP {array}_1 && scontrol requeue {array}_1");
    assert_eq!(sandbox.shell(&requeue).status, Some(0));
    wait_until("the merge is done", || {
        sandbox.shell(&format!("scontrol update JobId={array}_1 StartTime=now"));
        sandbox.path("run/run.json").exists() && sandbox.manifest("run")["status"] == "finished"
    });
    assert!(
        sandbox.read("run/shards/1.log").contains("REQUEUE"),
        "{}",
        sandbox.read("run/shards/1.log")
    );
    assert_eq!(first()["timings"]["threads"], 1);
    sandbox.ok(&format!("{run} --out straight"));
    sandbox.assert_same_csv("run", "straight");

    assert!(sandbox.ok(&slurm).err.contains("already finished"));
    sandbox.shell("rm -r run/shards/2 run/run.json run/*.csv");
    let again = sandbox.ok(&slurm.replacen("slurm", "slurm --wait", 1));
    assert!(
        again.err.contains("plays 1 of 3 shards") && again.out.contains("120,000 games"),
        "{}",
        again.err
    );
    sandbox.assert_same_csv("run", "straight");
}
