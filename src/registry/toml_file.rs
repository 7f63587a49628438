//! TOML whose every entry can say which line of which file is wrong.

use std::fmt::Display;

use itertools::Itertools;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::spec::names;
use crate::text::quoted;

#[derive(Clone, Copy)]
pub(super) struct TomlFile<'a> {
    /// What messages call the file.
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

/// A key and its value.
pub(super) struct Entry<'a> {
    pub(super) key: String,
    value: DeValue<'a>,
    file: TomlFile<'a>,
    offset: usize,
}

impl<'a> TomlFile<'a> {
    /// The entries at the top of the file, in the order of their lines.
    pub(super) fn entries(self) -> Result<Vec<Entry<'a>>> {
        let table = DeTable::parse(self.text).map_err(|fault| {
            let Some(span) = fault.span() else {
                return Error::usage(fault.message()).within(self.name);
            };
            let line = self.text.lines().nth(self.line_at(span.start) - 1).unwrap_or_default();
            let cause = likely_cause(line).unwrap_or(fault.message());
            let message = format!("{} is not TOML: {cause}", quoted(line.trim()));
            self.locate(Error::usage(message), span.start)
        })?;
        Ok(self.entries_of(table.into_inner()))
    }

    fn entries_of(self, table: DeTable<'a>) -> Vec<Entry<'a>> {
        let entries = table.into_iter().map(|(key, value)| Entry {
            offset: key.span().start,
            key: key.into_inner().into_owned(),
            value: value.into_inner(),
            file: self,
        });
        entries.sorted_by_key(|entry| entry.offset).collect()
    }

    fn line_at(self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn locate(self, error: Error, offset: usize) -> Error {
        error.within(format_args!("{}, line {}", self.name, self.line_at(offset)))
    }
}

impl<'a> Entry<'a> {
    pub(super) fn is(&self, key: &str) -> bool {
        names::same(&self.key, key)
    }

    /// Puts the file and this entry's line ahead of `error`.
    pub(super) fn locate(&self, error: Error) -> Error {
        self.file.locate(error, self.offset)
    }

    pub(super) fn mistake(&self, message: impl Display) -> Error {
        self.locate(Error::usage(message))
    }

    /// A single value, as it would be typed in a spec.
    pub(super) fn text(&self) -> Result<String> {
        text_of(&self.value).ok_or_else(|| self.must_be("a number, true, false, or text in quotes"))
    }

    pub(super) fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub(super) fn list(&self) -> Result<Vec<String>> {
        let items = self.value.as_array();
        let texts = items.and_then(|items| items.iter().map(|it| text_of(it.get_ref())).collect());
        texts.ok_or_else(|| self.must_be("a list, such as [\"one\", \"two\"]"))
    }

    pub(super) fn table(&self) -> Result<Vec<Entry<'a>>> {
        let table = self.value.as_table().cloned();
        let table = table.ok_or_else(|| self.must_be(&format!("a table, under [{}]", self.key)))?;
        Ok(self.file.entries_of(table))
    }

    fn must_be(&self, what: &str) -> Error {
        self.mistake(format!("{} must be {what}", quoted(&self.key)))
    }
}

/// What pasting from a web page or a word processor brings in, and the eye does not see.
fn likely_cause(line: &str) -> Option<&'static str> {
    line.split('#').next()?.chars().find_map(|character| match character {
        '\u{a0}' => Some("it holds a no-break space; type its spaces again"),
        '“' | '”' | '‘' | '’' => Some("it holds curly quotes; use straight ones"),
        _ => None,
    })
}

fn text_of(value: &DeValue<'_>) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(integer) => {
            let number = i128::from_str_radix(integer.as_str(), integer.radix());
            Some(number.map_or_else(|_| integer.to_string(), |number| number.to_string()))
        }
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        DeValue::Boolean(flag) => Some(flag.to_string()),
        DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => None,
    }
}
