//! A bot's own text, made fit to show.

use std::collections::VecDeque;
use std::fmt;

use itertools::Itertools;

use super::protocol::text_of;
use crate::text::printable;

/// The last few lines that passed between the referee and a bot.
#[derive(Default)]
pub(super) struct Transcript(VecDeque<String>);

impl Transcript {
    const MOST_LINES: usize = 4;

    pub(super) fn sent(&mut self, line: &[u8]) {
        self.push("to the bot:  ", line);
    }

    pub(super) fn received(&mut self, line: &[u8]) {
        self.push("from the bot:", line);
    }

    fn push(&mut self, direction: &str, line: &[u8]) {
        if self.0.len() == Transcript::MOST_LINES {
            self.0.pop_front();
        }
        self.0.push_back(format!("  {direction} {}", excerpt(&text_of(line), 2000)));
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().format("\n").fmt(f)
    }
}

/// The start of `text`, as one printable line.
pub(super) fn excerpt(text: &str, most_characters: usize) -> String {
    let shown: String = text.chars().take(most_characters).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    printable(&shown.replace('\t', "    ")).replace('\n', "\\n") + ellipsis
}

/// The last lines of `text`, printable and indented.
pub(super) fn last_lines(text: &str) -> String {
    const MOST_LINES: usize = 20;
    let lines = text.trim_end().lines().tail(MOST_LINES);
    lines.map(|line| format!("  {}", excerpt(line, 300))).join("\n")
}
