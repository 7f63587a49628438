//! Random openings, which keep two steady players from repeating one game.

use super::state::State;
use crate::dice::Dice;

/// How the games of a run begin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Opening {
    pub(super) from: State,
    /// The number of discs to drop at random.
    pub(super) discs: usize,
}

impl Opening {
    /// Drawing whole openings again, until one is fit, favours none over another.
    pub(super) fn deal(&self, dice: &mut Dice) -> State {
        loop {
            if let Some(state) = self.attempt(dice) {
                return state.into_dealt();
            }
        }
    }

    /// Whether [`deal`](Opening::deal) comes to an end, judged by a fixed sample of attempts.
    pub(super) fn can_be_dealt(&self) -> bool {
        const ATTEMPTS: usize = 2000;
        let mut dice = Dice::new(0);
        self.discs == 0 || (0..ATTEMPTS).any(|_| self.attempt(&mut dice).is_some())
    }

    /// Drops the discs, unless they leave a game that is over or winnable in one move.
    fn attempt(&self, dice: &mut Dice) -> Option<State> {
        let mut state = self.from;
        for _ in 0..self.discs {
            state.play(dice.pick(state.board().legal_moves())).ok()?;
            if state.board().is_over() {
                return None;
            }
        }
        (state.board().winning_moves() == 0).then_some(state)
    }
}
