//! The command line that repeats a run.

use itertools::Itertools;

use crate::registry::PlayerInfo;
use crate::runner::Seats;
use crate::stats::Sprt;
use crate::store::{Kind, Record, RunPlan};
use crate::text::shell_word;

pub(crate) fn command(plan: &RunPlan) -> String {
    // Omit labels that were generated from the spec: they cannot be typed, and will be regenerated.
    let named = |PlayerInfo { label, spec, .. }: &PlayerInfo| {
        let is_made = label == spec || spec.contains(':') && label.starts_with(spec);
        if is_made { spec.clone() } else { format!("{label}={spec}") }
    };
    let mut players = plan.players.iter().map(named).collect_vec();
    let mut flags = Vec::new();
    let mut flag =
        |name: &str, value: &dyn ToString| flags.extend([format!("--{name}"), value.to_string()]);
    let games = plan.games_per_pairing();
    let verb = match &plan.kind {
        Kind::Simulate => {
            flag("games", &games);
            "simulate"
        }
        Kind::Compare(Sprt { elo0, elo1, alpha, beta }) => {
            for (name, value) in [("elo0", elo0), ("elo1", elo1), ("alpha", alpha), ("beta", beta)]
            {
                flag(name, value);
            }
            flag("max-games", &games);
            "compare"
        }
        Kind::Tournament(tournament) => {
            let entrants = players.len() - tournament.against.unwrap_or(0);
            players.drain(entrants..).for_each(|opponent| flag("against", &opponent));
            plan.anchor().inspect(|&anchor| flag("anchor", &plan.players[anchor].label));
            (plan.game.sides > 2).then(|| flag("table", &plan.game.sides));
            flag("games", &games);
            "tournament"
        }
    };
    flag("seed", &plan.seed);
    (!plan.openings.is_empty()).then(|| flag("openings", &"openings.csv"));
    (plan.seats == Seats::Fixed).then(|| flag("seats", &"fixed"));
    plan.shard.inspect(|shard| flag("shard", shard));
    plan.move_time_ms.inspect(|time| flag("move-time", &format!("{time}ms")));
    flag(
        "record",
        &match plan.record {
            Record::None => "none",
            Record::Games => "games",
            Record::Moves => "moves",
        },
    );
    flag("out", &"results/again");
    let switches =
        [(plan.sealed, "--sealed"), (plan.adjust_luck, "--adjust-luck"), (plan.rounds, "--rounds")];
    flags.extend(switches.iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| (*flag).to_owned()));

    let has_dash = players.iter().any(|player| player.starts_with('-'));
    let specs = [vec![plan.game.spec.clone()], players].concat();
    let words = if has_dash {
        [flags, vec!["--".to_owned()], specs].concat()
    } else {
        [specs, flags].concat()
    };
    format!("parlour {verb} {}", words.iter().map(|word| shell_word(word)).format(" "))
}
