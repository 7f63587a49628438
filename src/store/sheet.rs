//! Small tables, as CSV and as JSON.

use std::borrow::Cow;

use serde_json::Value;

use crate::stats::Rate;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Empty,
    Text(String),
    Integer(i128),
    Flag(bool),
    /// A number, and the decimal places to show.
    Decimal(f64, usize),
}

impl Cell {
    /// A value that is missing or not finite is empty.
    pub(crate) fn decimal(value: impl Into<Option<f64>>, places: usize) -> Cell {
        let scale = 10f64.powi(places as i32);
        // Adding zero turns a rounded -0 into 0.
        let rounded = value.into().map(|value| (value * scale).round() / scale + 0.0);
        rounded
            .filter(|value| value.is_finite())
            .map_or(Cell::Empty, |it| Cell::Decimal(it, places))
    }

    pub(crate) fn rate(value: impl Into<Option<f64>>) -> Cell {
        Cell::decimal(value, 6)
    }

    /// A share, and the two ends of its interval.
    pub(crate) fn interval(rate: Option<Rate>) -> [Cell; 3] {
        [rate.map(|it| it.value), rate.map(|it| it.low), rate.map(|it| it.high)].map(Cell::rate)
    }

    fn to_csv(&self) -> Cow<'_, str> {
        match self {
            Cell::Empty => "".into(),
            Cell::Text(text) => defused(&printable(text)).into_owned().into(),
            Cell::Integer(value) => value.to_string().into(),
            Cell::Flag(value) => value.to_string().into(),
            Cell::Decimal(value, places) => format!("{value:.places$}").into(),
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        match self {
            Cell::Empty => Value::Null,
            Cell::Text(text) => text.as_str().into(),
            Cell::Integer(value) => serde_json::Number::from_i128(*value).into(),
            Cell::Flag(value) => (*value).into(),
            Cell::Decimal(value, _) => (*value).into(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        Cell::Text(text.to_owned())
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Cell {
        Cell::Integer(count.into())
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map_or(Cell::Empty, Into::into)
    }
}

/// `text` behind an apostrophe, if a spreadsheet would take it for a formula.
pub(super) fn defused(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// What pandas or a spreadsheet would take `text` for, if that loses its spelling.
pub(super) fn misreading(text: &str) -> Option<&'static str> {
    // The default `na_values` of `pandas.read_csv`. R has the first.
    const MISSING: &str = "NA,N/A,n/a,<NA>,#NA,#N/A,#N/A N/A,NaN,nan,None,NULL,null,1.#IND,1.#QNAN";
    let is_numeral = |c: char| c.is_ascii_digit() || "-/:.,% ".contains(c);
    let keeps_spelling =
        |number: f64| number.is_finite() && text.len() <= 15 && number.to_string() == text;
    if defused(text) != text {
        None
    } else if MISSING.split(',').any(|missing| missing == text) {
        Some("a missing value")
    } else if text.to_ascii_lowercase().parse::<bool>().is_ok() {
        Some("true or false")
    } else if let Ok(number) = text.parse() {
        (!keeps_spelling(number) && !number.is_nan()).then_some("a number")
    } else {
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        (has_digit && text.chars().all(is_numeral)).then_some("a number or a date")
    }
}

/// Rows under named columns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sheet {
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Sheet {
    pub(crate) fn new(
        columns: impl IntoIterator<Item = impl Into<String>>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Sheet {
        let columns = columns.into_iter().map(Into::into).collect();
        Sheet { columns, rows: rows.into_iter().collect() }
    }

    pub(super) fn columns(&self) -> &[String] {
        &self.columns
    }

    pub(super) fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    pub(crate) fn to_csv(&self, with_header: bool) -> Vec<u8> {
        let mut bytes = Vec::new();
        if with_header {
            bytes.extend(csv_line(self.columns.iter().map(|column| defused(column))));
        }
        self.rows.iter().for_each(|row| bytes.extend(csv_line(row.iter().map(Cell::to_csv))));
        bytes
    }

    /// An array with an object for each row.
    pub(crate) fn to_json(&self) -> Value {
        let object = |row: &Vec<Cell>| -> Value {
            self.columns.iter().cloned().zip(row.iter().map(Cell::to_json)).collect()
        };
        self.rows.iter().map(object).collect()
    }
}

/// One line of CSV, with its line break.
pub(super) fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    let record: csv::StringRecord = cells.into_iter().collect();
    writer.write_record(&record).expect("writing to memory cannot fail");
    writer.into_inner().expect("writing to memory cannot fail")
}
