//! Results as plain text.

use std::fmt;

use comfy_table::{CellAlignment, presets};

use super::tables::{self, Table};
use super::verdict::verdict;
use super::words;
use crate::store::Summary;
use crate::text::printable;

const MOST_OPENINGS: usize = 20;

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING);
        for row in [&self.headings].into_iter().chain(&self.rows) {
            table.add_row(row.iter().map(|cell| printable(cell)));
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            let (padding, alignment) =
                if index == 0 { (0, CellAlignment::Left) } else { (2, CellAlignment::Right) };
            column.set_padding((padding, 0)).set_cell_alignment(alignment);
        }
        writeln!(f, "{}", table.trim_fmt())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", printable(&words::headline(self)))?;
        if self.games() == 0 {
            return Ok(());
        }
        let tables = match self.ratings {
            Some(_) => [tables::standings(self), tables::cross(self, 1)],
            None => [tables::players(self), tables::seats(self)],
        };
        writeln!(f, "\n{}\n{}", tables[0], tables[1])?;
        if let Some(table) = tables::luck(self) {
            writeln!(f, "{table}")?;
        }
        if let Some(table) = tables::openings(self, MOST_OPENINGS) {
            let more = words::openings_left_out(self, MOST_OPENINGS).map(|it| it + "\n");
            writeln!(f, "{table}{}", more.unwrap_or_default())?;
        }
        let warnings = self.warnings().iter().map(|it| format!("Warning: {it}")).collect();
        let disqualified = words::disqualifications(self);
        let disqualified = disqualified.iter().map(|it| format!("Disqualified: {it}")).collect();
        let sentences = [verdict(self), disqualified, warnings].concat();
        writeln!(f, "{}", printable(&sentences.join("\n")))
    }
}
