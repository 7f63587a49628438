//! What a search found, and whether it is worth keeping.

use serde_json::Value;

use super::Tuning;
use crate::error::{Error, Result};
use crate::registry::{GameInfo, PlayerInfo, strategy_text};
use crate::report::figures::percent;
use crate::spec::Options;
use crate::stats::Rate;
use crate::store::{Cell, Sheet};
use crate::text::grouped;

/// The result of a [`Tuning`].
#[derive(Clone, Debug)]
pub struct Tuned {
    pub(super) tuning: Tuning,
    pub(super) seed: u64,
    pub(super) game: GameInfo,
    pub(super) before: PlayerInfo,
    pub(crate) found: Options,
    /// The options as they were, in the same form.
    pub(crate) original: Options,
    pub(super) trial: Option<Trial>,
    pub(super) games_played: u64,
    pub(super) warnings: Vec<String>,
}

/// How the original and the found parameters scored on the same fresh deals.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The games that each played.
    pub games_each: u64,
    /// The score rate of the original parameters.
    pub score_before: f64,
    /// That of the parameters that were found.
    pub score_after: f64,
    /// The difference between the two, which may be negative.
    pub gain: Rate,
}

impl Tuned {
    /// The parameters to keep: those that were found, unless the trial showed no gain from them.
    pub fn params(&self) -> &serde_json::Map<String, Value> {
        let is_no_better = self.trial.as_ref().is_some_and(|trial| !trial.shows_a_gain());
        if is_no_better { &self.original } else { &self.found }
    }

    /// The test on fresh deals. There is none if the search was cancelled.
    pub fn trial(&self) -> Option<&Trial> {
        self.trial.as_ref()
    }

    /// The seed that repeats the search.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Whatever qualifies the result, as sentences.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The text of a strategy file with [those parameters](Tuned::params), and how they were found.
    ///
    /// # Errors
    /// If a parameter is a relative path, and the current folder is gone.
    pub fn strategy_file(&self) -> Result<String> {
        let Tuning { against, table, games, .. } = &self.tuning;
        let ending = self.trial.as_ref().map_or_else(
            || format!("Interrupted after {} games, so these are not measured.", self.games_played),
            Trial::conclusion,
        );
        let story = format!(
            "Tuned for {} with {table} players, against {}, with --games {games} --seed {}.\n{ending}",
            self.game.spec,
            against.join(" and "),
            self.seed
        );
        // A strategy file's paths start from its own folder, and these start from the current one.
        let mut params = self.params().clone();
        for value in params.values_mut() {
            if let Some(path) = value.as_str().filter(|&path| self.before.files.contains_key(path))
            {
                *value = std::path::absolute(path).map_err(Error::failed)?.to_string_lossy().into();
            }
        }
        strategy_text(&story, &self.game.name, &self.before.name, &params)
    }

    pub(crate) fn sheet(&self, trial: &Trial) -> Sheet {
        const COLUMNS: &str = "player_spec,game_spec,seed,games,score_before,score_after,\
            gain,gain_low,gain_high,improved";
        let Trial { games_each, score_before, score_after, gain } = *trial;
        let mut row = vec![self.before.spec.as_str().into(), self.game.spec.as_str().into()];
        row.extend([self.seed, games_each].map(Cell::from));
        row.extend([score_before, score_after, gain.value, gain.low, gain.high].map(Cell::rate));
        row.push(Cell::Flag(trial.shows_a_gain()));
        Sheet::new(COLUMNS.split(','), [row])
    }
}

impl Trial {
    /// Whether the whole interval of the gain lies above 0.
    pub fn shows_a_gain(&self) -> bool {
        self.gain.low > 0.0
    }

    pub(crate) fn conclusion(&self) -> String {
        let points = |share: f64| format!("{:+.2}", 100.0 * share);
        let figures = format!(
            "On {} fresh games each, the score went from {} to {}: {} points (95% interval {} to {}).",
            grouped(self.games_each),
            percent(self.score_before),
            percent(self.score_after),
            points(self.gain.value),
            points(self.gain.low),
            points(self.gain.high)
        );
        let meaning = match self.gain {
            _ if self.shows_a_gain() => "That gain is unlikely to be chance.",
            gain if gain.value > 0.0 => {
                "No gain was shown: that could be chance, so the file keeps the parameters as they were."
            }
            _ => "There is no gain, so the file keeps the parameters as they were.",
        };
        format!("{figures}\n{meaning}")
    }
}
