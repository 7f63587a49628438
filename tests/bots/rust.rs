//! Players and games that a user's own binary registers.

#[expect(dead_code, reason = "the example's `main` is not called here")]
#[path = "../../examples/own_cli.rs"]
mod own_cli;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parlour::connect4::{Column, Connect4, View};
use parlour::{Dice, GameView, Param, Player, PlayerKind, Registry, Simulation, Stop};

use crate::sandbox::Sandbox;

/// Panics on an empty board.
struct Nervous;

impl Player<Connect4> for Nervous {
    fn choose(&mut self, view: &View<'_>, _: &mut Dice) -> Result<Column, Stop> {
        assert!(!view.moves().is_empty(), "nerves");
        Ok(view.legal_actions()[0])
    }
}

#[test]
fn the_examples_player_and_game_can_be_named() {
    let registry = own_cli::registry();
    let wins = |game, player| {
        let simulation = Simulation::new(game, [player, "random"]).games(200).seed(1);
        simulation.fixed_seats().run(&registry).unwrap().players()[0].wins
    };
    assert_eq!(wins("nim:sticks=21", "counter"), 200);
    assert!(wins("connect4", "stacker:loyalty=1") > wins("connect4", "stacker:loyalty=0"));
}

#[test]
fn a_program_can_play_a_users_own_game() {
    let sandbox = Sandbox::new();
    let command =
        r#"["python3", "bot.py", "turn=answer['action'] = message['view']['sticks'] % 4"]"#;
    sandbox.write("bot.toml", format!("game = 'nim'\ncommand = {command}"));
    let players = [sandbox.path("bot.toml").to_str().unwrap().to_owned(), "counter".to_owned()];
    let simulation = Simulation::new("nim", players).games(5).seed(1).fixed_seats().threads(1);
    assert_eq!(simulation.run(&own_cli::registry()).unwrap().players()[0].wins, 5);
}

#[test]
fn a_player_that_panics_forfeits_and_is_built_anew() {
    let built = Arc::new(AtomicU64::new(0));
    let counter = built.clone();
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("nervous", "", move |_: &Connect4, _| {
        let counter = counter.clone();
        Ok(move || {
            counter.fetch_add(1, Ordering::Relaxed);
            Nervous
        })
    }));
    let simulation = Simulation::new("connect4", ["nervous", "random"]).games(6).seed(1).threads(1);
    assert_eq!(simulation.run(&registry).unwrap().players()[0].forfeits, 3);
    assert_eq!(built.load(Ordering::Relaxed), 4);
}

#[test]
fn a_players_file_is_found_beside_its_strategy_file_and_hashed() {
    let sandbox = Sandbox::new();
    sandbox.write("kit/a.toml", "player = 'learnt'\n[params]\nweights = 'w.bin'");
    sandbox.write("kit/w.bin", "abc");
    let learnt = PlayerKind::new("learnt", "", |_: &Connect4, settings| {
        assert_eq!(std::fs::read(settings.text("weights")).unwrap(), b"abc");
        Ok(|| Nervous)
    });
    let mut registry = Registry::builtin();
    registry.add_player(learnt.params([Param::file("weights", "")]));
    let [strategy, weights] = ["kit/a.toml", "kit/w.bin"].map(|name| sandbox.path(name));
    let simulation = Simulation::new("connect4:opening=2", [strategy.to_str().unwrap(), "random"]);
    simulation.games(2).seed(1).out(sandbox.path("run")).run(&registry).unwrap();
    let hash = &sandbox.first_player()["files"][weights.to_str().unwrap()];
    assert!(hash.as_str().unwrap().starts_with("ba7816bf"));
}
