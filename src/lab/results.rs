//! What a user asks of a run's results, beyond their rows.

use std::path::Path;

use serde::{Serialize, Serializer};

use crate::error::Result;
use crate::report::html;
use crate::stats::Decision;
use crate::store::{Manifest, PlayerSummary, RunStatus, Summary};

impl Summary {
    /// The results so far in a run folder of any release. It needs none of the players.
    ///
    /// # Errors
    /// If the folder's `run.json` is missing, damaged or of a later release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Summary> {
        Manifest::load(folder.as_ref()).map(|manifest| Summary::new(&manifest))
    }

    /// The page that `parlour report` writes: charts and tables that need no script and no network.
    pub fn to_html(&self) -> String {
        html::page(self).to_html()
    }

    /// Whether the run has played all that it was to play.
    pub fn is_finished(&self) -> bool {
        self.manifest.status == RunStatus::Finished
    }

    /// What a comparison's test makes of the first player. Act on [`preferred`](Self::preferred),
    /// which also heeds the warnings.
    pub fn decision(&self) -> Option<Decision> {
        self.manifest.decision()
    }

    /// The players, best first: by rating in a tournament, and otherwise by score.
    pub fn standings(&self) -> Vec<&PlayerSummary> {
        self.ranking().into_iter().map(|index| &self.players()[index]).collect()
    }

    /// The label of each entrant that a tournament left out, and what it did.
    pub fn disqualified(&self) -> impl Iterator<Item = (&str, &str)> {
        self.manifest.plan.disqualified().iter().map(|it| (it.player.as_str(), it.reason.as_str()))
    }
}

/// As `--format json` prints it.
impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
