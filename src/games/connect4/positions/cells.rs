//! A line of text cut into cells.

use crate::games::connect4::notation;

/// In order of priority. The comma is last, since beside semicolons it may be a decimal point.
const SEPARATORS: [u8; 4] = *b"\t;|,";

pub(super) type Row = Vec<String>;

/// The cells of a line, without its comment, and without quotes or spaces round them.
pub(super) struct Line {
    pub(super) cells: Row,
    /// There is none where spaces part the cells.
    pub(super) separator: Option<u8>,
}

/// The text in `column`, unless there is none.
pub(super) fn cell(row: &Row, column: usize) -> Option<&str> {
    row.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
}

impl Line {
    /// Under a `header`, the header's separator comes first, and a cell may hold a `#`.
    pub(super) fn new(text: &str, header: Option<&Line>) -> Line {
        let (separator, kept) = (header.and_then(|it| it.separator), without_comment(text));
        let line = Line::split(kept, separator);
        let is_cut = |width: &usize| !kept.is_empty() && kept != text && line.cells.len() < *width;
        let width = header.filter(|_| separator.is_some()).map(|it| it.cells.len()).filter(is_cut);
        let whole = |width| Some(Line::split(text, separator)).filter(|it| it.cells.len() == width);
        width.and_then(whole).unwrap_or(line)
    }

    fn split(text: &str, known: Option<u8>) -> Line {
        let outside_quotes = || text.split('"').step_by(2);
        let parts_cells = |separator: &u8| {
            text.as_bytes().contains(separator)
                && outside_quotes().any(|it| it.as_bytes().contains(separator))
        };
        // In `4,45E+17` the comma is a decimal point.
        let is_rounded = || text.split_whitespace().next().is_some_and(notation::has_exponent);
        let separator = known.into_iter().chain(SEPARATORS).find(parts_cells);
        let separator = separator.filter(|&it| it != b',' || !is_rounded());
        let cells = match separator {
            Some(separator) if text.contains('"') => quoted_cells(text, separator),
            Some(separator) => text.split(char::from(separator)).map(bare).collect(),
            None if text.contains('"') => {
                quoted_cells(text, b' ').into_iter().filter(|it| !it.is_empty()).collect()
            }
            None => text.split_whitespace().map(bare).collect(),
        };
        Line { cells, separator }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.cells.iter().all(String::is_empty)
    }
}

/// Whether `text` leaves a quoted cell open, so that its row goes on in the next line.
pub(super) fn ends_in_quotes(text: &str, separator: u8) -> bool {
    let opens_cell =
        || text.starts_with('"') || text.contains(&format!("{}\"", char::from(separator)));
    text.matches('"').count() % 2 == 1 && opens_cell() && !without_comment(text).is_empty()
}

fn quoted_cells(line: &str, separator: u8) -> Vec<String> {
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).buffer_capacity(256);
    let record = format.from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(bare).collect()
}

fn without_comment(line: &str) -> &str {
    let text = line.trim_start_matches(['\u{feff}', ' ', '\t', '"']);
    if is_comment(text) || text.starts_with("sep=") {
        return "";
    }
    let comment = line.match_indices([' ', '\t']).find(|&(at, _)| is_comment(&line[at + 1..]));
    comment.map_or(line, |(at, _)| &line[..at])
}

/// Whether `text` is a comment. Spreadsheet errors such as `#N/A` are not: they must be reported.
fn is_comment(text: &str) -> bool {
    const FAILURES: [&str; 7] = ["N/A", "VALUE!", "REF!", "NUM!", "NAME?", "DIV/0!", "NULL!"];
    match text.strip_prefix('#') {
        Some(rest) => !FAILURES.iter().any(|failure| rest.starts_with(failure)),
        None => text.starts_with("//") || text.starts_with("```"),
    }
}

/// Spreadsheets also keep a number as text by writing `'4453` or `="4453"`.
fn bare(cell: &str) -> String {
    let is_wrapping = |it: char| {
        it.is_whitespace()
            || matches!(it, '"' | '\'' | '“' | '”' | '‘' | '’' | '\u{feff}' | '\u{200b}')
    };
    cell.trim_start_matches(|it| it == '=' || is_wrapping(it)).trim_end_matches(is_wrapping).into()
}
