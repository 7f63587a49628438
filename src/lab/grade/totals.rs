//! Some marks, counted.

use itertools::Itertools;

use crate::lab::mark::{Blunder, Mark};
use crate::stats::Rate;

/// The marks of one phase, of one ply, or of all.
pub(super) struct Totals<'a> {
    pub(super) name: String,
    marks: Vec<&'a Mark>,
}

impl<'a> Totals<'a> {
    pub(super) fn new(name: impl ToString, marks: impl IntoIterator<Item = &'a Mark>) -> Self {
        Totals { name: name.to_string(), marks: marks.into_iter().collect() }
    }

    /// Those of the positions where some legal move is a blunder.
    pub(super) fn decisive(&self) -> Totals<'a> {
        Totals::new(&self.name, self.marks.iter().copied().filter(|mark| mark.is_decisive))
    }

    pub(super) fn positions(&self) -> u64 {
        self.marks.len() as u64
    }

    pub(super) fn count(&self, is_counted: impl Fn(&Mark) -> bool) -> u64 {
        self.marks.iter().filter(|mark| is_counted(mark)).count() as u64
    }

    pub(super) fn blunders_of(&self, kind: Blunder) -> u64 {
        self.count(|mark| mark.blunder() == Some(kind))
    }

    /// The share of marks that are counted, or `None` if there are no marks. A run's moves are
    /// clustered by deal for the interval, since they are not independent.
    pub(super) fn rate(&self, is_counted: fn(&Mark) -> bool) -> Option<Rate> {
        if self.marks.first()?.origin.is_none() {
            return Some(Rate::of(self.count(is_counted), self.positions()));
        }
        let by_deal = self.marks.iter().into_group_map_by(|it| it.origin.map(|(_, deal)| deal));
        let counts = by_deal.values().map(|marks| {
            (marks.iter().filter(|mark| is_counted(mark)).count() as u64, marks.len() as u64)
        });
        Some(Rate::of_clusters(&counts.sorted().collect_vec()))
    }
}
