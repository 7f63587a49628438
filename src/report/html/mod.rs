//! A run as one HTML page that needs no network and no script.

mod axis;
mod charts;
mod markup;
mod svg;

use itertools::Itertools;

use self::markup::{Text, section, table};
use super::command::command;
use super::verdict::verdict;
use super::{tables, words};
use crate::store::Summary;

const STYLE: &str = include_str!("style.css");

pub(crate) fn page(summary: &Summary) -> String {
    let plan = &summary.manifest.plan;
    let title = match plan.tournament() {
        Some(_) => format!("A tournament of {} players", plan.players.len()),
        None => plan.players.iter().map(|player| &player.label).join(" against "),
    };
    let paragraphs = |class: &str, texts: &[String]| {
        texts.iter().map(|text| format!("<p class=\"{class}\">{}</p>\n", Text(text))).join("")
    };
    let command = format!("<pre>{}</pre>\n", Text(&command(plan)));
    let body = [
        paragraphs("caption", &[words::headline(summary)]),
        format!("<div class=\"verdict\">\n{}</div>\n", paragraphs("", &verdict(summary))),
        paragraphs("warning", &[summary.warnings(), words::disqualifications(summary)].concat()),
        if summary.games() > 0 { results(summary) } else { String::new() },
        section(
            "Repeat this run",
            &format!("It was made by Parlour {}.", summary.manifest.version),
            &command,
        ),
    ];
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n{}</main>\n</body>\n</html>\n",
        body.concat(),
        title = Text(&title)
    )
}

fn results(summary: &Summary) -> String {
    let main = if summary.ratings.is_some() {
        let standings = charts::ratings(summary) + &table(&tables::standings(summary));
        let cross = "The score of each row's player against the player of each rank. Blue is ahead, and orange behind.";
        section("Ratings", "Elo, with 95% intervals. A dotted arm has no known end.", &standings)
            + &section("Cross table", cross, &charts::heat_map(summary))
    } else {
        let rates = charts::win_rates(summary) + &table(&tables::players(summary));
        section(
            "Win rates",
            "With 95% intervals. The dashed line is an even share of the wins.",
            &rates,
        )
    };
    let seats = charts::seats(summary) + &table(&tables::seats(summary));
    let mean = format!("A game lasts {:.1} turns on average.", summary.mean_turns());
    let sections = [
        main,
        section(
            "The sequential test",
            "The evidence as games came in. The test ends at either line.",
            &charts::test_path(summary),
        ),
        section(
            "Advantage by seat",
            "How often each seat won, whoever sat there. Seat 1 moves first.",
            &seats,
        ),
        section("Game lengths", &mean, &charts::lengths(summary)),
        section(
            "Strength against thinking time",
            "Timed over the first deals. Up and to the left is better.",
            &charts::strength_by_time(summary),
        ),
        section(
            "Forfeits",
            "Games that a player lost by its own fault, by reason.",
            &table(&tables::forfeits(summary)),
        ),
    ];
    sections.concat()
}
