//! `--rounds`, and the first seat's win rate.

use itertools::Itertools;

use crate::sandbox::{Row, Sandbox, number};

fn rack(row: &Row, which: &str) -> Vec<u64> {
    (1..=10).map(|slot| number(row, &format!("{which}_{slot}")) as u64).collect()
}

#[test]
fn the_rounds_agree_with_the_games_and_with_what_the_players_saw() {
    let sandbox = Sandbox::new();
    sandbox.ok("simulate racko:rules=official,target=150 heuristic slots slots --games 6 --seed 1 --rounds --out run");
    let (rounds, games) = (sandbox.rows("run/rounds.csv"), sandbox.rows("run/games.csv"));
    for game in &games {
        let rows = rounds.iter().filter(|row| row["game"] == game["game"]).collect_vec();
        assert_eq!(rows.len() as f64, 3.0 * number(game, "rounds"));
        assert_eq!(rows.iter().map(|row| number(row, "turns")).sum::<f64>(), number(game, "turns"));
        let takes = rows.iter().map(|row| number(row, "from_discards")).sum::<f64>();
        assert_eq!(takes, game["moves"].matches("take").count() as f64);
        for seat in ["1", "2", "3"] {
            let own = || rows.iter().filter(|row| row["seat"] == seat);
            assert!(own().all(|row| row["player"] == game[&format!("player_{seat}")]));
            let points: f64 = own().map(|row| number(row, "points")).sum();
            assert_eq!(points, number(game, &format!("score_{seat}")));
        }
    }
    assert!(rounds.iter().all(|row| (row["went_out"] == "1") == (row["points"] == "75")));
    assert!(rounds.iter().all(|row| row["went_out"] == "0" || rack(row, "final").is_sorted()));

    let exported = sandbox.ok("replay run --export").out;
    let decisions =
        exported.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let place = |it: &serde_json::Value| {
        [&it["game"], &it["view"]["round"], &it["seat"]].map(ToString::to_string)
    };
    for first in decisions.unique_by(place) {
        let row = rounds
            .iter()
            .find(|row| ["game", "round", "seat"].map(|it| row[it].clone()) == place(&first));
        assert_eq!(first["view"]["rack"], serde_json::json!(rack(row.unwrap(), "dealt")));
    }
    let first_seat = &sandbox.rows("run/seats.csv")[0]["win_rate"];
    assert!(
        sandbox.rows("run/summary.csv").iter().all(|row| row["first_seat_win_rate"] == *first_seat)
    );
}

#[test]
fn a_lost_file_is_made_again_and_one_of_the_users_own_is_left_alone() {
    let (sandbox, run) =
        (Sandbox::new(), "simulate racko slots slots --games 4 --seed 1 --out run");
    sandbox.ok(&format!("{run} --rounds --record none"));
    let written = sandbox.read("run/rounds.csv");
    std::fs::remove_file(sandbox.path("run/rounds.csv")).unwrap();
    sandbox.ok("resume run");
    assert_eq!(sandbox.read("run/rounds.csv"), written);

    sandbox.ok(&format!("{run} --force"));
    assert!(!sandbox.path("run/rounds.csv").exists());
    sandbox.write("run/rounds.csv", "mine");
    sandbox.ok("resume run --games 8");
    sandbox.ok(&format!("{run} --force"));
    assert_eq!(sandbox.read("run/rounds.csv"), "mine");

    sandbox.refuses("simulate racko slots slots --rounds", 2, "add --out DIR");
    sandbox.refuses(
        "simulate connect4 random random --rounds --out new",
        2,
        "not played in rounds",
    );
}
