//! Pages that need no network, and no script but to step through a game.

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
use crate::game::{Diagram, Piece};
use crate::spec::is_python_object;
use crate::stats::Rate;
use crate::store::{Summary, pages};
use crate::text::{counted, printable};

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

    fn has_games(&self) -> bool {
        self.sections.iter().flat_map(|it| &it.figures).any(|it| matches!(it, Figure::Game(_)))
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
    List(Vec<String>),
    /// Lines that keep their breaks and spaces.
    Text(String),
    /// Diagrams side by side, each with its caption.
    Positions(Vec<(String, Diagram)>),
    /// The same, one at a time.
    Game(Vec<(String, Diagram)>),
}

impl Figure {
    /// A chart of named shares with their intervals, if there are any.
    pub(crate) fn rates(rates: Vec<(String, Rate)>) -> Option<Figure> {
        (!rates.is_empty()).then(|| Figure::Intervals(charts::rates_from(Some(0.0), rates)))
    }
}

pub(crate) fn page(summary: &Summary) -> Page {
    let plan = &summary.manifest.plan;
    // There may be one of these for each entrant, so they follow the results, under a count.
    let (forfeits, disqualified) =
        (summary.forfeits().collect_vec(), words::disqualifications(summary));
    let counts =
        [(forfeits.len(), "forfeited games"), (disqualified.len(), "had to be disqualified")];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts = counts.map(|(count, what)| format!("{} {what}", counted(count as u64, "player")));
    let mut warnings = summary.warnings();
    warnings.retain(|warning| !forfeits.contains(warning));
    warnings.extend(counts.reduce(|a, b| format!("{a}, and {b}")).map(|it| it + ": see below."));
    Page {
        title: match plan.tournament() {
            Some(_) => format!("A tournament of {} players", plan.players.len()),
            None => plan.players.iter().map(|player| &player.label).join(" against "),
        },
        headline: words::headline(summary),
        verdict: verdict(summary),
        warnings,
        sections: sections(summary, forfeits, disqualified),
        command: (!plan.players.iter().any(|player| is_python_object(&player.spec)))
            .then(|| (command(plan), summary.manifest.version.clone())),
    }
}

/// The same without the seed, and without the command, which has paths in it.
pub(crate) fn anonymous_page(summary: &Summary) -> Page {
    Page { headline: words::extent(summary), command: None, ..page(summary) }
}

fn sections(summary: &Summary, forfeits: Vec<String>, disqualified: Vec<String>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut add = |title: &str, caption: &str, figures: Vec<Figure>| {
        if !figures.is_empty() && (summary.games() > 0 || matches!(figures[0], Figure::List(_))) {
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
            vec![Figure::HeatMap(tables::cross(
                summary,
                usize::from(summary.players().len() <= 10),
            ))],
        );
    } else {
        add(
            "Win rates",
            "With 95% intervals. The dashed line is an even share of the wins.",
            charted(charts::win_rates(summary), tables::players(summary)),
        );
    }
    add(
        "With the luck taken out",
        "Each score, less what the deals and the draws were worth to that player.",
        tables::luck(summary).map(Figure::Table).into_iter().collect(),
    );
    let listed = |items: Vec<String>| Some(items).filter(|it| !it.is_empty()).map(Figure::List);
    add(
        "Disqualified",
        "Their games are struck out, and count for nobody.",
        listed(disqualified).into_iter().collect(),
    );
    let by_reason = Some(tables::forfeits(summary)).filter(|table| !table.rows.is_empty());
    add(
        "Forfeits",
        "Games that a player lost by its own fault, by reason.",
        by_reason.map(Figure::Table).into_iter().chain(listed(forfeits)).collect(),
    );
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
        "Timed over the first deals. Up and to the left is better. Where dots crowd, only some have their number.",
        plotted(charts::strength_by_time(summary)),
    );
    sections
}

/// The width in rem below which a table's columns would not all fit, in the widest common font.
fn width_of(table: &Table, is_heat_map: &bool) -> f64 {
    let (character, padding) = (0.56, if *is_heat_map { 0.7 } else { 1.1 });
    let length = |text: &str| text.chars().count() as f64;
    let column = |(index, heading): (usize, &String)| {
        let cells = table.rows.iter().map(|row| length(&row[index]));
        let words = heading.split(' ').map(|word| 1.1 * length(word));
        let width = character * cells.chain(words).fold(0.0, f64::max) + padding;
        // The names in the first column may wrap.
        if index == 0 { width.min(8.0) } else { width }
    };
    table.headings.iter().enumerate().map(column).sum::<f64>().ceil()
}

/// The style sheet's colour for a cell of the heat map, and its opacity.
fn shade(score: &str) -> Option<(&'static str, f64)> {
    let lead = score.parse::<f64>().ok()? / 50.0 - 1.0;
    Some((if lead < 0.0 { "loss" } else { "win" }, 0.6 * lead.abs()))
}
