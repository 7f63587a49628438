//! Finite ratings for players that won or lost everything.

use itertools::Itertools;

use super::model::Meeting;
use crate::stats::pairs::Pairs;

/// Marks a rating that the games leave without a limit on one side, or on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// It never dropped a point to the field, so it may be far higher.
    Lower,
    /// It never took a point from the field, so it may be far lower.
    Upper,
    /// Only its place in the order is known.
    Order,
}

impl Bound {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Bound::Lower => "lower",
            Bound::Upper => "upper",
            Bound::Order => "order",
        }
    }
}

/// Who took points from whom, directly or through others. Two players are a finite distance apart
/// only if each did so from the other.
pub(super) struct Standing(Vec<Vec<bool>>);

impl Standing {
    pub(super) fn new(pairs: &Pairs) -> Standing {
        let players = 0..pairs.players();
        let scored = |a, b| a == b || pairs.between(a, b)[..2] != [0, 0];
        let row = |a| players.clone().map(|b| scored(a, b)).collect_vec();
        let mut reaches = players.clone().map(row).collect_vec();
        for (via, a, b) in itertools::iproduct!(players.clone(), players.clone(), players.clone()) {
            reaches[a][b] |= reaches[a][via] && reaches[via][b];
        }
        Standing(reaches)
    }

    pub(super) fn are_linked(&self, a: usize, b: usize) -> bool {
        self.0[a][b] && self.0[b][a]
    }

    /// Gives each player at most one drawn game, shared among the opponents that it is not
    /// linked to. Ratings are then finite, and a field that is all linked is left as it is.
    pub(super) fn add_virtual_draws(&self, meetings: &mut [Meeting]) {
        let is_apart = |meeting: &Meeting| !self.are_linked(meeting.earlier, meeting.later);
        let apart = meetings.iter().filter(|meeting| is_apart(meeting));
        let counts = apart.flat_map(|meeting| [meeting.earlier, meeting.later]).counts();
        for meeting in meetings.iter_mut().filter(|meeting| is_apart(meeting)) {
            let share = 1.0 / counts[&meeting.earlier].max(counts[&meeting.later]) as f64;
            meeting.games += share;
            meeting.points += share / 2.0;
        }
    }

    /// Bounds are against the anchor, or else the largest set of linked players, or else everyone.
    pub(super) fn bound(&self, player: usize, anchor: Option<usize>) -> Option<Bound> {
        let players = 0..self.0.len();
        let links = |&a: &usize| players.clone().filter(|&b| self.are_linked(a, b)).count();
        let field = anchor.or_else(|| players.clone().max_by_key(links).filter(|it| links(it) > 1));
        if field.is_some_and(|field| self.are_linked(player, field)) {
            return None;
        }
        let others =
            || players.clone().filter(|&it| it != player && field.is_none_or(|field| it == field));
        Some(match (others().any(|it| self.0[player][it]), others().any(|it| self.0[it][player])) {
            (true, false) => Bound::Lower,
            (false, true) => Bound::Upper,
            _ => Bound::Order,
        })
    }
}
