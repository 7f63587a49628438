//! What the entrants of a run are called on pages that must not give their names.

use std::collections::HashMap;

use itertools::Itertools;

use crate::spec::{is_file, is_like_path};
use crate::store::{Kind, Summary};

/// The name that stands in for each label, where one does.
pub(crate) struct Names(HashMap<String, String>);

impl Names {
    /// Entrants are numbered by rank, since the run's alphabetical order would hint at their names.
    /// A built-in player with no label identifies nobody, and keeps its name.
    pub(crate) fn new(summary: &Summary, is_anonymous: bool) -> Names {
        let plan = &summary.manifest.plan;
        let ranked = summary.ranking().into_iter().map(|index| {
            let it = &plan.players[index];
            let is_built_in = !it.is_program()
                && it.files.is_empty()
                && !is_file(&it.spec)
                && !is_like_path(&it.spec);
            (it.label.as_str(), is_built_in && it.label == it.spec)
        });
        let disqualified = plan.disqualified().iter().sorted_by_key(|it| it.reason.len());
        let all = ranked.chain(disqualified.map(|it| (it.player.as_str(), false))).zip(1..);
        let hidden = all.filter(|((_, is_built_in), _)| is_anonymous && !is_built_in);
        Names(
            hidden
                .map(|((label, _), rank)| (label.to_owned(), format!("Entrant {rank}")))
                .collect(),
        )
    }

    pub(crate) fn stand_in(&self, label: &str) -> Option<&str> {
        self.0.get(label).map(String::as_str)
    }

    /// What `label` is called on the page of `reader`.
    pub(crate) fn as_told_to(&self, reader: &str, label: &str) -> String {
        self.stand_in(label).filter(|_| label != reader).unwrap_or(label).to_owned()
    }

    /// `summary` without the labels, and without any text that came from a bot or holds a path.
    pub(crate) fn hide_in(&self, summary: &Summary) -> Summary {
        let (mut manifest, named) = (summary.manifest.clone(), &summary.manifest.plan);
        let hide = |label: &mut String| *label = self.stand_in(label).unwrap_or(label).to_owned();
        for caveat in &mut manifest.plan.caveats {
            if let Some(name) = named.subject_of(caveat).and_then(|label| self.stand_in(label)) {
                *caveat =
                    format!("the results of {name} are in question, as its own page explains");
            }
        }
        manifest.plan.players.iter_mut().for_each(|player| hide(&mut player.label));
        if let Kind::Tournament(rules) = &mut manifest.plan.kind {
            rules.anchor.iter_mut().for_each(hide);
            for entrant in &mut rules.disqualified {
                hide(&mut entrant.player);
                entrant.reason.clear();
            }
            rules.disqualified.sort_by_key(|it| (it.player.len(), it.player.clone()));
        }
        let faults = manifest.tally.players.iter_mut().flat_map(|player| &mut player.first_fault);
        faults.for_each(|(_, fault)| fault.clear());
        Summary::new(&manifest)
    }
}
