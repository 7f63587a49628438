//! Bradley–Terry ratings by maximum likelihood, with a term for moving first.
//!
//! The log odds that `a` beats `b`, sitting before it, are `strength[a] - strength[b] + first`.

mod interval;
mod model;
mod standing;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use self::interval::Fit;
pub use self::standing::Bound;
use self::standing::Standing;
use super::elo::{Elo, superiority};
use super::pairs::Pairs;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ratings {
    pub(crate) players: Vec<Rating>,
    /// What sitting earlier is worth, if the seats were changed.
    pub(crate) first_mover: Option<Elo>,
    /// The gap between the best two.
    pub(crate) lead: Elo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rating {
    pub(crate) elo: Elo,
    pub(crate) bound: Option<Bound>,
    /// The chance that it is stronger than the player that is ranked next.
    pub(crate) superiority: Option<f64>,
}

impl Ratings {
    /// The ratings have a mean of 0, or put `anchor` at 0. There are none without a game.
    pub(crate) fn fit(
        pairs: &Pairs,
        deals: u64,
        anchor: Option<usize>,
        seats_change: bool,
    ) -> Option<Ratings> {
        pairs.groups().next()?;
        let (count, standing) = (pairs.players(), Standing::new(pairs));
        let fit = Fit::new(pairs, deals, &standing, seats_change);
        let unit = |term: usize| (0..=count).map(|at| f64::from(at == term)).collect_vec();
        let mean = (0..=count).map(|at| f64::from(at < count) / count as f64).collect_vec();
        let rate = |player: usize, anchor: Option<usize>| {
            let origin = anchor.map_or_else(|| mean.clone(), unit);
            let weights = unit(player).iter().zip(origin).map(|(a, b)| a - b).collect_vec();
            let bound = standing.bound(player, anchor);
            let mut elo = fit.estimate(&weights, bound.is_some());
            elo.low = elo.low.filter(|_| matches!(bound, None | Some(Bound::Lower)));
            elo.high = elo.high.filter(|_| matches!(bound, None | Some(Bound::Upper)));
            // The head-to-head games against the anchor may give a tighter bound than the model.
            if let Some(anchor) = anchor.filter(|_| bound.is_some() && count > 2)
                && let Some(duel) =
                    Ratings::fit(&pairs.of_two(player, anchor), deals, Some(1), seats_change)
            {
                let Elo { low, high, .. } = duel.players[0].elo;
                let value = elo.value.unwrap_or_default();
                elo.low = elo.low.map(|end| low.map_or(end, |low| end.max(low.min(value))));
                elo.high = elo.high.map(|end| high.map_or(end, |high| end.min(high.max(value))));
            }
            Rating { elo, bound, superiority: None }
        };
        let mut players = (0..count).map(|player| rate(player, anchor)).collect_vec();
        let strength = |&player: &usize| players[player].elo.value.unwrap_or_default();
        let ranked = (0..count).sorted_by(|a, b| strength(b).total_cmp(&strength(a)));
        let gaps =
            ranked.tuple_windows().map(|(it, next)| (it, rate(it, Some(next)).elo)).collect_vec();
        for &(player, Elo { value, low, .. }) in &gaps {
            let known = value.zip(low).filter(|(value, low)| low < value);
            players[player].superiority = known.map(|(value, low)| superiority(value, value - low));
        }
        Some(Ratings {
            first_mover: seats_change.then(|| fit.estimate(&unit(count), false)),
            lead: gaps.first()?.1,
            players,
        })
    }
}
