//! `--adjust-luck`.

use parlour::racko::{Action, Racko, View};
use parlour::{
    Context, Dice, ForfeitReason, GameView, Player, PlayerKind, Registry, RunBuilder, Simulation,
    Stop,
};

use crate::sandbox::{Sandbox, number};

const RUN: &str = "racko:cards=40 expert heuristic --adjust-luck --seed 1";

#[test]
fn the_same_games_give_a_far_narrower_interval() {
    let sandbox = Sandbox::new();
    let told = sandbox.ok(&format!("simulate {RUN} --games 1000 --out run")).out;
    assert!(
        told.contains("expert did best") && told.contains("Taking the luck out narrows"),
        "{told}"
    );
    let (summary, games) = (sandbox.rows("run/summary.csv"), sandbox.rows("run/games.csv"));
    let expert = |column| number(&summary[0], column);
    let widths = [["win_rate_low", "win_rate_high"], ["adjusted_low", "adjusted_high"]];
    let [plain, adjusted] = widths.map(|[low, high]| expert(high) - expert(low));
    assert!(adjusted < plain / 1.7 && expert("adjusted_low") > 0.52, "{summary:?}");

    let luck = games
        .iter()
        .map(|row| number(row, if row["player_1"] == "expert" { "luck_1" } else { "luck_2" }));
    let difference =
        expert("score_rate") - luck.sum::<f64>() / 1000.0 - expert("adjusted_score_rate");
    assert!(difference.abs() < 1e-6);

    sandbox.ok("simulate racko:cards=40 expert heuristic --seed 1 --games 1000 --out plain");
    let (with, without) = (sandbox.read("run/games.csv"), sandbox.read("plain/games.csv"));
    assert!(with.lines().zip(without.lines()).all(|(with, without)| with.starts_with(without)));
    assert_eq!(sandbox.rows("plain/summary.csv")[0]["adjusted_score_rate"], "");
}

/// Stored runs resume and verify only while these stay as they are, on every CPU.
#[test]
fn each_of_the_judges_networks_measures_the_same_luck_everywhere() {
    let sandbox = Sandbox::new();
    for (run, expected) in [
        ("racko:rules=official,target=100 expert slots", 0.884967),
        ("racko expert slots slots", 0.72275),
        ("racko:run=3 expert heuristic", 0.6036),
    ] {
        let results = sandbox.json(&format!("simulate {run} --games 6 --seed 1 --adjust-luck"));
        assert_eq!(results["players"][0]["adjusted_score_rate"], expected, "{run}");
    }
}

/// Wants low cards anywhere, and gives up on seeing a high one in slot 1 or in its hand.
struct Odd;

impl Player<Racko> for Odd {
    fn choose(&mut self, view: &View<'_>, dice: &mut Dice) -> Result<Action, Stop> {
        let highest = view.drawn().into_iter().chain([view.rack().cards()[0]]).max();
        match view.top_discard() {
            _ if highest.is_some_and(|card| card.number() > 26) => {
                Err(Stop::forfeit(ForfeitReason::Illegal, "sulked"))
            }
            Some(top) if view.drawn().is_none() && top.number() < 8 => Ok(Action::TakeDiscard),
            _ if view.drawn().is_none() => Ok(Action::DrawStock),
            _ => Ok(dice.pick(view.legal_actions())),
        }
    }
}

#[test]
fn luck_has_a_mean_of_nothing_whoever_plays() {
    let mut registry = Registry::builtin();
    registry.add_player(PlayerKind::new("odd", "", |_: &Racko, _| Ok(|| Odd)));
    let context = Context::new(&registry);
    for players in [["slots", "heuristic"], ["odd", "odd"]] {
        let luck = |seed| {
            let run = Simulation::new("racko:cards=30", players).games(20).seed(seed).fixed_seats();
            let summary = run.adjust_luck(true).run_in(&context).unwrap();
            summary.players()[0].score_rate - summary.players()[0].adjusted_score.unwrap().value
        };
        let lucks = Vec::from_iter((0..60).map(luck));
        let errors = lucks.iter().sum::<f64>() / lucks.iter().map(|it| it * it).sum::<f64>().sqrt();
        assert!(errors.abs() < 3.0, "{errors} standard errors for {players:?}");
    }
}

#[test]
fn resumed_sharded_and_resaved_runs_have_the_bytes_of_a_straight_one() {
    for run in [
        "simulate racko:rules=official,target=100,partners=true heuristic slots",
        "tournament racko:cards=40,recycle=shuffle slots heuristic b=slots erratic --table 3",
    ] {
        let (sandbox, run) = (Sandbox::new(), format!("{run} --adjust-luck --rounds --seed 2"));
        sandbox.ok(&format!("{run} --games 18 --out whole --threads 1"));
        sandbox.ok(&format!("{run} --games 6 --out resumed"));
        sandbox.resave("resumed");
        sandbox.ok("resume resumed --games 18");
        sandbox.ok(&format!("{run} --games 18 --shard 1/2 --out 1"));
        sandbox.ok(&format!("{run} --games 18 --shard 2/2 --out 2"));
        sandbox.write("merged/rounds.csv", "of something else");
        sandbox.ok("merge 1 2 --out merged --force");
        for folder in ["resumed", "merged"] {
            sandbox.assert_same_csv(folder, "whole");
            assert_eq!(
                sandbox.read(&format!("{folder}/rounds.csv")),
                sandbox.read("whole/rounds.csv")
            );
            sandbox.ok(&format!("replay {folder} --verify"));
        }
        let plain = run.replace("--adjust-luck", "");
        sandbox.refuses(
            &format!("{plain} --games 18 --out whole --resume"),
            1,
            "adjust_luck is false",
        );
    }
}

#[test]
fn a_comparison_stops_sooner_and_says_what_it_tested() {
    let sandbox = Sandbox::new();
    let adjusted = sandbox.json(&format!("compare {RUN} --elo1 20 --out run"));
    let plain = sandbox.json("compare racko:cards=40 expert heuristic --seed 1 --elo1 20");
    assert_eq!((&adjusted["verdict"], &adjusted["prefer"]), (&plain["verdict"], &"expert".into()));
    assert!(adjusted["games"].as_u64() < plain["games"].as_u64(), "{adjusted} {plain}");
    sandbox.ok("report run");
    let page = sandbox.read("run/report.html");
    assert!(page.contains("with the luck taken out") && page.contains("--adjust-luck"));
}

#[test]
fn it_is_refused_where_there_is_no_measure_of_luck() {
    let sandbox = Sandbox::new();
    sandbox.refuses("simulate connect4 random random --adjust-luck", 2, "connect4 has no luck");
    sandbox.ok("tournament racko slots heuristic --games 2 --out plain");
    sandbox.refuses(
        "tournament racko slots heuristic --reuse plain --adjust-luck",
        2,
        "did not measure",
    );
}
