use parlour::racko::{Action, Racko, View};
use parlour::{
    Context, Dice, Error, ForfeitReason, Player, PlayerKind, Rated, Rating, Registry, Start, Stop,
};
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
    for (game, expected) in [("connect4", 1_300_173_620), ("racko", 2_395_583_866)] {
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
    for (game, place) in [("connect4", 1), ("racko", 4), ("racko", 9)] {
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

/// It gives up so many games in a hundred, and plays the rest as another player does.
struct Quitter<P>(u32, P);

impl<P: Player<Racko>> Player<Racko> for Quitter<P> {
    fn begin(&mut self, start: &Start<'_, Racko>) -> Result<(), Stop> {
        match start.seed() % 100 < self.0 {
            true => Err(Stop::forfeit(ForfeitReason::Crash, "gave up")),
            false => self.1.begin(start),
        }
    }

    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        self.1.choose(view, dice)
    }
}

fn rate_quitter(name: &str, share: u32, otherwise: &'static str) -> Result<Rated, Error> {
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new(name, "", move |game: &Racko, _| {
        let game = game.clone();
        Ok(move || Quitter(share, Registry::builtin().player(&game, otherwise).unwrap()))
    }));
    Rating::new("racko", [name]).seed(1).run_in(&Context::new(&registry))
}

#[test]
fn whatever_qualifies_a_rating_is_warned_of() {
    for (share, otherwise, expected) in [
        (35, "slots", ["forfeited", "do not fit one number"]),
        (40, "random", ["unfinished", "below the weakest anchor"]),
    ] {
        let rated = rate_quitter("quitter", share, otherwise).unwrap();
        assert!(expected.iter().all(|it| rated.warnings().join("\n").contains(it)), "{rated}");
    }
}

#[test]
fn there_is_no_scale_once_an_anchor_is_replaced() {
    assert!(rate_quitter("slots", 0, "random").unwrap_err().to_string().contains("no fixed scale"));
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
