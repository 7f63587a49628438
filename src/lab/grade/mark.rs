//! A reply held against perfect play.

use super::reply::Reply;
use crate::games::connect4::solver::{Cancelled, Query};
use crate::games::connect4::{Column, Score, State};

#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub(super) position: State,
    /// The score of the position, which its `best` moves keep.
    pub(super) score: Score,
    pub(super) best: Vec<Column>,
    pub(super) reply: Reply,
    /// The score of the move that was played, if one was.
    pub(super) achieved: Option<Score>,
}

impl Mark {
    pub(super) fn new(
        mut query: Query<'_>,
        position: State,
        reply: Reply,
    ) -> Result<Mark, Cancelled> {
        let (score, best) = query.best_moves(position.board())?;
        let achieved = match reply {
            Reply::Move(column) if best.contains(&column) => Some(score),
            Reply::Move(column) => {
                let mut next = *position.board();
                next.play(column).expect("the match has checked the move");
                Some(-query.solve(&next)?)
            }
            Reply::Forfeit(..) => None,
        };
        Ok(Mark { position, score, best, reply, achieved })
    }

    pub(super) fn is_optimal(&self) -> bool {
        self.achieved == Some(self.score)
    }

    /// Whether the reply turns a win into a draw or a loss, or a draw into a loss.
    pub(super) fn is_blunder(&self) -> bool {
        self.loss().0 > 0
    }

    pub(super) fn is_forfeit(&self) -> bool {
        self.achieved.is_none()
    }

    /// The steps lost on the way from a win to a loss, then the points of score. A forfeit is the
    /// quickest of all losses.
    pub(super) fn loss(&self) -> (i32, i32) {
        let (before, after) = (self.score.value(), self.achieved.map(Score::value));
        let after = after.unwrap_or(-Score::MAX - 1);
        (before.signum() - after.signum(), before - after)
    }
}
