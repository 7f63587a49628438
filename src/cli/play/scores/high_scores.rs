//! The ten best, and how they are shown.

use std::cmp::Reverse;
use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_width::UnicodeWidthStr;

use crate::cli::play::name::Name;

const PLACES: usize = 10;
const RULE_LENGTH: usize = 45;

/// A win.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) player: Name,
    /// The discs that the winner played.
    pub(crate) score: usize,
}

/// At most ten entries: the highest first, and of equal ones the oldest.
#[derive(Debug, Default)]
pub(crate) struct HighScores(Vec<Entry>);

impl HighScores {
    /// Ranks `entries`, of which equal ones keep their order.
    pub(super) fn new(mut entries: Vec<Entry>) -> HighScores {
        entries.sort_by_key(|entry| Reverse(entry.score));
        entries.truncate(PLACES);
        HighScores(entries)
    }

    pub(super) fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// Gives the place that `entry` takes, counting from 1, unless it is too low for one.
    pub(super) fn insert(&mut self, entry: Entry) -> Option<usize> {
        let index = self.0.partition_point(|older| older.score >= entry.score);
        self.0.insert(index, entry);
        self.0.truncate(PLACES);
        (index < PLACES).then_some(index + 1)
    }
}

impl fmt::Display for HighScores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Padding goes by columns on the screen, of which a Chinese character takes two.
        let names = self.0.iter().map(|entry| entry.player.as_str().width());
        let width = names.fold(Name::MAX_CHARACTERS, usize::max);
        let pad = |name: &str| format!("{name}{}", " ".repeat(width - name.width()));
        write!(f, "{} |Score\n{}", pad("Player"), "-".repeat(RULE_LENGTH))?;
        for Entry { player, score } in &self.0 {
            write!(f, "\n{} |{score}", pad(player.as_str()))?;
        }
        if self.0.is_empty() {
            write!(f, "\nNo scores yet.")?;
        }
        Ok(())
    }
}
