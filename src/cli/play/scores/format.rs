//! The high scores as JSON.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::json;

use super::high_scores::{Entry, HighScores};

/// The version that is written, and the newest that is read.
pub(super) const FORMAT: u64 = 1;

/// A win takes at least four discs, and a player has 21.
const POSSIBLE_SCORES: RangeInclusive<usize> = 4..=21;

/// Why a text gives no high scores.
pub(super) enum Unreadable {
    Newer { format: u64 },
    Damaged { cause: String },
}

impl From<serde_json::Error> for Unreadable {
    fn from(cause: serde_json::Error) -> Unreadable {
        Unreadable::Damaged { cause: cause.to_string() }
    }
}

/// All that a later version is sure to share with this one.
#[derive(Deserialize)]
#[serde(expecting = "an object with a format and scores")]
struct Header {
    format: u64,
}

#[derive(Deserialize)]
struct Body {
    scores: Vec<Entry>,
}

pub(super) fn read(text: &str) -> Result<HighScores, Unreadable> {
    if text.trim().is_empty() {
        return Ok(HighScores::default());
    }
    let damaged = |cause| Err(Unreadable::Damaged { cause });
    let Body { scores } = match serde_json::from_str::<Header>(text)?.format {
        FORMAT => serde_json::from_str(text)?,
        0 => return damaged("there is no format 0".to_owned()),
        format => return Err(Unreadable::Newer { format }),
    };
    match scores.iter().find(|entry| !POSSIBLE_SCORES.contains(&entry.score)) {
        Some(Entry { player, score }) => damaged(format!("{player} cannot have scored {score}")),
        None => Ok(HighScores::new(scores)),
    }
}

pub(super) fn write(scores: &HighScores) -> String {
    format!("{:#}\n", json!({ "format": FORMAT, "scores": scores.entries() }))
}
