//! Figures that must come out of many games.

use parlour::{Registry, Simulation, Summary};

fn simulate(game: &str, players: &[&str], games: u64) -> Summary {
    let simulation = Simulation::new(game, players.iter().copied()).games(games).seed(1);
    simulation.fixed_seats().run(&Registry::builtin()).unwrap()
}

fn win_rate(game: &str, players: [&str; 2], games: u64) -> f64 {
    let summary = Simulation::new(game, players).games(games).seed(1).run(&Registry::builtin());
    summary.unwrap().players()[0].win_rate.value
}

#[test]
fn first_seat_share_and_length_match_bare_loops_of_many_more_games() {
    const GAMES: u64 = 200_000;
    for (game, players, first_seat, turns, spread_of_turns) in [
        ("connect4", &["random"; 2][..], 0.5558, 21.313, 7.4),
        ("racko", &["slots"; 2], 0.5438, 22.780, 9.0),
        ("racko:cards=40", &["slots"; 2], 0.5557, 21.173, 9.0),
        ("racko", &["slots"; 4], 0.2967, 40.280, 18.0),
    ] {
        let summary = simulate(game, players, GAMES);
        let allowed = |spread: f64| 3.5 * spread / (GAMES as f64).sqrt();
        let share = summary.seats()[0].win_rate.value;
        assert!((share - first_seat).abs() < allowed(0.5), "{summary}");
        assert!((summary.mean_turns() - turns).abs() < allowed(spread_of_turns), "{summary}");
    }
}

#[test]
fn intervals_cover_the_true_rates_95_times_in_100() {
    let registry = Registry::builtin();
    let (mut player_covered, mut seat_covered) = (0, 0);
    for seed in 0..600 {
        // Both games of a deal are alike here, so counting games would go far wrong either way.
        let simulation =
            Simulation::new("racko", ["slots", "slots"]).games(400).seed(seed).threads(1);
        let seat = simulation.run(&registry).unwrap().seats()[0].win_rate;
        seat_covered += u32::from((seat.low..=seat.high).contains(&0.5438));

        let simulation = Simulation::new("connect4", ["random", "random"]).games(400).seed(seed);
        let player = simulation.threads(1).run(&registry).unwrap().players()[0].win_rate;
        player_covered += u32::from((player.low..=player.high).contains(&((1.0 - 0.00257) / 2.0)));
    }
    for covered in [player_covered, seat_covered] {
        assert!((555..=585).contains(&covered), "{covered} of 600");
    }
}

#[test]
fn the_connect4_heuristic_beats_the_baselines() {
    assert!(win_rate("connect4", ["heuristic", "random"], 20_000) >= 0.98);
    assert!(win_rate("connect4", ["heuristic", "tactical"], 20_000) >= 0.85);
}

#[test]
fn tactical_and_heuristic_win_first_and_block_next() {
    for player in ["tactical", "heuristic"] {
        // White can win in column 1, though red threatens column 2.
        let win = simulate("connect4:from=121212", &[player, "random"], 200);
        assert_eq!((win.players()[0].wins, win.mean_turns()), (200, 7.0));
        // Red must block column 1, or `tactical` wins with the 7th disc.
        let block = simulate("connect4:from=12131", &["tactical", player], 200);
        assert!(block.mean_turns() > 10.0, "{block}");
    }
}

#[test]
fn the_racko_heuristic_beats_slots() {
    assert!(win_rate("racko:cards=40", ["heuristic", "slots"], 10_000) >= 0.82);
}
