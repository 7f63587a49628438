//! What a person is called.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::text::is_unprintable;

/// A name that is short, visible, and safe to print.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Name(String);

/// Why a text will not do as a name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadName {
    #[error("a name cannot hold a control character")]
    Unprintable,
    #[error("a name cannot be blank")]
    Blank,
    #[error("a name cannot be longer than {} characters", Name::MAX_CHARACTERS)]
    TooLong,
}

impl Name {
    /// Characters as a reader counts them: a letter with its accents is one.
    pub(super) const MAX_CHARACTERS: usize = 20;

    pub(super) fn new(text: &str) -> Result<Name, BadName> {
        let text = text.trim();
        if text.chars().any(is_unprintable) {
            Err(BadName::Unprintable)
        } else if text.width() == 0 {
            Err(BadName::Blank)
        } else if text.graphemes(true).count() > Name::MAX_CHARACTERS {
            Err(BadName::TooLong)
        } else {
            Ok(Name(text.to_owned()))
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Name {
    type Error = BadName;

    fn try_from(text: String) -> Result<Name, BadName> {
        Name::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
