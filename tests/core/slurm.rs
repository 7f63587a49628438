use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::{Ran, Sandbox};

const LABELLED: &str = r#"'a "b" '\''$(touch oops); `touch oops` *=slots'"#;

#[test]
fn the_printed_script_plays_a_shard_and_keeps_words_as_words() {
    let sandbox = Sandbox::new();
    let run = format!("simulate racko {LABELLED} slots --games 200 --seed 1");
    let script = sandbox
        .ok(&format!(
            "slurm -p short --shards 2 --max-running=1 --time=5 --print -- {run} --out 'my $HOME'"
        ))
        .out;
    assert!(
        script.contains("#SBATCH --array=1-2%1\n")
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
    for (option, message) in [
        ("--array=1-9", "leave --array out"),
        ("-Ha1-9", "leave --array out"),
        ("--wrap true", "leave --wrap out"),
        ("--output", "needs a value"),
        ("--max-running 0", "invalid value '0'"),
    ] {
        sandbox.refuses(&format!("slurm --shards 2 {option} -- {command}"), 2, message);
    }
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

const RUN: &str = "simulate racko slots slots --games 600 --seed 1";

/// Answers as Slurm 22.05 does, and keeps each job's options and script as `jobs/ID.*`.
const SBATCH: &str = r#"#!/bin/bash
case " $* " in *" --test-only "*) echo "sbatch: Job 9 to start at once" >&2; exit ;; esac
mkdir -p jobs
id=$(($(ls jobs | wc -l) / 2 + 1))
echo " $* " >jobs/$id.options
cat >jobs/$id.sh
case " $* " in
*" -Q "*) ;;
*" -M a,b "* | *" --clusters=b "*) echo "$id;b" ;;
*) echo $id ;;
esac
"#;

/// Lists the file `queue`.
const SQUEUE: &str = r#"#!/bin/bash
echo " $* " >squeue.options
[ -e queue ] || { echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1; }
cat queue
"#;

/// Runs `parlour slurm` on three shards of `run`, where nothing plays until a test says so.
fn submit(sandbox: &Sandbox, options: &str, run: &str) -> Ran {
    sandbox.write("bin/sbatch", SBATCH);
    sandbox.write("bin/squeue", SQUEUE);
    let slurm = format!("\"$0\" slurm --shards 3 {options} -- {run} --out run");
    sandbox.shell(&format!("chmod +x bin/*; PATH=$PWD/bin:$PATH {slurm}"))
}

#[track_caller]
fn assert_says(ran: Ran, status: i32, message: &str) {
    assert!(
        ran.status == Some(status) && ran.err.contains(message),
        "{:?} {}",
        ran.status,
        ran.err
    );
}

#[track_caller]
fn assert_has_option(sandbox: &Sandbox, job: u32, option: &str) {
    let options = sandbox.read(&format!("jobs/{job}.options"));
    assert!(options.contains(&format!(" {option} ")), "{options}");
}

#[track_caller]
fn play(sandbox: &Sandbox, job: u32, tasks: &str) {
    let line =
        format!("for i in {tasks}; do SLURM_ARRAY_TASK_ID=$i bash jobs/{job}.sh || exit; done");
    assert_says(sandbox.shell(&line), 0, "");
}

#[test]
fn submitting_again_queues_only_what_is_neither_done_nor_queued() {
    let sandbox = Sandbox::new();
    assert_says(submit(&sandbox, "", RUN), 0, "job 1 plays 3 of 3 shards");
    sandbox.write("queue", "1 1 RUNNING\n1 2 SUSPENDED\n1 3 PENDING\n2 N/A PENDING\n");
    assert_says(submit(&sandbox, "", RUN), 0, "nothing was submitted");
    assert_says(submit(&sandbox, "", &format!("{RUN} --force")), 1, "'scancel 1 2'");
    assert_says(submit(&sandbox, "", &RUN.replace("600", "800")), 1, "another run");
    assert!(!sandbox.path("jobs/3.sh").exists());

    play(&sandbox, 1, "1");
    sandbox.write("queue", "1 1 COMPLETED\n1 2 TIMEOUT\n1 3 RUNNING\n2 N/A PENDING\n");
    assert_says(submit(&sandbox, "--max-running 1", RUN), 0, "job 3 plays 1 of 3 shards");
    assert_has_option(&sandbox, 3, "--array=2%1 --dependency=afterany:1");
    assert_has_option(&sandbox, 4, "--dependency=afterany:1:2:3");
}

#[test]
fn submitting_again_repairs_each_shard_that_merge_refuses() {
    let sandbox = Sandbox::new();
    submit(&sandbox, "", RUN);
    play(&sandbox, 1, "1 2 3");
    let zeroed = |text: &str| format!("{}{}{}", &text[..3000], "\0".repeat(500), &text[3500..]);
    sandbox.edit("run/shards/1/games.csv", zeroed);
    sandbox.write("run/shards/3/run.json", "");
    assert_says(sandbox.shell("bash jobs/2.sh"), 1, "not the shards of one whole run");

    assert_says(submit(&sandbox, "", RUN), 0, "its files are in run/shards/3.damaged");
    assert_has_option(&sandbox, 3, "--array=1,3");
    play(&sandbox, 3, "1 3");
    play(&sandbox, 4, "merge");
    sandbox.ok(&format!("{RUN} --out straight"));
    sandbox.assert_same_csv("run", "straight");
}

#[test]
fn the_merge_job_follows_the_array_to_its_cluster() {
    let sandbox = Sandbox::new();
    assert_says(submit(&sandbox, "-M a,b", RUN), 0, "job 1 on cluster b plays");
    assert_has_option(&sandbox, 2, "--dependency=afterany:1 --clusters=b");
    assert!(!sandbox.read("jobs/2.options").contains("a,b"));
    submit(&sandbox, "", RUN);
    assert!(sandbox.read("squeue.options").contains(" --clusters=b "));
}

#[test]
fn a_quiet_submission_and_a_trial_one_succeed() {
    let sandbox = Sandbox::new();
    assert_says(submit(&sandbox, "--test-only", RUN), 0, "nothing was submitted");
    assert!(!sandbox.path("run").exists());
    let quiet = submit(&sandbox, "-Q", RUN);
    assert_eq!((quiet.status, &*quiet.err), (Some(0), ""));
    assert_has_option(&sandbox, 2, "--dependency=afterany:1");

    play(&sandbox, 1, "1");
    assert_says(submit(&sandbox, "--test-only", &format!("{RUN} --force")), 0, "");
    assert_eq!(sandbox.manifest("run/shards/1")["status"], "finished");
}

#[test]
fn the_log_that_is_named_is_the_one_that_slurm_writes() {
    for (options, log) in [
        ("", "run/shards/merge.log"),
        ("--output=logs/%x-%4j-100%%.txt", "logs/parlour-merge-0002-100%.txt"),
        ("-J cup -o %x.%A_%a.%N -e err", "cup.2_4294967294.%N and err"),
    ] {
        assert_says(submit(&Sandbox::new(), options, RUN), 0, &format!("logs to {log}\n"));
    }
    assert_says(submit(&Sandbox::new(), "--wait -o %j.log", RUN), 1, "Its log is 2.log;");
}

#[test]
fn a_list_of_jobs_in_format_1_is_read_and_a_newer_one_is_refused() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("").canonicalize().unwrap().join("run/shards");
    let list = |format| {
        let jobs = r#"[{"id": 7, "cluster": "b"}, {"id": 8, "cluster": "b"}]"#;
        format!(r#"{{"format": {format}, "folder": {folder:?}, "run": "0a", "jobs": {jobs}}}"#)
    };
    sandbox.write("queue", "CLUSTER: b\n7 2 RUNNING\n8 N/A PENDING\n");
    for (text, message) in [
        (list(1), "'scancel -M b 7 8'"),
        (list(2), "upgrade parlour"),
        ("{".to_owned(), "is damaged"),
    ] {
        sandbox.write("run/shards/jobs.json", text);
        assert_says(submit(&sandbox, "", RUN), 1, message);
    }
}

#[test]
#[ignore = "needs a running Slurm, as .ci/slurm starts"]
fn on_a_real_slurm_a_held_run_is_queued_once_and_throttled() {
    let sandbox = Sandbox::new();
    let slurm = |options: &str| {
        sandbox
            .ok(&format!("slurm --shards 3 -J held --max-running 2 {options} -- {RUN} --out run"))
    };
    let queue = || sandbox.shell("squeue --noheader --name=held --format=%i").out;
    slurm("--test-only");
    assert_eq!(queue(), "");
    slurm("-HQ --output=%x-%j.log --chdir=.");
    let queued = queue();
    assert!(queued.lines().count() == 2 && queued.contains("_[1-3%2]"), "{queued}");
    assert!(slurm("").err.contains("nothing was submitted"));
    assert_eq!(queue(), queued);

    sandbox.shell("scontrol release $(squeue --noheader --name=held --format=%F)");
    assert!(slurm("--wait").out.contains("600 games"));
    let merge = queued.lines().find(|id| !id.contains('_')).unwrap();
    assert!(sandbox.read(&format!("held-{merge}.log")).contains("600 games"));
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
    wait_until("the merge job has ended", || {
        sandbox.shell("squeue -h -n requeue-test").out.is_empty()
    });
    sandbox.shell("rm -r run/shards/2 run/run.json run/*.csv");
    let again = sandbox.ok(&slurm.replacen("slurm", "slurm --wait", 1));
    assert!(
        again.err.contains("plays 1 of 3 shards") && again.out.contains("120,000 games"),
        "{}",
        again.err
    );
    sandbox.assert_same_csv("run", "straight");
}
