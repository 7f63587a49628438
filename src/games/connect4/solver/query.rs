//! Questions about any board, put as a few questions of the form "does the score reach this?".

use std::sync::atomic::AtomicBool;

use super::bounds::Bounds;
use super::engine::{Engine, Test};
use super::node::Node;
use super::search::Cancelled;
use super::team::Team;
use crate::games::connect4::book::Book;
use crate::games::connect4::score::{Score, win_at};
use crate::games::connect4::{Bits, Board, Column, Variant};

/// A solver whose searches can be cancelled. Cancelling leaves its tables valid.
pub(crate) struct Query<'a> {
    engine: &'a mut Engine,
    book: Option<&'a Book>,
    cancel: &'a AtomicBool,
    team: Option<&'a Team>,
}

impl<'a> Query<'a> {
    pub(super) fn new(
        engine: &'a mut Engine,
        book: Option<&'a Book>,
        cancel: &'a AtomicBool,
    ) -> Self {
        Query { engine, book, cancel, team: None }
    }

    pub(super) fn within(self, team: &'a Team) -> Self {
        Query { team: Some(team), ..self }
    }

    pub fn solve(&mut self, board: &Board<impl Variant>) -> Result<Score, Cancelled> {
        if let Some(score) = self.known_score(board) {
            return Ok(score);
        }
        let (node, win_in) =
            (Node::new(board).cast(), |plies| win_at(board.geometry(), board.plies() + plies));
        let mut bounds = Bounds { lower: -win_in(3), upper: win_in(2) };
        while bounds.lower < bounds.upper {
            let target = next_target(bounds);
            bounds.narrow(target, self.test(node, target)?);
        }
        Ok(Score::new(bounds.lower))
    }

    pub fn solve_moves(
        &mut self,
        board: &Board<impl Variant>,
    ) -> Result<Vec<(Column, Score)>, Cancelled> {
        successors(board).map(|(column, next)| Ok((column, -self.solve(&next)?))).collect()
    }

    /// Whether the score is at least `target`: 1 asks for a win, and 0 for a draw or better.
    pub fn reaches(&mut self, board: &Board<impl Variant>, target: i32) -> Result<bool, Cancelled> {
        let target = target.clamp(Bounds::UNKNOWN.lower + 1, Bounds::UNKNOWN.upper);
        let found = match self.known_score(board) {
            Some(score) => score.value(),
            None => self.test(Node::new(board).cast(), target)?,
        };
        Ok(found >= target)
    }

    /// The score and, from the left, every move that keeps it. This costs much less than
    /// `solve_moves`, since it does not ask how bad the other moves are.
    pub fn best_moves(
        &mut self,
        board: &Board<impl Variant>,
    ) -> Result<(Score, Vec<Column>), Cancelled> {
        let score = self.solve(board)?;
        let mut best = Vec::new();
        for (column, next) in successors(board) {
            if !self.reaches(&next, 1 - score.value())? {
                best.push(column);
            }
        }
        Ok((score, best))
    }

    /// The best move that is nearest the centre, unless the game is over.
    pub fn best_move(&mut self, board: &Board<impl Variant>) -> Result<Option<Column>, Cancelled> {
        let score = self.solve(board)?;
        for column in board.geometry().centre_first() {
            let mut next = *board;
            if next.play(column).is_ok() && !self.reaches(&next, 1 - score.value())? {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    /// The score, where it takes no search.
    pub fn known_score(&self, board: &Board<impl Variant>) -> Option<Score> {
        assert!(board.geometry().shape() == self.engine.shape, "the solver is for another shape");
        evident_score(board).or_else(|| self.book?.score(board))
    }

    fn test(&mut self, node: Node<u128>, target: i32) -> Result<i32, Cancelled> {
        self.engine.run(Test { node, target, cancel: self.cancel, team: self.team })
    }
}

/// Each legal move from the left, with the board that it leads to.
pub(crate) fn successors<G: Variant>(
    board: &Board<G>,
) -> impl Iterator<Item = (Column, Board<G>)> + use<G> {
    let board = *board;
    board.legal_moves().iter().filter_map(move |&column| {
        let mut next = board;
        next.play(column).ok().map(|()| (column, next))
    })
}

/// The score of a game that is over, or that is won within two plies.
pub(crate) fn evident_score(board: &Board<impl Variant>) -> Option<Score> {
    let (geometry, plies) = (board.geometry(), board.plies());
    let value = match board.winner() {
        Some(_) => -win_at(geometry, plies - 1),
        None if board.is_over() => 0,
        None if board.winning_moves().any() => win_at(geometry, plies),
        None if !Node::new(board).moves.any() => -win_at(geometry, plies + 1),
        None => return None,
    };
    Some(Score::new(value))
}

/// Halves whichever bound is further from a draw. A search for a quick win is shallow, so it costs
/// next to nothing when it fails and saves a deep search when it succeeds.
fn next_target(Bounds { lower, upper }: Bounds) -> i32 {
    let target = if upper > -lower { upper / 2 + 1 } else { lower / 2 };
    target.clamp(lower + 1, upper)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::Solver;
    use crate::games::connect4::solver::testing::{Minimax, quiet_boards};

    #[test]
    fn best_moves_and_reaches_agree_with_minimax() {
        let (mut solver, cancel) = (Solver::new(), AtomicBool::new(false));
        let mut query = solver.until(&cancel);
        for parent in quiet_boards(29..42, 10) {
            let mut minimax = Minimax::default();
            for (_, board) in successors(&parent) {
                let score = minimax.score(&board);
                let best = successors(&board).filter(|(_, next)| -minimax.score(next) == score);
                let best = best.map(|(column, _)| column).collect();
                assert_eq!(query.best_moves(&board), Ok((Score::new(score), best)));
                for target in [i32::MIN, 0, 1, score, score + 1, i32::MAX] {
                    assert_eq!(query.reaches(&board, target), Ok(score >= target));
                }
            }
        }
    }
}
