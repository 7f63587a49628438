//! Players of a user's own, through the public API.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::sleep;
use std::time::Duration;

use itertools::Itertools;
use parlour::connect4::{self, Column, Connect4};
use parlour::racko::{self, Action, Racko};
use parlour::{
    Dice, GameView, Match, Player, PlayerKind, Registry, Seat, Simulation, Start, Status, Stop,
};

use crate::sandbox::Sandbox;

/// Plays whatever its function gives.
#[derive(Clone)]
struct Scripted(fn(&connect4::View<'_>, &mut Dice) -> Column);

impl Player<Connect4> for Scripted {
    fn choose(&mut self, view: &connect4::View<'_>, dice: &mut Dice) -> Result<Column, Stop> {
        Ok(self.0(view, dice))
    }
}

fn with(player: Scripted) -> Registry {
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("mine", "", move |_, _| {
        let player = player.clone();
        Ok(move || player.clone())
    }));
    registry
}

#[test]
fn an_illegal_action_forfeits_the_game_and_is_recorded() {
    let sandbox = Sandbox::new();
    let registry = with(Scripted(|_, _| Column::new(4).unwrap()));
    let simulation = Simulation::new("connect4", ["mine", "random"]).games(200).seed(1);
    let summary = simulation.out(sandbox.path("run")).run(&registry).unwrap();
    let mut forfeits = sandbox.rows("run/games.csv");
    forfeits.retain(|row| row["outcome"] == "forfeit");
    assert!(!forfeits.is_empty());
    assert_eq!(summary.players()[0].forfeits, forfeits.len() as u64);
    for row in forfeits {
        let culprit = &row[&format!("player_{}", row["forfeit_seat"])];
        assert_eq!(
            [culprit, &row["winner"], &row["forfeit_reason"]],
            ["mine", "random", "illegal"]
        );
    }
}

#[test]
fn twenty_forfeits_in_a_row_stop_the_run_at_the_same_game_on_any_thread_count() {
    let registry = with(Scripted(|_, _| panic!("out of ideas")));
    for threads in [1, 5] {
        let sandbox = Sandbox::new();
        let simulation = Simulation::new("connect4", ["random", "mine"]).threads(threads);
        let error = simulation.out(sandbox.path("run")).run(&registry).unwrap_err().to_string();
        assert!(error.starts_with("mine forfeited 20 games in a row"), "{error}");
        assert!(error.contains("out of ideas"), "{error}");
        assert_eq!(sandbox.rows("run/games.csv").len(), 20);
        assert_eq!(sandbox.manifest("run")["status"], "failed");
    }
}

#[test]
fn a_players_own_dice_give_the_same_games_as_the_built_in_path() {
    let registry = with(Scripted(|view, dice| dice.pick(view.legal_actions())));
    let run = |players| Simulation::new("connect4", players).seed(5).run(&registry).unwrap();
    let (mine, built_in) = (run(["mine", "mine"]), run(["random", "random"]));
    assert_eq!(mine.seats(), built_in.seats());
    assert_eq!(mine.mean_turns(), built_in.mean_turns());
}

#[test]
fn partners_are_two_minds() {
    static MIXED_UP: AtomicU32 = AtomicU32::new(0);
    struct Loyal(Seat);
    impl Player<Racko> for Loyal {
        fn begin(&mut self, start: &Start<'_, Racko>) -> Result<(), Stop> {
            self.0 = start.seat();
            Ok(())
        }

        fn choose(&mut self, view: &racko::View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
            MIXED_UP.fetch_add(u32::from(view.seat() != self.0), Relaxed);
            Ok(dice.pick(view.legal_actions()))
        }
    }
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("loyal", "", |_, _| Ok(|| Loyal(Seat::FIRST))));
    let simulation = Simulation::new("racko:rules=official,partners=true", ["loyal", "slots"]);
    let summary = simulation.games(20).seed(1).run(&registry).unwrap();
    assert_eq!((summary.players()[0].losses, MIXED_UP.load(Relaxed)), (20, 0));
}

#[test]
fn the_two_games_of_one_deal_are_played_at_the_same_time() {
    static STARTED: AtomicU32 = AtomicU32::new(0);
    let registry = with(Scripted(|view, _| {
        STARTED.fetch_add(u32::from(view.moves().len() < 2), Relaxed);
        let mut polls = (0..3000).inspect(|_| sleep(Duration::from_millis(10)));
        assert!(polls.any(|_| STARTED.load(Relaxed) == 2), "the other game never began");
        view.legal_actions()[0]
    }));
    let summary =
        Simulation::new("connect4", ["mine", "random"]).games(2).threads(2).run(&registry);
    assert_eq!(summary.unwrap().players()[0].forfeits, 0);
}

#[test]
fn games_do_not_pile_up_without_limit_behind_a_slow_one() {
    static BEGUN: AtomicU32 = AtomicU32::new(0);
    /// Holds its first game up until no other begins, and then ends the run.
    struct Dawdler;
    impl Player<Connect4> for Dawdler {
        fn begin(&mut self, _: &Start<'_, Connect4>) -> Result<(), Stop> {
            if BEGUN.fetch_add(1, Relaxed) > 0 {
                return Ok(());
            }
            let mut seen = 1;
            while seen == 1 || seen != BEGUN.load(Relaxed) {
                seen = BEGUN.load(Relaxed);
                sleep(Duration::from_millis(200));
            }
            Err(Stop::abort("it has seen enough"))
        }

        fn choose(&mut self, view: &connect4::View<'_>, _: &mut Dice) -> Result<Column, Stop> {
            Ok(view.legal_actions()[0])
        }
    }
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("dawdler", "", |_, _| Ok(|| Dawdler)));
    let simulation = Simulation::new("connect4", ["dawdler", "random"]).games(2_000_000).threads(2);
    assert!(simulation.run(&registry).unwrap_err().to_string().contains("seen enough"));
    assert!(BEGUN.load(Relaxed) < 200_000, "{BEGUN:?}");
}

#[test]
fn registered_players_in_a_match_play_the_games_of_a_run() {
    let (sandbox, registry) = (Sandbox::new(), Registry::builtin());
    sandbox.ok(
        "simulate connect4:opening=2 easy tactical --games 6 --seed 3 --record moves --out run",
    );
    let rules: Connect4 = registry.game("connect4:opening=2", 2).unwrap();
    for (number, row) in (0..).zip(sandbox.rows("run/games.csv")) {
        let mut players =
            ["player_1", "player_2"].map(|it| registry.player(&rules, &row[it]).unwrap());
        let mut game = Match::deal(rules.clone(), 3, number / 2, number);
        for (seat, player) in Seat::all(2).zip(&mut players) {
            game.begin(seat, player).unwrap();
        }
        while let Status::ToMove(seat) = game.status() {
            game.ask(&mut players[seat.index()]).unwrap();
        }
        assert_eq!(game.state().moves().iter().join(""), row["moves"]);
    }
    let unknown = registry.player(&rules, "slots").err().unwrap();
    assert!(unknown.to_string().contains("slots is for racko"), "{unknown}");
}
