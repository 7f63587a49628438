//! Random openings, which keep deterministic players from repeating one game.

use super::bits::Bits;
use super::board::Board;
use super::shape::Variant;
use super::solver::Solver;
use super::state::State;
use crate::cancel::Cancel;
use crate::dice::Dice;

/// The highest score of a balanced opening, for either side: a win with the last disc but one.
const NEARLY_DRAWN: i32 = 2;

/// How the games of a run begin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Opening<G: Variant> {
    pub(super) from: State<G>,
    /// The number of discs to drop at random.
    pub(super) discs: usize,
    /// Whether to deal only openings that are drawn or nearly so.
    pub(super) balanced: bool,
}

impl<G: Variant> Opening<G> {
    /// Rejection sampling: retrying the whole opening keeps the acceptable ones unbiased.
    pub(super) fn deal(&self, dice: &mut Dice) -> State<G> {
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

    /// Drops the discs, unless they leave a game that is over, winnable in one move, or not
    /// as balanced as was asked.
    fn attempt(&self, dice: &mut Dice) -> Option<State<G>> {
        let mut state = self.from;
        for _ in 0..self.discs {
            state.play(dice.pick(state.board().legal_moves())).ok()?;
            if state.board().is_over() {
                return None;
            }
        }
        let board = state.board();
        (!board.winning_moves().any() && (!self.balanced || is_nearly_drawn(board)))
            .then_some(state)
    }
}

fn is_nearly_drawn(board: &Board<impl Variant>) -> bool {
    let never = Cancel::default();
    Solver::lend(board.geometry().shape(), |solver| {
        let mut query = solver.until(never.flag());
        let mut reaches = |score| query.reaches(board, score) == Ok(true);
        !reaches(NEARLY_DRAWN + 1) && reaches(-NEARLY_DRAWN)
    })
}
