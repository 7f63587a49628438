//! The public experiments give what the command line does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parlour::connect4::{Column, Connect4, View};
use parlour::{
    Cancel, Comparison, Context, Dice, GameView, Observer, Player, PlayerKind, Registry, Run,
    RunBuilder, Simulation, Stop, Summary, Tournament, Tuning,
};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn without_times(mut summary: Value) -> Value {
    (summary["seconds"], summary["games_per_second"]) = Default::default();
    for player in summary["players"].as_array_mut().unwrap() {
        player["seconds_per_turn"] = Value::Null;
    }
    summary
}

#[test]
fn a_comparison_and_a_tournament_equal_their_commands() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    let context = Context::new(&registry).threads(3);
    let comparison = Comparison::new("connect4", "heuristic:centre=2", "heuristic");
    let comparison = comparison.elo(-5.0, 20.0).error_rates(0.1, 0.02).max_games(900).seed(2);
    let gauntlet = Tournament::new("racko", ["a=slots", "random"]).against("slots");
    for (summary, command) in [
        (
            comparison.run_in(&context),
            "compare connect4 heuristic:centre=2 heuristic --elo0 -5 --elo1 20 --alpha 0.1 \
             --beta 0.02 --max-games 900",
        ),
        (
            gauntlet.games(30).anchor("a").seed(2).run_in(&context),
            "tournament racko a=slots random --against slots --games 30 --anchor a",
        ),
    ] {
        let printed = sandbox.json(&format!("{command} --seed 2 --force --out run"));
        assert_eq!(json!(Summary::open(sandbox.path("run")).unwrap()), printed);
        assert_eq!(without_times(json!(summary.unwrap())), without_times(printed));
    }
}

#[test]
fn tuning_gives_the_strategy_file_of_its_command() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    sandbox.ok("tune connect4 heuristic --against tactical --games 4k --seed 1 --out mine.toml");
    let tuning = Tuning::new("connect4", "heuristic", ["tactical"]).games(4000).seed(1);
    let tuned = tuning.run_in(&Context::new(&registry)).unwrap();
    assert_eq!(tuned.strategy_file().unwrap(), sandbox.read("mine.toml"));
    let nobody = Tuning::new("connect4", "heuristic", [""; 0]).run_in(&Context::new(&registry));
    assert!(nobody.unwrap_err().is_usage());
}

/// Plays at random, and sets a flag at its thousandth move.
struct Saboteur(Cancel, usize);

impl Player<Connect4> for Saboteur {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        self.1 += 1;
        if self.1 == 1000 {
            self.0.cancel();
        }
        Ok(dice.pick(view.legal_actions()))
    }
}

#[test]
fn a_cancelled_run_goes_on_in_memory_or_from_its_folder() {
    let (sandbox, mut registry) = (Sandbox::new(), Registry::builtin());
    static FLAG: Mutex<Option<Cancel>> = Mutex::new(None);
    let saboteur = || Saboteur(FLAG.lock().unwrap().take().unwrap_or_default(), 0);
    registry.add_player(PlayerKind::new("saboteur", "", move |_, _| Ok(saboteur)));
    let players = ["saboteur", "tactical", "random", "heuristic"];
    let tournament = Tournament::new("connect4", players).games(400).seed(1);
    let calm = Context::new(&registry);
    tournament.clone().out(sandbox.path("straight")).run_in(&calm).unwrap();

    for folder in ["kept", "reopened"] {
        let cancel = FLAG.lock().unwrap().insert(Cancel::default()).clone();
        let doomed = Context::new(&registry).threads(1).cancel(&cancel);
        let mut run = tournament.clone().out(sandbox.path(folder)).start(&doomed).unwrap();
        assert!(run.play(&doomed).unwrap_err().is_interrupted());
        let so_far = Summary::open(sandbox.path(folder)).unwrap();
        assert!(so_far.games() > 0 && !so_far.is_finished());
        assert_eq!(so_far.players(), run.summary().players());
        if folder == "reopened" {
            drop(run);
            run = Run::resume(sandbox.path(folder), None, &calm).unwrap();
        }
        run.play(&calm).unwrap();
        assert!(run.summary().is_finished());
        sandbox.assert_same_csv(folder, "straight");
    }
}

#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Observer for Log {
    fn alert(&self, text: &str) {
        self.0.lock().unwrap().push(text.to_owned());
    }
}

#[test]
fn a_disqualification_is_told_and_kept_with_the_result() {
    let (registry, log) = (Registry::builtin(), Log::default());
    let tournament = Tournament::new("racko", ["slots", "random", "gone.toml"]).games(2);
    let summary = tournament.run_in(&Context::new(&registry).observer(&log)).unwrap();
    assert_eq!(Vec::from_iter(summary.disqualified().map(|(label, _)| label)), ["gone.toml"]);
    assert!(log.0.lock().unwrap()[0].starts_with("gone.toml is disqualified"));
}

#[test]
fn a_player_named_at_run_time_that_does_not_repeat_has_its_moves_recorded() {
    struct Restless;
    impl Player<Connect4> for Restless {
        fn choose(&mut self, view: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
            static MOVES: AtomicUsize = AtomicUsize::new(0);
            Ok(view.legal_actions()[MOVES.fetch_add(1, Relaxed) % view.legal_actions().len()])
        }
    }
    let (sandbox, mut registry, name) =
        (Sandbox::new(), Registry::builtin(), format!("epoch{}", 7));
    registry.add_player(PlayerKind::new(&name, "", |_, _| Ok(|| Restless)).repeatable(false));
    let simulation = Simulation::new("connect4", [&name, "random"]).games(20);
    simulation.out(sandbox.path("run")).run(&registry).unwrap();
    // The binary does not know this player, so only the moves can bear the games out.
    sandbox.ok("replay run --verify");
}
