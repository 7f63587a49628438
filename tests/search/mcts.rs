use parlour::{Simulation, Summary};

use crate::again::registry;
use crate::cases;
use crate::sandbox::Sandbox;

fn play(game: &str, players: &[&str], games: u64) -> Summary {
    let simulation = Simulation::new(game, players.iter().copied()).games(games).seed(1);
    simulation.threads(1).fixed_seats().run(&registry()).unwrap()
}

#[test]
fn it_finds_the_only_winning_line_in_a_users_game_with_extra_turns_and_any_number_of_seats() {
    // Only a proof can end these searches, which would otherwise take minutes each.
    for seats in 2..=4 {
        for sticks in [6, 9, 12] {
            let players = &["mcts:iterations=1e9", "twos", "twos", "twos"][..seats];
            let summary = play(&format!("again:sticks={sticks}"), players, 10);
            assert_eq!(summary.players()[0].wins, 10, "{seats} seats, {sticks} sticks");
        }
    }
}

#[test]
fn one_iteration_is_enough_to_take_a_win() {
    let summary = play("connect4:from=121212", &["mcts:iterations=1", "random"], 20);
    assert_eq!((summary.players()[0].wins, summary.mean_turns()), (20, 7.0));
}

#[test]
fn it_never_throws_an_endgame_away() {
    let sandbox = Sandbox::new();
    sandbox.write("endgames.txt", cases::file(30..=41));
    let report = sandbox.json("grade mcts:iterations=3000 --file endgames.txt --seed 1");
    assert_eq!((&report["positions"], &report["blunders"]), (&240.into(), &0.into()));
}

#[test]
fn more_iterations_and_more_rollouts_each_make_it_stronger() {
    for stronger in ["mcts:iterations=500,rollouts=1", "mcts:iterations=50,rollouts=16"] {
        let players = [stronger, "mcts:iterations=50,rollouts=1"];
        let simulation = Simulation::new("connect4:opening=2", players).games(100).seed(1);
        let rate = simulation.threads(1).run(&registry()).unwrap().players()[0].score_rate;
        assert!(rate > 0.65, "{stronger} scored {rate}");
    }
}

#[test]
fn search_players_repeat_their_games_whatever_they_played_before() {
    let sandbox = Sandbox::new();
    let run = "simulate connect4:opening=2 mcts:iterations=100 alphabeta:nodes=500 \
               --games 60 --seed 1 --record moves";
    sandbox.ok(&format!("{run} --threads 1 --out one"));
    sandbox.ok(&format!("{run} --threads 4 --out four"));
    sandbox.assert_same_csv("one", "four");
}

#[test]
fn a_clock_ends_a_search_that_its_other_budget_would_not() {
    let players = ["mcts:millis=1,iterations=1e9", "alphabeta:millis=1,depth=42"];
    let summary = play("connect4", &players, 2);
    assert_eq!(summary.games(), 2);
    assert!(summary.players().iter().all(|player| player.forfeits == 0));
}
