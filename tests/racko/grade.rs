//! `grade` in Rack-O.

use crate::sandbox::{Sandbox, number};

#[test]
fn players_come_in_their_order_of_strength() {
    let sandbox = Sandbox::new();
    let graded = sandbox.json(
        "grade expert heuristic slots random --game racko:cards=40 --games 30 --worlds 2 --seed 1",
    );
    let players = graded["players"].as_array().unwrap();
    let losses = Vec::from_iter(players.iter().map(|it| it["loss_per_game"].as_f64().unwrap()));
    assert!(losses.is_sorted() && losses[0] < 0.02, "{losses:?}");
    // A player that never wins has thrown away the even chance that it began with.
    assert!((0.4..0.65).contains(&losses[3]), "{losses:?}");
    assert_eq!(players[3]["worst"].as_array().unwrap().len(), 5);
}

#[test]
fn a_run_is_graded_as_the_grading_that_played_it_was() {
    let sandbox = Sandbox::new();
    let first = sandbox.json(
        "grade slots --game racko --table 3 --games 6 --worlds 2 --seed 1 --out run --threads 1",
    );
    assert_eq!(sandbox.json("grade --run run slots --worlds 2"), first);
    let decisions = sandbox.rows("run/decisions.csv");
    let loss = decisions.iter().map(|row| number(row, "loss")).sum::<f64>() / 6.0;
    assert!((loss - first["loss_per_game"].as_f64().unwrap()).abs() < 1e-4 && loss > 0.05);
    assert!(decisions.iter().all(|row| row["action"] != row["best"] || number(row, "loss") == 0.0));

    let part = sandbox.json("grade --run run slots --worlds 1 --positions 60");
    assert!(part["warnings"][0].as_str().unwrap().contains("only the first"), "{part}");
    sandbox.refuses("grade --run run --positions 1 --worlds 1", 2, "no whole game");
    sandbox.refuses("grade --run run --games 5", 2, "on its own games");
    sandbox.refuses("grade slots --game racko --positions 5", 2, "give --games");
    sandbox.refuses("grade slots --game racko --phase end", 2, "not on a file or phases");
    sandbox.refuses("grade random --games 5", 2, "add --game racko");
}

#[test]
fn a_forfeit_throws_away_the_whole_chance() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", "def choose(turn):\n    return 'out'\n");
    let graded = sandbox.json("grade py:bot.py --game racko --games 10 --worlds 1 --seed 1");
    assert!((graded["loss_per_game"].as_f64().unwrap() - 0.5).abs() < 0.1, "{graded}");
    assert_eq!(graded["worst"][0]["action"], "forfeit");
    assert!(graded["warnings"][0].as_str().unwrap().contains("forfeited 10 games"));
}
