use std::path::Path;

use super::param::{Param, Value};
use super::{Spec, names};
use crate::error::{Error, Result};

/// Resolved options by name, as `run.json` holds them.
pub(crate) type Options = serde_json::Map<String, serde_json::Value>;

/// The checked values of a game's or a player's options, with the defaults filled in.
///
/// Each getter panics if no [`Param`] of that name and type has a value. Ask
/// [`is_given`](Settings::is_given) first where an option has no default.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    param: Param,
    given: Option<Value>,
}

impl Entry {
    fn value(&self) -> Option<&Value> {
        self.given.as_ref().or(self.param.default.as_ref())
    }
}

impl Settings {
    /// Every option at its default.
    pub(crate) fn new(params: &[Param]) -> Settings {
        let entry = |param: &Param| Entry { param: param.clone(), given: None };
        Settings { entries: params.iter().map(entry).collect() }
    }

    /// The options of `spec`, and the defaults of the rest.
    pub(crate) fn from_spec(params: &[Param], spec: Spec<'_>, folder: &Path) -> Result<Settings> {
        let mut settings = Settings::new(params);
        spec.options()?.into_iter().try_for_each(|(key, text)| settings.set(key, text, folder))?;
        Ok(settings)
    }

    /// Sets an option from its text. The path of a file is taken from `folder`.
    pub(crate) fn set(&mut self, key: &str, text: &str, folder: &Path) -> Result<()> {
        let Some(at) = self.entries.iter().position(|entry| names::same(entry.param.name, key))
        else {
            let known = self.entries.iter().map(|entry| entry.param.name);
            return Err(Error::usage(names::unknown("option", key, known)));
        };
        let Entry { param, given } = &mut self.entries[at];
        if given.is_some() {
            return Err(Error::usage(format!("{} is given twice; keep one", param.name)));
        }
        *given = Some(if param.is_file() {
            Value::Text(folder.join(text).to_string_lossy().into_owned())
        } else {
            param.parse(text).map_err(Error::usage)?
        });
        Ok(())
    }

    /// Whether the user set this option.
    pub fn is_given(&self, name: &str) -> bool {
        self.entries.iter().any(|entry| entry.param.name == name && entry.given.is_some())
    }

    /// The value of a [`Param::integer`], as any type that holds its range.
    #[track_caller]
    pub fn integer<T: TryFrom<i64>>(&self, name: &str) -> T {
        match self.value(name) {
            Some(&Value::Integer(value)) if let Ok(value) = T::try_from(value) => value,
            _ => missing("integer", name),
        }
    }

    /// The value of a [`Param::number`].
    #[track_caller]
    pub fn number(&self, name: &str) -> f64 {
        let Some(&Value::Number(value)) = self.value(name) else { missing("number", name) };
        value
    }

    /// The value of a [`Param::flag`].
    #[track_caller]
    pub fn flag(&self, name: &str) -> bool {
        let Some(&Value::Flag(value)) = self.value(name) else { missing("flag", name) };
        value
    }

    /// The value of a [`Param::choice`], [`Param::text`] or [`Param::file`].
    #[track_caller]
    pub fn text(&self, name: &str) -> &str {
        let Some(Value::Text(value)) = self.value(name) else { missing("text", name) };
        value
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.entries.iter().find(|entry| entry.param.name == name)?.value()
    }

    /// Each option that has a value.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&Param, &Value)> {
        self.entries.iter().filter_map(|entry| Some((&entry.param, entry.value()?)))
    }

    /// Every option, with `null` for one that has no value.
    pub(crate) fn to_json(&self) -> Options {
        let pair = |entry: &Entry| (entry.param.name.to_owned(), serde_json::json!(entry.value()));
        self.entries.iter().map(pair).collect()
    }
}

#[track_caller]
fn missing(kind: &str, name: &str) -> ! {
    panic!("no {kind} option called {name} has a value of this type")
}
