use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::{names, quantity};
use crate::text::quoted;

/// One option of a game or a player: its type, range and default.
///
/// The same description serves specs, strategy files, `list`, `tune` and `run.json`.
///
/// ```
/// use parlour::Param;
///
/// let depth = Param::integer("depth", 1..=42, "Plies to look ahead").default(8);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) default: Option<Value>,
    kind: Kind,
    role: Role,
}

#[derive(Clone, Debug, PartialEq)]
enum Kind {
    Integer(RangeInclusive<i64>),
    Number(RangeInclusive<f64>),
    Flag,
    Choice(&'static [&'static str]),
    Text,
    File,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Budget,
    Clock,
}

/// The value of an option.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Value {
    Integer(i64),
    Number(f64),
    Flag(bool),
    Text(String),
}

impl Param {
    fn new(name: &'static str, kind: Kind, about: &'static str) -> Param {
        Param { name, about, default: None, kind, role: Role::Plain }
    }

    /// A whole number. It may be typed as `5000`, `5k` or `5e3`.
    pub fn integer(name: &'static str, range: RangeInclusive<i64>, about: &'static str) -> Param {
        Param::new(name, Kind::Integer(range), about)
    }

    /// A real number.
    pub fn number(name: &'static str, range: RangeInclusive<f64>, about: &'static str) -> Param {
        Param::new(name, Kind::Number(range), about)
    }

    /// `true` or `false`, and `false` by default.
    pub fn flag(name: &'static str, about: &'static str) -> Param {
        Param::new(name, Kind::Flag, about).default(false)
    }

    /// One of a few words, and the first of them by default.
    ///
    /// # Panics
    /// If there are no `words`.
    pub fn choice(
        name: &'static str,
        words: &'static [&'static str],
        about: &'static str,
    ) -> Param {
        Param::new(name, Kind::Choice(words), about).default(words[0])
    }

    /// Any text.
    pub fn text(name: &'static str, about: &'static str) -> Param {
        Param::new(name, Kind::Text, about)
    }

    /// The path of a file. A strategy file gives it relative to itself, and a run records its hash.
    pub fn file(name: &'static str, about: &'static str) -> Param {
        Param::new(name, Kind::File, about)
    }

    /// The value to use when none is given. Without one, the option may be absent.
    ///
    /// # Panics
    /// If a user could not give that value.
    #[must_use]
    pub fn default(self, value: impl fmt::Display) -> Param {
        let value = self.parse(&value.to_string()).unwrap_or_else(|fault| panic!("{fault}"));
        Param { default: Some(value), ..self }
    }

    /// Marks an amount of effort, such as a depth. `tune` leaves it alone, as more always wins.
    #[must_use]
    pub fn budget(self) -> Param {
        Param { role: Role::Budget, ..self }
    }

    /// Marks a budget of time. A player that is given one does not repeat under a seed, so its
    /// moves are recorded by default.
    #[must_use]
    pub fn clock(self) -> Param {
        Param { role: Role::Clock, ..self }
    }

    pub(crate) fn is_clock(&self) -> bool {
        self.role == Role::Clock
    }

    /// The range that `tune` may search, if this is a number and not a budget.
    pub(crate) fn tunable_range(&self) -> Option<RangeInclusive<f64>> {
        let range = match (&self.kind, self.role) {
            (Kind::Number(range), Role::Plain) => range.clone(),
            (Kind::Integer(range), Role::Plain) => *range.start() as f64..=*range.end() as f64,
            _ => return None,
        };
        (range.end() - range.start()).is_normal().then_some(range)
    }

    pub(crate) fn is_file(&self) -> bool {
        self.kind == Kind::File
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Value, String> {
        let value = match &self.kind {
            Kind::Integer(range) => {
                quantity::parse_integer(text).filter(|n| range.contains(n)).map(Value::Integer)
            }
            Kind::Number(range) => {
                text.parse().ok().filter(|x| range.contains(x)).map(Value::Number)
            }
            Kind::Flag => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(Value::Flag(true)),
                "false" | "no" | "off" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Kind::Choice(words) => {
                let word = words.iter().find(|word| names::same(word, text));
                let what = format!("value of {}", self.name);
                let word =
                    word.ok_or_else(|| names::unknown(&what, text, words.iter().copied()))?;
                Some(Value::Text((*word).to_owned()))
            }
            Kind::Text | Kind::File => Some(Value::Text(text.to_owned())),
        };
        let noun = if matches!(self.kind, Kind::Integer(_)) { "a whole number, " } else { "" };
        value.ok_or_else(|| {
            format!("{} must be {noun}{}, not {}", self.name, self.range(), quoted(text))
        })
    }

    /// The values that are allowed, in words.
    pub(crate) fn range(&self) -> String {
        match &self.kind {
            Kind::Integer(range) => format!("{} to {}", range.start(), range.end()),
            Kind::Number(range) => format!("{:?} to {:?}", range.start(), range.end()),
            Kind::Flag => "true or false".to_owned(),
            Kind::Choice(words) => words.join(" or "),
            Kind::Text => "text".to_owned(),
            Kind::File => "a file".to_owned(),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Integer(value) => value.fmt(f),
            Value::Number(value) => value.fmt(f),
            Value::Flag(value) => value.fmt(f),
            Value::Text(value) => value.fmt(f),
        }
    }
}
