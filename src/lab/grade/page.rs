//! Grades as a page of charts.

use itertools::Itertools;

use super::grades::{Grades, PlayerGrades};
use super::tables;
use super::totals::Totals;
use crate::lab::mark::Mark;
use crate::report::html::{Figure, Page, Section};

const LOSING_MOVES_SHOWN: usize = 50;

impl Grades {
    /// The page that `parlour report` writes: charts and tables that need no script and no network.
    pub fn to_html(&self) -> String {
        self.page().to_html()
    }

    pub(crate) fn page(&self) -> Page {
        let labels = self.players.iter().map(|player| &player.label).join(" and ");
        Page {
            title: format!("{labels} against perfect play"),
            headline:
                "A move is optimal if it wins as quickly, or holds out as long, as any. It is a \
                blunder if it turns a win into a draw or a loss, or a draw into a loss. A position \
                is decisive if some legal move is a blunder."
                    .to_owned(),
            verdict: self.verdict().into_iter().collect(),
            warnings: self.warnings(),
            sections: self.players.iter().flat_map(|player| self.sections(player)).collect(),
            command: None,
        }
    }

    fn sections(&self, player: &PlayerGrades) -> Vec<Section> {
        let section = |title: &str, caption: String, figures| Section {
            title: format!("{}: {title}", player.label),
            caption,
            figures,
        };
        let blunders = |heading, rows: &[Totals<'_>]| {
            let rate =
                |row: &Totals<'_>| Some((row.name.clone(), row.decisive().rate(Mark::is_blunder)?));
            let chart = Figure::rates(rows.iter().filter_map(rate).collect());
            chart.into_iter().chain([Figure::Table(tables::decisive(heading, rows))]).collect()
        };
        let caption = || "The share of decisive positions, with 95% intervals.".to_owned();
        let (phases, worst) = (player.by_phase(), player.worst());
        let all = vec![Figure::Table(tables::rates("Phase", &phases))];
        let mut sections = vec![
            section("all moves", self.headline(player) + ".", all),
            section("blunders by phase", caption(), blunders("Phase", &phases)),
            section("blunders by move", caption(), blunders("Moves", &player.by_ply(2))),
        ];
        if !worst.is_empty() {
            let caption = format!("'parlour analyse {} POSITION' shows why.", self.shape().spec());
            let table = Figure::Table(tables::moves("Position", &worst));
            sections.push(section("worst moves", caption, vec![table]));
        }
        let losing = player.losing_moves().into_iter().take(LOSING_MOVES_SHOWN).collect_vec();
        if !losing.is_empty() {
            let caption = tables::losing_games(player) + " losing_moves.csv lists them all.";
            let table = Figure::Table(tables::moves("Position", &losing));
            sections.push(section("first losing moves", caption, vec![table]));
        }
        sections
    }
}
