//! Specs, the words that name games and players: `NAME` or `NAME:key=value,key=value`.

pub(crate) mod names;
mod param;
pub(crate) mod quantity;
mod settings;

pub use param::Param;

pub(crate) use settings::Options;
pub use settings::Settings;

use crate::error::{Error, Result};

const MAX_LABEL_CHARACTERS: usize = 200;

/// A spec cut at its first colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spec<'a> {
    pub(crate) name: &'a str,
    pub(crate) rest: &'a str,
}

impl<'a> Spec<'a> {
    pub(crate) fn new(text: &'a str) -> Spec<'a> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        Spec { name: name.trim(), rest: rest.trim() }
    }

    /// The `key=value` pairs after the colon.
    pub(crate) fn options(&self) -> Result<Vec<(&'a str, &'a str)>> {
        let pair = |option: &'a str| match option.split_once('=') {
            Some((key, value)) => Ok((key.trim(), value.trim())),
            None => Err(Error::usage(format!(
                "'{option}' has no value; write options as {}:key=value,key=value",
                self.name
            ))),
        };
        self.rest.split(',').map(str::trim).filter(|option| !option.is_empty()).map(pair).collect()
    }
}

/// Cuts `label=player` in two. A label may hold any text, `=` included, so the cut is at the
/// first `=` that something shaped like a player follows.
pub(crate) fn split_label(text: &str) -> Result<(Option<&str>, &str)> {
    let is_named = |text: &str| {
        let name = Spec::new(text).name;
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    };
    let mut cuts = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let is_path = |text: &str| (is_file(text) || is_like_path(text)) && !text.contains('=');
    let cut = cuts.find(|(_, player)| is_named(player) || is_path(player));
    match cut {
        Some((label, player)) if !is_named(text) => Ok((Some(check_label(label)?), player.trim())),
        _ => Ok((None, text.trim())),
    }
}

/// Whether a player's spec names a strategy file.
pub(crate) fn is_file(spec: &str) -> bool {
    spec.trim().to_ascii_lowercase().ends_with(".toml")
}

/// Whether a spec is one that the Python package makes for a function, which lasts for one call.
pub(crate) fn is_python_object(spec: &str) -> bool {
    let kinds = ["python_function_", "python_policy_", "python_kaggle_", "python_search_"];
    kinds.iter().any(|it| spec.starts_with(it))
}

/// Whether a player's spec has a file where its name should be.
pub(crate) fn is_like_path(spec: &str) -> bool {
    let name = Spec::new(spec).name;
    let is_extension = |(_, end): (&str, &str)| end.starts_with(char::is_alphabetic);
    name.contains('/') || name.rsplit_once('.').is_some_and(is_extension)
}

pub(crate) fn check_label(label: &str) -> Result<&str> {
    let label = label.trim();
    let fault = if label.is_empty() {
        "is empty; write it before the '=', or leave the '=' out".to_owned()
    } else if label.chars().any(crate::text::is_unprintable) {
        "holds a control character; leave it out".to_owned()
    } else if label.chars().count() > MAX_LABEL_CHARACTERS {
        format!("is longer than {MAX_LABEL_CHARACTERS} characters; shorten it")
    } else {
        return Ok(label);
    };
    Err(Error::usage(format!("the label {} {fault}", crate::text::quoted(label))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_told_from_an_option() {
        for (text, label, player) in [
            ("random", None, "random"),
            ("mcts:iterations=5", None, "mcts:iterations=5"),
            ("big=mcts:iterations=1M", Some("big"), "mcts:iterations=1M"),
            ("cmd:bot --mode=fast", None, "cmd:bot --mode=fast"),
            ("my bot=cmd:bot --mode=fast", Some("my bot"), "cmd:bot --mode=fast"),
            ("=1+1=random", Some("=1+1"), "random"),
            ("=A(\"http://x\")=random", Some("=A(\"http://x\")"), "random"),
            ("mine=bots/v2.toml", Some("mine"), "bots/v2.toml"),
            ("Ann Lee=class/Ann Lee", Some("Ann Lee"), "class/Ann Lee"),
            ("bots/v2.toml", None, "bots/v2.toml"),
        ] {
            assert_eq!(split_label(text), Ok((label, player)), "{text}");
        }
    }

    #[test]
    fn an_empty_or_unprintable_label_is_refused() {
        assert!(split_label("=random").unwrap_err().to_string().contains("is empty"));
        assert!(split_label("a\x1b[2J=random").unwrap_err().to_string().contains("control"));
    }
}
