use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use parlour::Dice;

use crate::sandbox::{Edit, Ran, Sandbox};

fn start(sandbox: &Sandbox, words: &str) -> Child {
    sandbox.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for_games(sandbox: &Sandbox, child: &mut Child) {
    while !sandbox.path("run/run.json").exists() || sandbox.manifest("run")["games_done"] == 0 {
        assert!(child.try_wait().unwrap().is_none(), "the run ended by itself");
        sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_hundred_kills_at_random_moments_change_no_byte() {
    let (sandbox, mut dice) = (Sandbox::new(), Dice::new(1));
    let runs = [
        "simulate connect4:opening=2 heuristic tactical --games 200k --record moves",
        "compare connect4 random random --elo1 1 --max-games 120k",
        "tournament racko:rules=official,target=100 slots slots slots heuristic --table 3 --games 900",
    ];
    for (index, run) in runs.iter().enumerate() {
        sandbox.ok(&format!("{run} --seed 1 --out straight-{index}"));
    }
    let (mut kills, mut kills_of_resumes) = (0, 0);
    for (index, run) in runs.iter().enumerate().cycle() {
        let next_command = || match sandbox.path("run/run.json").exists() {
            true => "resume run".to_owned(),
            false => format!("{run} --seed 1 --out run"),
        };
        for _ in 0..12 {
            let command = next_command();
            let mut child = start(&sandbox, &format!("{command} --threads {}", 1 + dice.below(3)));
            sleep(Duration::from_micros(dice.below(160_000) as u64));
            child.kill().unwrap();
            let ran = Ran::from(child.wait_with_output().unwrap());
            if let Some(status) = ran.status {
                assert_eq!(status, 0, "{}", ran.err);
                break;
            }
            kills += 1;
            kills_of_resumes += u32::from(command == "resume run");
        }
        sandbox.ok(&next_command());
        sandbox.assert_same_csv("run", &format!("straight-{index}"));
        std::fs::remove_dir_all(sandbox.path("run")).unwrap();
        if kills >= 100 && kills_of_resumes >= 20 {
            break;
        }
    }
}

#[test]
fn a_signal_prints_the_results_so_far_and_leaves_a_folder_that_adds_up() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let sandbox = Sandbox::new();
        let mut child =
            start(&sandbox, "simulate racko heuristic slots --games 1e9 --threads 1 --out run");
        wait_for_games(&sandbox, &mut child);
        sandbox.refuses("resume run", 1, "in use by another run");
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!(ran.status, Some(130));
        assert!(
            ran.out.contains("UNFINISHED RUN") && ran.err.contains("To go on: parlour resume run")
        );

        let (manifest, games) = (sandbox.manifest("run"), sandbox.rows("run/games.csv").len());
        assert_eq!(
            (&manifest["status"], &manifest["games_done"]),
            (&"interrupted".into(), &games.into())
        );
        assert_eq!(sandbox.rows("run/summary.csv")[0]["games"], games.to_string());
        assert!(sandbox.path("run/UNFINISHED.txt").exists());
        sandbox.ok("report run");
        assert!(sandbox.read("run/report.html").contains("UNFINISHED RUN"));
    }
}

#[test]
fn a_run_that_filled_the_disk_is_finished_once_there_is_room() {
    let sandbox = Sandbox::new();
    let run = "simulate racko heuristic slots --games 9000 --seed 1";
    assert_eq!(sandbox.shell(&format!("ulimit -f 200; $0 {run} --out run")).status, Some(1));
    sandbox.ok("resume run");
    sandbox.ok(&format!("{run} --out straight"));
    sandbox.assert_same_csv("run", "straight");
    assert!(!sandbox.path("run/UNFINISHED.txt").exists());
}

#[test]
fn an_extended_run_equals_a_longer_one_even_after_a_spreadsheet_saved_it() {
    let sandbox = Sandbox::new();
    let run = "simulate racko:rules=official slots slots slots --seed 1 --record moves";
    sandbox.ok(&format!("{run} --games 30 --out run"));
    sandbox.ok("resume run --games 45");
    sandbox.resave("run");
    let resaved = sandbox.read("run/games.csv");
    assert!(sandbox.ok("resume run").err.contains("already finished"));
    sandbox.ok("resume run --games 60");
    sandbox.ok(&format!("{run} --games 60 --out straight"));
    sandbox.assert_same_csv("run", "straight");
    assert_eq!(sandbox.read("run/earlier-1/games.csv"), resaved);
    sandbox.refuses("resume run --games 30", 2, "can only grow, and this one has 60 games");
}

#[test]
fn rows_that_a_power_cut_lost_are_played_again() {
    let run = "tournament racko slots slots random --seed 1";
    for kept in [0.9, 0.5, 0.01, 0.0] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{run} --games 1000 --out run"));
        sandbox.ok(&format!("{run} --games 1000 --out straight"));
        sandbox.edit("run/run.json", |text| text.replace("\"finished\"", "\"running\""));
        sandbox.edit("run/games.csv", |text| {
            text[..(kept * text.len() as f64) as usize].to_owned() + "\0\0"
        });
        assert!(sandbox.ok("resume run").err.contains("run/games.csv"));
        sandbox.assert_same_csv("run", "straight");
        assert_eq!(sandbox.manifest("run")["tally"], sandbox.manifest("straight")["tally"]);
    }
}

#[test]
fn a_small_run_with_moves_keeps_every_row_that_can_be_read() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 20 --seed 1 --record moves --out";
    sandbox.ok(&format!("{run} run"));
    sandbox.ok(&format!("{run} straight"));
    sandbox.edit("run/games.csv", |text| text[..=text.rfind("\n19,").unwrap()].to_owned());
    let told = sandbox.ok("resume run -q").err;
    assert_eq!(told.lines().count(), 1, "{told}");
    assert!(
        told.contains("it has 19 games, and run.json counts 20. The run goes on after 18 games")
    );
    sandbox.assert_same_csv("run", "straight");
    assert_eq!(sandbox.manifest("run")["tally"], sandbox.manifest("straight")["tally"]);
}

#[test]
fn a_row_that_is_cut_in_its_moves_or_its_score_is_not_believed() {
    for run in ["connect4 random random --record moves", "racko:rules=official slots slots"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("simulate {run} --games 4 --seed 1 --out run"));
        sandbox.ok(&format!("simulate {run} --games 4 --seed 1 --out straight"));
        sandbox.edit("run/games.csv", |text| text[..text.len() - 4].to_owned());
        sandbox.refuses("replay run --verify", 1, "run/games.csv is cut short");
        sandbox.ok("resume run");
        sandbox.assert_same_csv("run", "straight");
        sandbox.edit("run/games.csv", |text| text.trim_end().to_owned());
        sandbox.ok("replay run --verify");
    }
}

#[test]
fn changed_and_missing_rows_are_played_again() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 heuristic random --seed 1";
    sandbox.ok(&format!("{run} --games 20 --out run"));
    let written = sandbox.read("run/games.csv");
    sandbox.edit("run/games.csv", |text| text.replacen("win,heuristic,1", "win,random,2", 1));
    let changed = sandbox.read("run/games.csv");
    assert!(
        sandbox.ok("resume run -q").err.contains("its rows are not those that run.json counts")
    );
    assert_eq!(sandbox.read("run/games.csv"), written);
    assert_eq!(sandbox.read("run/earlier-1/games.csv"), changed);

    std::fs::remove_file(sandbox.path("run/games.csv")).unwrap();
    assert!(sandbox.ok("resume run --games 40").err.contains("run/games.csv is missing"));
    sandbox.ok(&format!("{run} --games 40 --out straight"));
    sandbox.assert_same_csv("run", "straight");
    sandbox.refuses("resume run/run.json", 1, "run/run.json is a file; name the run's folder");
}

#[test]
fn a_changed_player_is_named_and_nothing_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "player = 'heuristic'\n[params]\ncentre = 2\n");
    sandbox.write("bot.py", include_str!("../../strategies/connect4/starter_connect4.py"));
    sandbox.ok("tournament connect4 mine.toml 'cmd:python3 bot.py' tactical --games 4 --out run");
    let games = sandbox.read("run/games.csv");
    let revise = |text: &str| {
        let mut manifest: serde_json::Value = serde_json::from_str(text).unwrap();
        manifest["players"][2]["revision"] = 0.into();
        manifest.to_string()
    };
    let cases: [(&str, Edit<'_>, &str); 3] = [
        ("mine.toml", &|text| text.replace('2', "3"), "the strategy file mine.toml has changed"),
        ("bot.py", &|text| format!("{text}\n# better\n"), "bot.py has changed"),
        ("run/run.json", &revise, "it is tactical revision 1, not tactical revision 0"),
    ];
    for (file, change, message) in cases {
        let original = sandbox.read(file);
        sandbox.edit(file, change);
        sandbox.refuses("resume run --games 8", 1, message);
        assert_eq!(sandbox.read("run/games.csv"), games);
        sandbox.write(file, original);
    }
    let from_elsewhere = sandbox.shell("cd run && $0 resume . --games 8");
    assert_eq!(
        (from_elsewhere.status, sandbox.rows("run/games.csv").len()),
        (Some(0), 24),
        "{}",
        from_elsewhere.err
    );
}

#[test]
fn a_finished_run_that_lost_a_file_gets_it_back() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate racko slots random --games 10 --out run");
    let summary = sandbox.read("run/summary.csv");
    std::fs::remove_file(sandbox.path("run/summary.csv")).unwrap();
    assert!(sandbox.ok("resume run -q").err.contains("run/summary.csv"));
    assert_eq!(sandbox.read("run/summary.csv"), summary);
}

#[test]
fn the_resume_flag_starts_a_run_or_goes_on_with_the_same_one_only() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4 random random --games 50 --resume --out run --seed";
    let first = sandbox.ok(&format!("{run} 1"));
    assert_eq!(sandbox.ok(&format!("{run} 1")).out, first.out);
    sandbox.refuses(&format!("{run} 2"), 1, "holds another run: in this command seed is 2, not 1");
    let longer = format!("{run} 1").replace("50", "60");
    sandbox.refuses(&longer, 1, "extend it with 'parlour resume run --games 60'");
    let against = |player| {
        format!("simulate connect4 a={player} random --games 2 --seed 1 --resume --out other")
    };
    sandbox.ok(&against("alphabeta:nodes=10"));
    sandbox.refuses(&against("alphabeta"), 1, "for 'a', option nodes is null, not 10");
}

#[test]
fn a_signal_to_the_whole_job_is_not_a_crash_of_its_bot() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", include_str!("../../strategies/connect4/starter_connect4.py"));
    let bot = "'cmd:sh -c \"echo $$ > pid; exec python3 bot.py\"'";
    let mut child = start(
        &sandbox,
        &format!("simulate connect4 {bot} random --games 1e9 --threads 1 --out run"),
    );
    wait_for_games(&sandbox, &mut child);
    for process in [child.id() as i32, sandbox.read("pid").trim().parse().unwrap()] {
        // The run may already have ended its bot.
        let _ = kill(Pid::from_raw(process), Signal::SIGTERM);
    }
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(!sandbox.read("run/run.json").contains("crash"));
}
