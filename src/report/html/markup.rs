//! Text and tables as HTML.

use std::fmt;

use crate::report::tables::Table;
use crate::text::printable;

/// Displays any text so that it stays text, in an element or in a quoted attribute.
pub(super) struct Text<'a>(pub(super) &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        html_escape::encode_quoted_attribute(&printable(self.0)).fmt(f)
    }
}

/// Nothing, if there is no `body`.
pub(super) fn section(title: &str, caption: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!(
        "<section>\n<h2>{title}</h2>\n<p class=\"caption\">{}</p>\n{body}</section>\n",
        Text(caption)
    )
}

pub(super) fn table(table: &Table) -> String {
    styled_table(table, "figures", |_| String::new())
}

/// `attributes` gives what goes into the tag of each figure.
pub(super) fn styled_table(
    table: &Table,
    class: &str,
    attributes: impl Fn(&str) -> String,
) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let heading = |text: &String| format!("<th scope=\"col\">{}</th>", Text(text));
    let figure = |text: &String| format!("<td{}>{}</td>", attributes(text), Text(text));
    let row = |cells: &Vec<String>| {
        let figures: String = cells[1..].iter().map(figure).collect();
        format!("<tr><th scope=\"row\">{}</th>{figures}</tr>\n", Text(&cells[0]))
    };
    format!(
        "<div class=\"scroll\" tabindex=\"0\"><table class=\"{class}\">\n<thead><tr>{}</tr></thead>\n\
         <tbody>\n{}</tbody></table></div>\n",
        table.headings.iter().map(heading).collect::<String>(),
        table.rows.iter().map(row).collect::<String>()
    )
}
