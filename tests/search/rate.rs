use itertools::Itertools;
use parlour::racko::{Action, Racko, View};
use parlour::{Context, Dice, GameView, Player, PlayerKind, Rating, Registry, Stop};
use serde_json::Value;

use crate::sandbox::Sandbox;

fn scale(name: &str) -> toml::Table {
    let path = format!("{}/scales/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().parse().unwrap()
}

fn anchors(name: &str) -> Vec<(String, i64)> {
    let anchor = |it: &toml::Value| {
        (it["player"].as_str().unwrap().into(), it["rating"].as_integer().unwrap())
    };
    scale(name)["anchors"].as_array().unwrap().iter().map(anchor).collect()
}

/// The checksums must never be made again: a change here changes what every published rating means.
#[test]
fn a_released_scale_keeps_its_ratings_and_its_anchors_moves() {
    for (game, expected) in [("connect4", 0), ("racko", 0)] {
        let (sandbox, mut checksum) = (Sandbox::new(), crc32fast::Hasher::new());
        for (player, rating) in anchors(&format!("{game}-1")) {
            let games = if game == "racko" { 40 } else { 4 };
            sandbox.ok(&format!("simulate {game} {player} {player} --games {games} --seed 1 --record moves --out a --force"));
            checksum.update(format!("{player} {rating}").as_bytes());
            sandbox
                .rows("a/games.csv")
                .iter()
                .for_each(|row| checksum.update(row["moves"].as_bytes()));
        }
        assert_eq!(checksum.finalize(), expected, "{game}");
    }
}

#[test]
fn an_anchor_is_placed_at_its_own_rating_within_the_default_margin() {
    for (game, place) in [("connect4", 0), ("connect4", 3), ("racko", 5)] {
        let (player, rating) = &anchors(&format!("{game}-1"))[place];
        let rated = Sandbox::new().json(&format!("rate {game} {player} --seed 1"));
        let figure = |key: &str| rated["players"][0][key].as_i64().unwrap();
        assert!((figure("rating_low")..=figure("rating_high")).contains(rating), "{rated}");
        assert!(
            figure("rating_high") - figure("rating_low") <= 60 && figure("games") <= 2000,
            "{rated}"
        );
        assert_eq!(
            (&rated["scale"], &rated["warnings"]),
            (&format!("{game}-1").into(), &Value::Array(vec![]))
        );
    }
}

#[test]
fn a_rating_depends_on_neither_the_threads_nor_the_company() {
    let sandbox = Sandbox::new();
    let alone = sandbox.json("rate racko slots --games 301 --seed 1 --threads 1");
    let together =
        sandbox.json("rate racko:cards=60 random slots --games 301 --seed 1 --threads 3");
    assert_eq!(alone["players"][0], together["players"][1]);
    assert_eq!(alone["players"][0]["games"], 300);
}

#[test]
fn forfeits_and_results_that_fit_no_number_are_warned_of() {
    let sandbox = Sandbox::new();
    let starter = format!("{}/strategies/racko/starter.py", env!("CARGO_MANIFEST_DIR"));
    let moody = "\nsteady = choose\ndef choose(turn):\n    \
        return steady(turn) if turn.memory.setdefault('awake', turn.rng.random() < 0.65) else 'nap'";
    sandbox.write("moody.py", std::fs::read_to_string(starter).unwrap() + moody);
    let rated = sandbox.json("rate racko py:moody.py --games 1500 --seed 1");
    let warnings = rated["warnings"].as_array().unwrap().iter().join("\n");
    assert!(
        warnings.contains("forfeited") && warnings.contains("do not fit one number"),
        "{rated}"
    );
    assert_eq!(rated["players"][0]["fits"], false);
}

/// It gives up every other game at once, and finishes none of the rest.
struct Quitter;

impl Player<Racko> for Quitter {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        match dice.below(500) {
            0 => Err(Stop::forfeit(parlour::ForfeitReason::Crash, "gave up")),
            _ => Ok(dice.pick(view.legal_actions())),
        }
    }
}

#[test]
fn a_player_beyond_the_anchors_is_warned_of_and_none_can_take_an_anchors_name() {
    let mut registry = Registry::builtin();
    let rating = Rating::new("racko", ["quitter"]).games(300).seed(1);
    registry.add_player(PlayerKind::new("quitter", "", |_: &Racko, _| Ok(|| Quitter)));
    let rated = rating.run_in(&Context::new(&registry)).unwrap();
    assert!(rated.warnings().join("\n").contains("below the weakest anchor"), "{rated}");

    registry.add_player(PlayerKind::new("slots", "", |_: &Racko, _| Ok(|| Quitter)));
    let refusal = rating.run_in(&Context::new(&registry)).unwrap_err();
    assert!(refusal.to_string().contains("no fixed scale"));
}

#[test]
fn rules_without_a_scale_are_refused() {
    let sandbox = Sandbox::new();
    for game in ["connect4:opening=4", "connect4:from=4", "racko:cards=40", "racko:rules=official"]
    {
        sandbox.refuses(&format!("rate {game} random"), 2, "has no fixed scale");
    }
    sandbox.refuses("rate racko random --games 99", 2, "100 to");
    sandbox.refuses("rate racko slots slotz", 2, "did you mean 'slots'");
}
