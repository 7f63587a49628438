//! The computer's levels, each of which beats the one before.

use itertools::Itertools;

use crate::spec::names;
use crate::text::quoted;

pub(super) struct Level {
    pub(super) name: &'static str,
    pub(super) spec: &'static str,
    pub(super) about: &'static str,
}

/// A game's levels, the weakest first. People count them from 1, and the code from 0.
#[derive(Clone, Copy)]
pub(super) struct Levels(pub(super) &'static [Level]);

impl Levels {
    pub(super) const CONNECT4: Levels = Levels(&[
        level("beginner", "random", "plays at random"),
        level("easy", "easy", "wins or blocks when it can"),
        level("casual", "mcts:iterations=30", "tries a few games in its head"),
        level("medium", "medium", "sets traps, and sees simple ones"),
        level("hard", "hard", "looks eight discs ahead"),
        level("master", "alphabeta:nodes=2M", "looks much further ahead"),
        level("perfect", "perfect", "never makes a mistake"),
    ]);

    pub(super) const RACKO: Levels = Levels(&[
        level("beginner", "erratic:mistakes=0.3", "often plays at random"),
        level("easy", "slots", "has a fixed slot for each card"),
        level("medium", "heuristic", "keeps what is easiest to finish"),
        level("hard", "expert", "also watches what you take"),
        level("master", "expert:worlds=200", "also simulates moves that look equally good"),
    ]);

    pub(super) fn without_top(self) -> Levels {
        Levels(&self.0[..self.0.len() - 1])
    }

    /// The level with this number or name.
    pub(super) fn find(self, text: &str) -> Result<usize, String> {
        let is_named = |(level, number): (&Level, usize)| {
            names::same(text, level.name) || text == number.to_string()
        };
        self.0.iter().zip(1..).position(is_named).ok_or_else(|| {
            let all = self.0.iter().map(|level| level.name).join(", ");
            format!("There is no level {}: they are 1 to {}, or {all}", quoted(text), self.0.len())
        })
    }

    /// The level at which the player of `spec` plays, if it is one of these.
    pub(super) fn of(self, spec: &str) -> Option<usize> {
        self.0.iter().position(|it| names::same(spec, it.spec) || names::same(spec, it.name))
    }

    /// A row for each level, for [`Terminal::list`](super::terminal::Terminal::list).
    pub(super) fn rows(self, current: Option<usize>) -> Vec<(String, String)> {
        let row = |(index, level): (usize, &Level)| {
            let mark = if Some(index) == current { " (now)" } else { "" };
            (format!("{} {}", index + 1, level.name), format!("{}{mark}", level.about))
        };
        self.0.iter().enumerate().map(row).collect()
    }
}

const fn level(name: &'static str, spec: &'static str, about: &'static str) -> Level {
    Level { name, spec, about }
}
