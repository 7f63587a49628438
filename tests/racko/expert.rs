//! The Rack-O expert's strength, and `parlour train`.

use std::fs;

use parlour::{Registry, Simulation, Summary};

use crate::sandbox::{Ran, Sandbox, number};

fn simulate(game: &str, players: &[&str], games: u64) -> Summary {
    let simulation = Simulation::new(game, players.iter().copied()).games(games).seed(1);
    simulation.run(&Registry::builtin()).unwrap()
}

#[test]
fn the_heuristic_beats_slots() {
    let summary = simulate("racko:cards=40", &["heuristic", "slots"], 6000);
    assert!(summary.players()[0].win_rate.low > 0.82, "{summary}");
}

#[test]
fn the_expert_beats_the_heuristic() {
    for (game, games) in [
        ("racko", 2000),
        ("racko:run=3", 300),
        ("racko:rules=official", 150),
        ("racko:rules=official,bonus=true", 150),
    ] {
        let summary = simulate(game, &["expert", "heuristic"], games);
        assert!(summary.players()[0].win_rate.low > 0.5, "{summary}");
    }
}

/// Floats choose these moves, so a CPU or a compiler that rounded otherwise would fail here. After
/// a deliberate change, raise the expert's revision.
#[test]
fn its_games_are_the_same_everywhere() {
    let turns = |game, players: &[&str], games| {
        (simulate(game, players, games).mean_turns() * games as f64).round() as u64
    };
    assert_eq!(turns("racko", &["expert"; 4], 40), 1248);
    assert_eq!(turns("racko:rules=official,bonus=true,run=3", &["expert"; 2], 4), 482);
}

#[test]
fn with_rollouts_it_plays_every_kind_of_game_alike_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for game in [
        "racko:cards=40,recycle=shuffle",
        "racko:rules=official,bonus=true,partners=true,target=100",
    ] {
        let moves = |player: &str, threads| {
            let flags =
                format!("--games 2 --seed 1 --record moves --threads {threads} --out run --force");
            sandbox.ok(&format!("simulate {game} a={player} heuristic {flags}"));
            sandbox.read("run/games.csv")
        };
        let rolled_out = moves("expert:worlds=8", 1);
        assert!(rolled_out == moves("expert:worlds=8", 2) && !rolled_out.contains("forfeit,"));
        assert_ne!(rolled_out, moves("expert", 1));
    }
}

#[test]
fn training_repeats_on_any_number_of_threads_and_differs_by_seed() {
    let sandbox = Sandbox::new();
    let train = |name: &str, flags: &str| {
        sandbox.ok(&format!(
            "train racko:rules=official,bonus=true --also racko/3 --games 40 --out {name}.toml {flags}"
        ));
        let weights = fs::read(sandbox.path(&format!("{name}.weights"))).unwrap();
        (weights, sandbox.read(&format!("{name}.curve.csv")))
    };
    let first = train("one", "--seed 1 --threads 1");
    assert!(first == train("three", "--seed 1 --threads 3"));
    assert!(first.0 != train("other", "--seed 2").0);
}

#[test]
fn training_learns_and_its_strategy_file_plays_only_the_rules_that_it_knows() {
    let sandbox = Sandbox::new();
    sandbox.ok("train racko:cards=40 --games 3000 --seed 1 --out bots/mine.toml");
    let curve = sandbox.rows("bots/mine.curve.csv");
    let (first, last) = (&curve[1], curve.last().unwrap());
    assert_eq!((&*last["rounds"], &*last["kept"]), ("3000", "1"));
    assert!(number(last, "error") < number(first, "error"), "{curve:?}");

    let run = sandbox.json("simulate racko:cards=40 bots/mine.toml slots --games 300 --seed 1");
    assert!(run["players"][0]["win_rate"].as_f64().unwrap() > 0.75, "{run}");
    sandbox.refuses(
        "simulate racko:run=3 bots/mine.toml slots",
        2,
        "trained for other rules: racko:cards=40 with 2 seats, and not racko:cards=60,run=3",
    );
}

#[test]
fn bad_requests_and_bad_weights_are_refused_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("taken.weights", "precious");
    let mut weights =
        include_bytes!("../../src/games/racko/players/expert/trained/simple.weights").to_vec();
    weights[5000] ^= 1;
    sandbox.write("damaged.weights", weights);
    for (words, status, message) in [
        ("train connect4 --out a.toml", 2, "only racko can be trained"),
        ("train racko --out a.txt", 2, "ends in .toml"),
        ("train racko --out a.toml --games 0", 2, "whole number from 1"),
        ("train racko --out a.toml --table 5", 2, "2 to 4 players"),
        ("train racko --out a.toml --also racko/many", 2, "a number of players"),
        ("train racko --out a.toml --from absent.weights", 1, "cannot read absent.weights"),
        ("train racko --out taken.toml", 1, "taken.weights exists"),
        ("simulate racko expert:weights=taken.weights slots", 1, "is not a weights file"),
        ("simulate racko expert:weights=damaged.weights slots", 1, "is damaged"),
    ] {
        sandbox.refuses(words, status, message);
    }
    assert_eq!(sandbox.read("taken.weights"), "precious");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_weights_so_far() {
    use nix::sys::signal::{Signal, kill};

    let sandbox = Sandbox::new();
    let mut command = sandbox.command("train racko --games 40k --threads 1 --out cut.toml");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    while !sandbox.path("cut.curve.csv").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(130));
    assert!(ran.err.contains("cut.toml has the weights: after "), "{}", ran.err);
    sandbox.ok("simulate racko expert:weights=cut.weights slots --games 2");
}

#[test]
fn a_training_too_short_to_gain_says_so() {
    let out = Sandbox::new().ok("train racko --games 400 --seed 2 --out short.toml").out;
    assert!(out.contains("At the start they won 55, so no gain was shown"), "{out}");
}
