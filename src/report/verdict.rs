//! What a run found, in sentences that a reader can act on. None of them claims certainty.

use super::figures::{elo, elo_interval, percent};
use crate::stats::{Decision, Elo, Rate, Sprt};
use crate::store::{PlayerSummary, RunStatus, Summary};
use crate::text::counted;

/// The conclusion, and then what supports it.
pub(crate) fn verdict(summary: &Summary) -> Vec<String> {
    if summary.games() == 0 {
        return vec!["No game has been played yet.".to_owned()];
    }
    let mut sentences = match summary.manifest.plan.test() {
        Some(test) => of_test(summary, test),
        None if summary.is_mostly_repeats() => vec![
            "Most of these games are repeats, so the intervals say little about strength."
                .to_owned(),
        ],
        None if summary.unfinished() == summary.games() => {
            vec!["No game was finished, so nobody won.".to_owned()]
        }
        None => vec![of_leader(summary)],
    };
    sentences.extend(of_luck(summary));
    if let Some(first) = summary.ratings.as_ref().and_then(|ratings| ratings.first_mover) {
        let edge = if summary.manifest.plan.game.sides == 2 {
            "Moving first"
        } else {
            "Sitting before another player"
        };
        sentences.push(format!("{edge} is worth {}.", with_interval(first)));
    }
    if summary.players().iter().any(|player| player.bound.is_some()) {
        let meaning =
            "* is only a bound: where one side won everything, the true gap may be far wider.";
        let aside = match summary.manifest.plan.anchor() {
            Some(_) => "",
            None => " That would move the mean, and so every rating; an anchor keeps them still.",
        };
        sentences.push(format!("{meaning}{aside}"));
    }
    sentences
}

/// What taking the luck out has done for the intervals.
fn of_luck(summary: &Summary) -> Option<String> {
    let squared_width = |rate: Rate| (rate.high - rate.low).powi(2);
    let plain: f64 = summary.players().iter().map(|it| squared_width(it.score)).sum();
    let adjusted = summary.players().iter().map(|it| it.adjusted_score.map(squared_width));
    let gain = plain / adjusted.sum::<Option<f64>>()?;
    let effect = match gain > 1.0 {
        true => format!("narrows the intervals as much as {gain:.1} times the games would"),
        false => {
            "does not narrow the intervals here: it helps most between players that are close \
                  in strength, over many games"
                .to_owned()
        }
    };
    let aside = if summary.ratings.is_some() { " The ratings leave the luck in." } else { "" };
    Some(format!("Taking the luck out {effect}.{aside}"))
}

/// Claims a lead only when the intervals shown beside it exclude a tie.
fn of_leader(summary: &Summary) -> String {
    let ranking = summary.ranking();
    let [best, next] = [0, 1].map(|rank| &summary.players()[ranking[rank]]);
    let is_clear = match &summary.ratings {
        Some(ratings) => ratings.lead.low > Some(0.0),
        None if ranking.len() == 2 => best.judged_score().low > 0.5,
        None => {
            let [best, next] = [best, next].map(|it| it.adjusted_score.unwrap_or(it.win_rate));
            best.low > next.high
        }
    };
    let score = match best.adjusted_score.filter(|_| summary.ratings.is_none()) {
        Some(score) => format!("{} with the luck taken out", percent(score.value)),
        None => percent(best.score_rate),
    };
    let (best, next) = (&best.label, &next.label);
    let mut sentence = match is_clear {
        true => format!(
            "{best} did best, scoring {score}, and its lead over {next} is unlikely to be chance"
        ),
        false => format!("The gap between {best} and {next} could be chance"),
    };
    if let Some(ratings) = &summary.ratings {
        sentence += &format!(": {}", with_interval(ratings.lead));
    }
    if is_clear && summary.is_in_question() {
        sentence += ". But it may not be a lead in strength: see the warning";
    }
    sentence + "."
}

fn of_test(summary: &Summary, test: &Sprt) -> Vec<String> {
    let llr = summary.manifest.llr(&summary.manifest.tally).unwrap_or(0.0);
    let (Sprt { elo0, elo1, alpha, beta }, (lower, upper)) = (*test, test.bounds());
    let method = format!(
        "Log-likelihood ratio {llr:.2}, with bounds {lower:.2} and {upper:.2}, for a lead of {elo0} \
         against {elo1} Elo; alpha {alpha}, beta {beta}."
    );
    vec![conclusion(summary, test, test.decision(llr)), method]
}

fn conclusion(summary: &Summary, test: &Sprt, decision: Decision) -> String {
    let [new, base] = [0, 1].map(|index| &summary.players()[index]);
    let (Sprt { elo0, elo1, .. }, figures) = (*test, lead(new));
    let score = new.judged_score();
    let (is_borne_out, is_behind) = (test.is_borne_out(decision, score), score.high < 0.5);
    let (new, base) = (&new.label, &base.label);
    if !is_borne_out {
        let remedy = match (decision, summary.manifest.status) {
            (Decision::Undecided, RunStatus::Finished) => {
                "Raise --max-games, or set --elo0 and --elo1 further apart."
            }
            (Decision::Undecided, _) if summary.manifest.has_broken_player() => {
                "Mend the bot that keeps forfeiting, and start again."
            }
            (Decision::Undecided, _) => "Finish the run to find out.",
            _ => {
                "The test stopped before the interval could agree with it: lower --alpha and \
                 --beta, or set --elo0 and --elo1 closer together."
            }
        };
        let games = counted(summary.games(), "game");
        return format!(
            "After {games} it is not known whether {new} is stronger than {base}: {figures}. {remedy}"
        );
    }
    if summary.is_in_question() {
        let result = if decision == Decision::Stronger { "passed" } else { "failed" };
        return format!(
            "In these games {new} {result} the test against {base}: {figures}. But that may not \
             show which is stronger, so no advice is given: see the warning."
        );
    }
    let (finding, advice) = match decision {
        Decision::Stronger if elo0 == 0.0 => {
            (format!("stronger than {base}"), format!("Prefer {new}."))
        }
        Decision::Stronger if elo0 > 0.0 => {
            (format!("more than {elo0} Elo stronger than {base}"), format!("Prefer {new}."))
        }
        Decision::Stronger => {
            (format!("no worse than {base}, to within {} Elo", -elo0), "It passes.".to_owned())
        }
        _ if elo1 > 0.0 && !is_behind => {
            (format!("not stronger than {base} by {elo1} Elo or more"), format!("Keep {base}."))
        }
        _ => (format!("weaker than {base}"), format!("Keep {base}.")),
    };
    format!("The evidence is that {new} is {finding}: {figures}. {advice}")
}

fn lead(player: &PlayerSummary) -> String {
    let (score, lead) = (player.judged_score(), Elo::from_score(player.judged_score()));
    let figures = match lead.value {
        Some(_) => with_interval(lead),
        None => format!(
            "it scored {}, and its Elo is {} with 95% confidence",
            percent(score.value),
            elo_interval(lead)
        ),
    };
    figures + player.adjusted_score.map_or("", |_| ", with the luck taken out")
}

pub(super) fn with_interval(estimate: Elo) -> String {
    match (estimate.low, estimate.high) {
        (None, None) => format!("{} Elo, with no known limit", elo(estimate.value)),
        _ => format!("{} Elo (95% interval {})", elo(estimate.value), elo_interval(estimate)),
    }
}
