//! A run as one HTML page that needs no network and no script.

mod axis;
mod charts;
mod layout;

use askama::Template;
use itertools::Itertools;

use self::layout::{Intervals, Plot};
use super::command::command;
use super::tables::{self, Table};
use super::verdict::verdict;
use super::words;
use crate::spec::is_python_object;
use crate::stats::Rate;
use crate::store::Summary;
use crate::text::printable;

/// The template escapes every value, so that a label stays text.
#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) headline: String,
    pub(crate) verdict: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) sections: Vec<Section>,
    /// The command that repeats a run, and the version that played it.
    pub(crate) command: Option<(String, String)>,
}

impl Page {
    pub(crate) fn to_html(&self) -> String {
        printable(&self.to_string())
    }
}

pub(crate) struct Section {
    pub(crate) title: String,
    pub(crate) caption: String,
    pub(crate) figures: Vec<Figure>,
}

pub(crate) enum Figure {
    Intervals(Intervals),
    Plot(Plot),
    Table(Table),
    /// A table of scores in per cent, each shaded by how far it is from even.
    HeatMap(Table),
}

impl Figure {
    /// A chart of named shares with their intervals, if there are any.
    pub(crate) fn rates(rates: Vec<(String, Rate)>) -> Option<Figure> {
        (!rates.is_empty()).then(|| Figure::Intervals(charts::rates_from(Some(0.0), rates)))
    }
}

pub(crate) fn page(summary: &Summary) -> String {
    let plan = &summary.manifest.plan;
    let page = Page {
        title: match plan.tournament() {
            Some(_) => format!("A tournament of {} players", plan.players.len()),
            None => plan.players.iter().map(|player| &player.label).join(" against "),
        },
        headline: words::headline(summary),
        verdict: verdict(summary),
        warnings: [summary.warnings(), words::disqualifications(summary)].concat(),
        sections: if summary.games() > 0 { sections(summary) } else { Vec::new() },
        command: (!plan.players.iter().any(|player| is_python_object(&player.spec)))
            .then(|| (command(plan), summary.manifest.version.clone())),
    };
    page.to_html()
}

fn sections(summary: &Summary) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut add = |title: &str, caption: &str, figures: Vec<Figure>| {
        if !figures.is_empty() {
            sections.push(Section {
                title: title.to_owned(),
                caption: caption.to_owned(),
                figures,
            });
        }
    };
    let charted = |chart, table| vec![Figure::Intervals(chart), Figure::Table(table)];
    let plotted = |plot: Option<Plot>| plot.map(Figure::Plot).into_iter().collect();
    if summary.ratings.is_some() {
        add(
            "Ratings",
            "Elo, with 95% intervals. A dotted arm has no known end.",
            charted(charts::ratings(summary), tables::standings(summary)),
        );
        add(
            "Cross table",
            "The score of each row's player against the player of each rank. Blue is ahead, and \
             orange behind.",
            vec![Figure::HeatMap(tables::cross(summary))],
        );
    } else {
        add(
            "Win rates",
            "With 95% intervals. The dashed line is an even share of the wins.",
            charted(charts::win_rates(summary), tables::players(summary)),
        );
    }
    add(
        "The sequential test",
        "The evidence as games came in. The test ends at either line.",
        plotted(charts::test_path(summary)),
    );
    add(
        "Advantage by seat",
        "How often each seat won, whoever sat there. Seat 1 moves first.",
        charted(charts::seats(summary), tables::seats(summary)),
    );
    add(
        "Game lengths",
        &format!("A game lasts {:.1} turns on average.", summary.mean_turns()),
        plotted(charts::lengths(summary)),
    );
    add(
        "Strength against thinking time",
        "Timed over the first deals. Up and to the left is better.",
        plotted(charts::strength_by_time(summary)),
    );
    let forfeits = Some(tables::forfeits(summary)).filter(|table| !table.rows.is_empty());
    add(
        "Forfeits",
        "Games that a player lost by its own fault, by reason.",
        forfeits.map(Figure::Table).into_iter().collect(),
    );
    sections
}

/// The style sheet's colour for a cell of the heat map, and its opacity.
fn shade(score: &str) -> Option<(&'static str, f64)> {
    let lead = score.parse::<f64>().ok()? / 50.0 - 1.0;
    Some((if lead < 0.0 { "loss" } else { "win" }, 0.6 * lead.abs()))
}
