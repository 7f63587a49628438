//! The phases of a game, and random positions from each.

use std::ops::RangeInclusive;

use crate::dice::{Dealer, Dice};
use crate::games::connect4::solver::successors;
use crate::games::connect4::{Column, State};

/// A third of a Connect 4 game, by the discs on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Phase {
    /// Up to 13 discs
    Opening,
    /// 14 to 27 discs
    Middle,
    /// 28 discs or more
    End,
}

impl Phase {
    pub(crate) const ALL: [Phase; 3] = [Phase::Opening, Phase::Middle, Phase::End];

    pub(crate) fn of(state: &State) -> Phase {
        let is_long_enough = |phase: &Phase| state.board().plies() <= *phase.sampled_plies().end();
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
    fn sampled_plies(self) -> RangeInclusive<usize> {
        match self {
            Phase::Opening => 4..=13,
            Phase::Middle => 14..=27,
            Phase::End => 28..=37,
        }
    }
}

/// `count` positions that take turns among `phases`. A longer sample begins with the shorter.
pub(super) fn sample(count: u64, phases: &[Phase], seed: u64) -> Vec<State> {
    let position = |(number, phase): (u64, &Phase)| {
        let (mut dice, range) = (Dealer::new(seed, number).dice(0, 0), phase.sampled_plies());
        let plies = range.start() + dice.below(range.clone().count());
        loop {
            if let Some(state) = attempt(plies, &mut dice) {
                return state;
            }
        }
    };
    (0..count).zip(phases.iter().cycle()).map(position).collect()
}

/// Random play in which only the last disc may give a win away, so that a few positions ask the
/// player to see one. There is none if the game ends or leaves no choice.
fn attempt(plies: usize, dice: &mut Dice) -> Option<State> {
    let mut state = State::EMPTY;
    for ply in 1..=plies {
        let careful = successors(state.board())
            .filter(|(_, next)| !next.is_over() && (ply == plies || next.winning_moves() == 0));
        let columns: Vec<Column> = careful.map(|(column, _)| column).collect();
        state.play(*columns.get(dice.below(columns.len()))?).ok()?;
    }
    (state.board().legal_moves().len() > 1).then_some(state)
}
