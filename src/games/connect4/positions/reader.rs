//! From the lines of a list to its positions.

use std::mem;

use serde_json::Value;

use super::cells::{Line, Row, ends_in_quotes};
use super::entry::{Entry, Fault, Item, Place};
use super::header::Header;
use super::json::{self, Record};
use super::layout::Layout;
use super::options::Options;
use super::title::{is_header_of, is_title};
use crate::error::{Error, Result};
use crate::text::quoted;

/// More lines of words than this are not a title, but a file of something else.
const MAX_TITLE_LINES: usize = 20;
const MAX_JSON_KEYS: usize = 1000;
/// The most text that is held at once: a file, a line, or a row or JSON value of several lines.
pub(super) const MAX_BYTES: u64 = 64 << 20;

/// Reads the lines of one list in order. The first rows that come together decide the layout.
pub(super) struct Reader<'a> {
    options: &'a Options,
    lines_read: u64,
    /// The lines of words ahead of the first position, with their numbers.
    titles: Vec<(u64, Line)>,
    has_begun: bool,
    header: Header,
    /// The line that the header came from, unless it is made of JSON's keys.
    header_line: Option<Line>,
    layout: Option<Layout>,
    /// The rows that wait for the end of the lines at hand.
    rows: Vec<(Place, Result<Row, Fault>)>,
    unfinished: Option<Unfinished>,
    batch: Batch,
    last_note: String,
}

/// What some lines held.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) items: Vec<Item>,
    pub(super) notes: Vec<String>,
}

/// A JSON value, or a row with a line break in a quoted cell, that goes on in later lines.
struct Unfinished {
    line: u64,
    text: String,
    is_json: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(options: &'a Options) -> Reader<'a> {
        Reader {
            options,
            lines_read: 0,
            titles: Vec::new(),
            has_begun: false,
            header: Header::default(),
            header_line: None,
            layout: None,
            rows: Vec::new(),
            unfinished: None,
            batch: Batch::default(),
            last_note: String::new(),
        }
    }

    /// Reads the next `lines`. An error means that the list as a whole cannot be read.
    pub(super) fn read<'t>(&mut self, lines: impl IntoIterator<Item = &'t str>) -> Result<Batch> {
        for line in lines {
            self.lines_read += 1;
            self.take_line(line.trim_start_matches('\u{feff}'))?;
        }
        self.read_rows()?;
        Ok(mem::take(&mut self.batch))
    }

    /// Reads what was waiting for the end of the list.
    pub(super) fn finish(mut self) -> Result<Batch> {
        if let Some(Unfinished { line, text, is_json }) = self.unfinished.take() {
            if !is_json {
                return Err(Error::failed(format!("a quote on line {line} is never closed")));
            }
            // The blank lines keep the numbers in serde's messages right.
            let text = "\n".repeat(line as usize - 1) + &text;
            let mut numbers = 1..;
            for value in serde_json::Deserializer::from_str(&text).into_iter() {
                let value = value.map_err(|cause| Error::failed(bad_json(&cause)))?;
                self.take_json(&value, line, Some(&mut numbers))?;
            }
        }
        self.read([])
    }

    fn take_line(&mut self, text: &str) -> Result<()> {
        if text.contains('\0') {
            return Err(Error::failed(
                "this is not text; save a spreadsheet as CSV in UTF-8, and unpack an archive",
            ));
        }
        let line = self.lines_read;
        if let Some(mut unfinished) = self.unfinished.take() {
            unfinished.text.extend(["\n", text]);
            if unfinished.text.len() as u64 > MAX_BYTES {
                return Err(Error::failed(format!(
                    "what starts on line {} is too long",
                    unfinished.line
                )));
            }
            if !unfinished.is_json && text.matches('"').count() % 2 == 1 {
                return self.take_text(&unfinished.text, unfinished.line);
            }
            self.unfinished = Some(unfinished);
            return Ok(());
        }
        let begin = |is_json| Some(Unfinished { line, text: text.to_owned(), is_json });
        if json::starts_value(text) {
            match serde_json::from_str(text) {
                Ok(value) => self.take_json(&value, line, None)?,
                Err(cause) if cause.is_eof() && !self.has_begun => self.unfinished = begin(true),
                Err(cause) => {
                    let cause = bad_json(&cause).replace(" at line 1 column", " at character");
                    self.rows.push((Place::Line(line), Err(Fault::Json(cause))));
                }
            }
        } else if self
            .header_line
            .as_ref()
            .and_then(|it| it.separator)
            .is_some_and(|it| ends_in_quotes(text, it))
        {
            self.unfinished = begin(false);
        } else {
            self.take_text(text, line)?;
        }
        Ok(())
    }

    fn take_text(&mut self, text: &str, number: u64) -> Result<()> {
        let line = Line::new(text, self.header_line.as_ref());
        if line.is_blank() {
            return Ok(());
        }
        let shape = self.options.spelling.shape;
        if let Some(header) = Header::find(&line, self.options.column.as_deref(), shape) {
            return self.begin_table(header, Some(line));
        }
        if !self.has_begun {
            if is_title(&line, shape) && self.titles.len() < MAX_TITLE_LINES {
                self.titles.push((number, line));
                return Ok(());
            }
            let title = self
                .titles
                .pop_if(|(_, title)| is_header_of(title, &line, shape))
                .map(|(_, title)| title);
            self.begin_table(
                title.as_ref().map(|it| Header::new(&it.cells)).unwrap_or_default(),
                title,
            )?;
        }
        self.take_row(Place::Line(number), line.cells, self.header_line.is_none())
    }

    fn take_json(
        &mut self,
        value: &Value,
        line: u64,
        numbers: Option<&mut std::ops::RangeFrom<u64>>,
    ) -> Result<()> {
        if self.header_line.is_some() || !self.has_begun {
            self.begin_table(Header::default(), None)?;
        }
        let records =
            match json::records(value, self.options.column.as_deref(), self.options.spelling.shape)
            {
                Ok(records) => records,
                Err(fault) => {
                    self.rows.push((Place::Line(line), Err(fault)));
                    return Ok(());
                }
            };
        let is_alone = numbers.is_none() && records.len() == 1;
        for (record, number) in records.into_iter().zip(numbers.unwrap_or(&mut (1..))) {
            let place = if is_alone { Place::Line(line) } else { Place::Record { line, number } };
            match record {
                Record::Named(fields) => self.take_fields(place, fields)?,
                Record::Unnamed(row) => self.take_row(place, row, true)?,
                Record::Step(state) => {
                    self.read_rows()?;
                    self.note("taking each board of a Kaggle episode for a position".to_owned());
                    // An episode's last board is no mistake, even where a move is needed.
                    if let entry @ Ok(_) = self.options.purpose.admit(Entry::from(*state)) {
                        self.batch.items.push(Item { place, entry });
                    }
                }
            }
        }
        Ok(())
    }

    fn take_row(&mut self, place: Place, row: Row, is_unnamed: bool) -> Result<()> {
        if is_unnamed && self.header.len() > 0 {
            self.begin_table(Header::default(), None)?;
        }
        self.rows.push((place, Ok(row)));
        Ok(())
    }

    /// Makes a row of an object. A key that no earlier object had reopens the layout.
    fn take_fields(&mut self, place: Place, fields: Vec<(String, String)>) -> Result<()> {
        if self.header.len() == 0 {
            self.read_rows()?;
        }
        let (known, mut row) = (self.header.len(), Row::new());
        for (name, text) in fields {
            let column = self.header.place(&name);
            if column >= MAX_JSON_KEYS {
                return Err(Error::failed(format!(
                    "the objects have over {MAX_JSON_KEYS} different keys; give each position an \
                     object of its own, with the key 'moves' or 'board'"
                )));
            }
            row.resize(self.header.len(), String::new());
            row[column] = text;
        }
        if self.header.len() > known {
            self.layout = None;
        }
        self.rows.push((place, if row.is_empty() { Err(Fault::NoMoves) } else { Ok(row) }));
        Ok(())
    }

    /// Lists may be joined end to end, so a new header starts a new table.
    fn begin_table(&mut self, header: Header, line: Option<Line>) -> Result<()> {
        self.read_rows()?;
        match mem::take(&mut self.titles)[..] {
            [] => {}
            [(only, _)] => self.note(format!("line {only} is taken for a title")),
            [(first, _), .., (last, _)] => {
                self.note(format!("lines {first} to {last} are taken for a title"))
            }
        }
        (self.header, self.header_line, self.layout, self.has_begun) = (header, line, None, true);
        Ok(())
    }

    fn read_rows(&mut self) -> Result<()> {
        let rows = mem::take(&mut self.rows);
        let sample = Vec::from_iter(rows.iter().filter_map(|(_, row)| row.as_ref().ok()));
        let is_first = self.layout.is_none() && !sample.is_empty();
        if is_first {
            let layout = Layout::recognise(&self.header, &sample, self.options)?;
            layout.note.iter().for_each(|note| self.note(note.clone()));
            self.layout = Some(layout);
        }
        let item = |(place, row): (Place, Result<Row, Fault>)| {
            let entry = row.and_then(|row| self.layout.as_ref().ok_or(Fault::NoMoves)?.entry(&row));
            Item { place, entry: entry.and_then(|entry| self.options.purpose.admit(entry)) }
        };
        let items = Vec::from_iter(rows.into_iter().map(item));
        if is_first {
            check_counting(&items, self.options.spelling.shape.columns())?;
        }
        self.batch.items.extend(items);
        Ok(())
    }

    fn note(&mut self, note: String) {
        if note != self.last_note {
            self.last_note.clone_from(&note);
            self.batch.notes.push(note);
        }
    }
}

/// Refuses a list with a 0 and no move in the last of its `columns`, whose lines without a 0 would be read as other positions.
fn check_counting(items: &[Item], columns: usize) -> Result<()> {
    let fits = |it: char| it == '-' || it.to_digit(10).is_some_and(|digit| digit < columns as u32);
    let could_be_from_zero = |entry: &Entry| entry.moves.chars().all(fits);
    let accepted = || items.iter().filter_map(|item| item.entry.as_ref().ok());
    let zero = items.iter().find_map(|item| match &item.entry {
        Err(Fault::CountsFromZero(moves)) => Some((item.place, moves)),
        _ => None,
    });
    match zero {
        Some((place, moves))
            if accepted().next().is_some() && accepted().all(could_be_from_zero) =>
        {
            Err(Error::failed(format!(
                "{} on {place} has a 0, and no position has a {columns}, so the columns seem to \
                 count from 0",
                quoted(moves)
            ))
            .suggest("if so, add --from-zero"))
        }
        _ => Ok(()),
    }
}

fn bad_json(cause: &serde_json::Error) -> String {
    format!("this is not sound JSON: {cause}")
}

/// Every position of `text`, with the notes on it.
#[cfg(any(test, fuzzing))]
pub(crate) fn read_text(text: &str, options: &Options) -> Result<(Vec<Item>, Vec<String>)> {
    let mut reader = Reader::new(options);
    let (mut batch, rest) = (reader.read(text.lines())?, reader.finish()?);
    batch.items.extend(rest.items);
    batch.notes.extend(rest.notes);
    Ok((batch.items, batch.notes))
}
