use itertools::Itertools;

use crate::sandbox::{Row, Sandbox, number};

#[test]
fn every_pairing_meets_the_same_deals_and_the_tables_add_up() {
    let sandbox = Sandbox::new();
    sandbox.ok("tournament connect4 random tactical heuristic --games 300 --record moves --seed 1 --out run");
    let games = sandbox.rows("run/games.csv");
    assert_eq!(games.len(), 900);
    assert!(games.chunks(6).all(|deal| deal.iter().map(|row| &row["moves"][..4]).all_equal()));
    let cross = sandbox.rows("run/crosstable.csv");
    assert!(cross.iter().map(|row| &row["player"]).eq(["heuristic", "tactical", "random"]));
    let pairings = sandbox.rows("run/pairings.csv");
    assert_eq!(pairings.len(), 6);
    for pairing in pairings {
        let (player, opponent) = (&pairing["player"], &pairing["opponent"]);
        let met = |row: &&Row| {
            [player, opponent].iter().all(|&it| *it == row["player_1"] || *it == row["player_2"])
        };
        let won_by = |winner: &str| {
            games.iter().filter(met).filter(|row| row["winner"] == winner).count() as f64
        };
        assert_eq!(
            ["wins", "draws", "losses"].map(|it| number(&pairing, it)),
            [won_by(player), won_by(""), won_by(opponent)]
        );
        assert_eq!(
            cross.iter().find(|row| row["player"] == *player).unwrap()[opponent],
            pairing["score_rate"]
        );
    }
    let mean: f64 = sandbox.rows("run/summary.csv").iter().map(|row| number(row, "elo")).sum();
    assert!(mean.abs() < 0.02);
}

#[test]
fn a_gauntlet_meets_only_its_opponents_and_an_anchor_is_zero() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "class.txt",
        "\u{feff}# Monday\r\nann=heuristic  # late\r\n\r\n\"bo=heuristic:centre=2,fork=9\"\r\n",
    );
    sandbox.ok(
        "tournament connect4 --players class.txt --against tactical --anchor tactical --out run",
    );
    let pairings = sandbox.rows("run/pairings.csv");
    let met = pairings.iter().map(|row| format!("{}-{}", row["player"], row["opponent"]));
    assert_eq!(met.collect_vec(), ["ann-tactical", "bo-tactical", "tactical-ann", "tactical-bo"]);
    let summary = sandbox.rows("run/summary.csv");
    assert_eq!((number(&summary[2], "elo"), number(&summary[2], "games")), (0.0, 2000.0));
    assert!(number(&summary[0], "elo_low") > 200.0);
}

#[test]
fn at_a_larger_table_the_winner_beats_each_other_player() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "tournament racko slots slots slots slots random --table 4 --games 48 --seed 1 --out run",
    );
    let pairings = sandbox.rows("run/pairings.csv");
    for player in sandbox.rows("run/summary.csv") {
        let own = pairings.iter().filter(|row| row["player"] == player["player"]);
        assert_eq!(own.map(|row| number(row, "wins")).sum::<f64>(), 3.0 * number(&player, "wins"));
        assert_eq!(number(&player, "games"), 4.0 * 48.0);
    }
    let last = sandbox.rows("run/ratings.csv").pop().unwrap();
    assert_eq!([&last["player"], &last["bound"], &last["elo_low"]], ["random", "upper", ""]);
    assert!((-2000.0..-400.0).contains(&number(&last, "elo")), "{last:?}");
}

#[test]
fn a_field_that_cannot_be_seated_is_refused() {
    let sandbox = Sandbox::new();
    let crowd = |count| vec!["slots"; count].join(" ");
    for (words, message) in [
        ("connect4 random", "needs at least 2 players, not 1"),
        ("connect4 random heurstic tactical", "did you mean 'heuristic'?"),
        ("connect4 random tactical mcts,exploration=1.4", "did you mean 'mcts'?"),
        ("connect4 random slots", "slots is for racko, not connect4"),
        ("racko slots bot.py --strict", "there is no such file or folder"),
        ("connect4 random random random --table 3", "connect4 takes 2 players"),
        ("connect4 random tactical --anchor tactcal", "did you mean 'tactical'?"),
        (
            "racko slots --against random --table 3",
            "2 opponents; name each opponent with --against",
        ),
        (&format!("racko {}", crowd(129)), "at most 128 players"),
        (&format!("racko {} --table 4", crowd(40)), "more than 50,000 tables"),
    ] {
        sandbox.refuses(&format!("tournament {words}"), 2, message);
    }
}
