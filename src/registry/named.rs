//! What each player of a run is called.

use std::collections::HashSet;

use crate::error::Result;
use crate::spec;

/// A player's label, and its spec without the label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Named {
    pub(crate) label: String,
    pub(crate) spec: String,
}

impl Named {
    /// Reads `[label=]player` for each of `specs`. A repeated label becomes `label_2`, or `label#2`
    /// where the 2 would seem part of a number, as in `mcts:iterations=50_2`.
    pub(crate) fn all(specs: &[impl AsRef<str>]) -> Result<Vec<Named>> {
        let players = specs.iter().map(|spec| Named::new(spec.as_ref()));
        players.collect::<Result<_>>().map(Named::distinct)
    }

    /// Numbers the repeated labels among `players`.
    pub(crate) fn distinct(mut players: Vec<Named>) -> Vec<Named> {
        let mut taken: HashSet<String> =
            players.iter().map(|player| player.label.clone()).collect();
        let mut seen = HashSet::new();
        for player in players.iter_mut().filter(|player| !seen.insert(player.label.clone())) {
            let value = player.label.rsplit('=').next().unwrap_or_default();
            let is_number = value.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c))
                && value.ends_with(|c: char| c.is_ascii_digit() || "kMG".contains(c));
            let mark = if is_number { '#' } else { '_' };
            let mut numbered = (2..).map(|number| format!("{}{mark}{number}", player.label));
            player.label = numbered.find(|label| taken.insert(label.clone())).unwrap_or_default();
        }
        players
    }

    pub(crate) fn new(text: &str) -> Result<Named> {
        let (label, spec) = spec::split_label(text)?;
        let label =
            label.map_or_else(|| crate::text::printable(spec).replace('\n', " "), str::to_owned);
        Ok(Named { label, spec: spec.to_owned() })
    }
}
