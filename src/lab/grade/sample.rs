//! The phases of a game, and random positions from each.

use std::ops::RangeInclusive;

use crate::cancel::Cancel;
use crate::dice::{Dealer, Dice};
use crate::error::{Error, Result};
use crate::games::connect4::solver::successors;
use crate::games::connect4::{Bits, Geometry};
use crate::games::connectx::{Column, Shape, State};

/// After this many random games fail to reach a ply, it counts as unreachable on this board. That
/// does not happen in Connect 4.
const ATTEMPTS: usize = 5000;

/// A third of a game, by the discs on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Phase {
    /// Up to 13 discs in Connect 4
    Opening,
    /// 14 to 27 discs
    Middle,
    /// 28 discs or more
    End,
}

impl Phase {
    pub(crate) const ALL: [Phase; 3] = [Phase::Opening, Phase::Middle, Phase::End];

    pub(crate) fn of(state: &State) -> Phase {
        let is_long_enough =
            |phase: &Phase| state.board().plies() <= *phase.sampled_plies(state.geometry()).end();
        Phase::ALL.into_iter().find(is_long_enough).unwrap_or(Phase::End)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Phase::Opening => "opening",
            Phase::Middle => "middle",
            Phase::End => "end",
        }
    }

    /// The first plies have too few positions to sample, and the last leave too little choice.
    fn sampled_plies(self, shape: Shape) -> RangeInclusive<usize> {
        let third = (shape.cells() / 3).max(1);
        match self {
            Phase::Opening => 4.min(third / 2)..=third - 1,
            Phase::Middle => third..=2 * third - 1,
            Phase::End => 2 * third..=shape.cells().saturating_sub(5).max(2 * third),
        }
    }
}

/// `count` positions, cycling through `phases`. With one seed, a larger sample extends a smaller.
pub(super) fn sample(
    shape: Shape,
    count: u64,
    phases: &[Phase],
    seed: u64,
    cancel: &Cancel,
) -> Result<Vec<State>> {
    let mut out_of_reach = usize::MAX;
    let position = |(number, phase): (u64, &Phase)| {
        let mut dice = Dealer::new(seed, number).dice(0, 0);
        loop {
            cancel.check()?;
            let range = phase.sampled_plies(shape);
            let range = *range.start()..out_of_reach.min(range.end() + 1);
            if range.is_empty() {
                let reason =
                    format!("random games on this board hardly reach the {} phase", phase.name());
                return Err(Error::usage(reason)
                    .suggest("choose other phases, or give a file of positions"));
            }
            let plies = range.start + dice.below(range.len());
            match (0..ATTEMPTS).find_map(|_| attempt(shape, plies, &mut dice)) {
                Some(state) => return Ok(state),
                None => out_of_reach = plies,
            }
        }
    };
    (0..count).zip(phases.iter().cycle()).map(position).collect()
}

/// Plays `plies` random moves, of which only the last may allow an immediate win, so that a few
/// positions test for seeing one. Gives `None` at a dead end, or if only one move is left.
fn attempt(shape: Shape, plies: usize, dice: &mut Dice) -> Option<State> {
    let mut state = State::empty(shape);
    for ply in 1..=plies {
        let careful = successors(state.board())
            .filter(|(_, next)| !next.is_over() && (ply == plies || !next.winning_moves().any()));
        let columns: Vec<Column> = careful.map(|(column, _)| column).collect();
        state.play(*columns.get(dice.below(columns.len()))?).ok()?;
    }
    (state.board().legal_moves().len() > 1).then_some(state)
}
