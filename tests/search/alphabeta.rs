use parlour::{Registry, Simulation};

use crate::cases;
use crate::sandbox::Sandbox;

fn score_rate(player: &str, opponent: &str, games: u64) -> f64 {
    let simulation = Simulation::new("connect4:opening=4", [player, opponent]).games(games);
    simulation.seed(1).threads(1).run(&Registry::builtin()).unwrap().players()[0].score_rate
}

#[test]
fn searching_to_the_end_plays_perfectly() {
    let sandbox = Sandbox::new();
    sandbox.write("late.txt", cases::file(24..=41));
    let report = sandbox.json("grade alphabeta:depth=42 --file late.txt --seed 1");
    assert_eq!((&report["positions"], &report["optimal"]), (&360.into(), &360.into()));
}

#[test]
fn at_depth_eight_it_scores_three_quarters_against_the_heuristic() {
    let rate = score_rate("alphabeta:depth=8", "heuristic", 120);
    assert!(rate >= 0.75, "{rate}");
}

#[test]
fn its_weights_and_its_nodes_each_add_strength() {
    let blind = "alphabeta:depth=4,centre=0,threat=0,parity=0";
    assert!(score_rate("alphabeta:depth=4", blind, 200) > 0.75);
    assert!(score_rate("alphabeta:nodes=2000", "alphabeta:nodes=20", 100) > 0.65);
}

#[test]
fn with_a_single_node_it_still_wins_blocks_and_gives_no_win_away() {
    assert!(score_rate("alphabeta:nodes=1", "tactical", 1000) > 0.55);
}
