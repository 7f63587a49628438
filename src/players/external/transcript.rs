//! The exchange that led to a fault, for the bot's author.

use std::collections::VecDeque;
use std::fmt;

use itertools::Itertools;

use super::excerpt::{excerpt, text_of};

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
