//! What a run found, in sentences that a reader can act on.

use super::figures::{elo, elo_interval, percent};

use crate::runner::Seats;
use crate::stats::{Sprt, Verdict};
use crate::store::{PlayerSummary, RunStatus, Summary};
use crate::text::counted;

/// The conclusion, and then what supports it.
pub(crate) fn verdict(summary: &Summary) -> Vec<String> {
    if summary.games() == 0 {
        return vec!["No game has been played yet.".to_owned()];
    }
    let mut sentences = match summary.manifest.plan.test() {
        Some(test) => of_test(summary, test),
        None if super::words::are_mostly_repeats(summary.manifest.tally.repeats()) => {
            vec![
                "Most of these games are repeats, so the intervals say little about strength."
                    .to_owned(),
            ]
        }
        None if summary.unfinished() == summary.games() => {
            vec!["No game was finished, so nobody won.".to_owned()]
        }
        None => vec![of_leader(summary)],
    };
    if summary.manifest.plan.seats == Seats::Fixed {
        sentences[0] += " But the seats were fixed, so any lead may be the seat's; rotate them to compare strength.";
    }
    if let Some(first) = summary.ratings.as_ref().and_then(|ratings| ratings.first_mover) {
        let edge = if summary.manifest.plan.game.sides == 2 {
            "Moving first"
        } else {
            "Sitting before another player"
        };
        sentences.push(format!(
            "{edge} is worth {} Elo (95% interval {}).",
            elo(first.value),
            elo_interval(first)
        ));
    }
    if summary.players().iter().any(|player| player.bound.is_some()) {
        let meaning =
            "* is only a bound: where one side won everything, the true gap may be far wider.";
        sentences.push(meaning.to_owned());
    }
    sentences
}

fn of_leader(summary: &Summary) -> String {
    let ranking = summary.ranking();
    let [best, next] = [0, 1].map(|rank| &summary.players()[ranking[rank]]);
    let is_clear = match &summary.ratings {
        Some(ratings) => ratings.is_leader_clear,
        None if ranking.len() == 2 => best.scores.is_some_and(|scores| scores.rate().low > 0.5),
        None => best.win_rate.low > next.win_rate.high,
    };
    let (best, score, next) = (&best.label, percent(best.score_rate), &next.label);
    match is_clear {
        true => format!(
            "{best} did best, scoring {score}, and its lead over {next} is too large to be chance."
        ),
        false => format!("The gap between {best} and {next} could be chance."),
    }
}

fn of_test(summary: &Summary, test: &Sprt) -> Vec<String> {
    let ([new, base], manifest) =
        ([0, 1].map(|index| &summary.players()[index]), &summary.manifest);
    let llr = manifest.llr(&manifest.tally).unwrap_or(0.0);
    let (Sprt { elo0, elo1, alpha, beta }, (lower, upper)) = (*test, test.bounds());
    let is_behind = new.elo.high.is_some_and(|high| high < 0.0);
    let (is_usual, figures) = (elo0 == 0.0, lead(new));
    let (new, base) = (&new.label, &base.label);
    let conclusion = match test.verdict(llr) {
        Verdict::Stronger if is_usual => {
            format!("{new} is stronger than {base}: {figures}. Prefer {new}.")
        }
        Verdict::Stronger if elo0 > 0.0 => {
            format!("{new} is more than {elo0} Elo stronger than {base}: {figures}. Prefer {new}.")
        }
        Verdict::Stronger => {
            format!("{new} is no worse than {base}, to within {} Elo: {figures}. It passes.", -elo0)
        }
        Verdict::NotStronger if elo1 > 0.0 && !is_behind => {
            format!(
                "{new} is not stronger than {base} by {elo1} Elo or more: {figures}. Keep {base}."
            )
        }
        Verdict::NotStronger => format!("{new} is weaker than {base}: {figures}. Keep {base}."),
        Verdict::Undecided => {
            let remedy = match manifest.status {
                RunStatus::Finished => "Raise --max-games, or set --elo0 and --elo1 further apart.",
                _ => "Finish the run to find out.",
            };
            let games = counted(summary.games(), "game");
            format!(
                "After {games} it is not known whether {new} is stronger than {base}: {figures}. {remedy}"
            )
        }
    };
    let method = format!(
        "Log-likelihood ratio {llr:.2}, with bounds {lower:.2} and {upper:.2}, for a lead of {elo0} \
         against {elo1} Elo; alpha {alpha}, beta {beta}."
    );
    vec![conclusion, method]
}

fn lead(player: &PlayerSummary) -> String {
    let interval = elo_interval(player.elo);
    match player.elo.value {
        Some(_) => format!("{} Elo (95% interval {interval})", elo(player.elo.value)),
        None => format!(
            "it scored {}, and its Elo is {interval} with 95% confidence",
            percent(player.score_rate)
        ),
    }
}
