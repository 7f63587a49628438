//! A Connect 4 move held against perfect play.

use super::replay::Replayed;
use crate::error::Error;
use crate::game::ForfeitReason;
use crate::games::connect4::solver::{Cancelled, Query, successors};
use crate::games::connect4::{Bits, Geometry, notation};
use crate::games::connectx::{Board, Column, Score, Shape, State};

/// What a player did with a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reply {
    Move(Column),
    /// What lost it the game, or would have, and the details.
    Forfeit(ForfeitReason, String),
}

#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub(super) position: State,
    /// The score of the position, which its `best` moves keep.
    pub(super) score: Score,
    pub(super) best: Vec<Column>,
    pub(super) reply: Reply,
    /// The score of the move that was played, if one was.
    pub(super) achieved: Option<Score>,
    /// Whether some legal move is a blunder.
    pub(super) is_decisive: bool,
    /// The game and the deal of a move that was made in a run.
    pub(super) origin: Option<(u64, u64)>,
}

/// What a blunder overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blunder {
    MissedWin,
    MissedBlock,
    /// The opponent can win on top of the disc.
    UnderThreat,
    Deeper,
}

impl Blunder {
    pub(super) const ALL: [Blunder; 4] =
        [Blunder::MissedWin, Blunder::MissedBlock, Blunder::UnderThreat, Blunder::Deeper];

    /// As CSV and JSON have it.
    pub(super) fn name(self) -> &'static str {
        ["missed_win", "missed_block", "under_threat", "deeper"][self as usize]
    }

    pub(super) fn in_words(self) -> &'static str {
        ["missed win", "missed block", "under a threat", "deeper"][self as usize]
    }
}

impl Mark {
    pub(super) fn new(
        query: &mut Query<'_>,
        position: State,
        reply: Reply,
    ) -> Result<Mark, Cancelled> {
        let (score, best) = query.best_moves(position.board())?;
        let achieved = match reply {
            Reply::Move(column) if best.contains(&column) => Some(score),
            Reply::Move(column) => Some(-query.solve(&after(position.board(), column))?),
            Reply::Forfeit(..) => None,
        };
        let is_decisive = is_decisive(query, position.board(), score)?;
        Ok(Mark { position, score, best, reply, achieved, is_decisive, origin: None })
    }

    pub(super) fn column(&self) -> Option<Column> {
        if let Reply::Move(column) = self.reply { Some(column) } else { None }
    }

    /// The number of the move in its game, from 1.
    pub(super) fn ply(&self) -> usize {
        self.position.moves().len() + 1
    }

    pub(super) fn is_optimal(&self) -> bool {
        self.achieved == Some(self.score)
    }

    /// Whether the reply turns a win into a draw or a loss, or a draw into a loss.
    pub(super) fn is_blunder(&self) -> bool {
        self.loss().0 > 0
    }

    /// Whether it turns a win or a draw into a loss.
    pub(super) fn is_losing(&self) -> bool {
        self.is_blunder() && self.achieved.is_none_or(|score| score.value() < 0)
    }

    pub(super) fn is_forfeit(&self) -> bool {
        self.achieved.is_none()
    }

    /// The cost of the move, for sorting: the drop in result (2 from a win to a loss), then the
    /// drop in score. A forfeit scores below any loss.
    pub(super) fn loss(&self) -> (i32, i32) {
        let (before, after) = (self.score.value(), self.achieved.map(Score::value));
        let after = after.unwrap_or(-Score::highest(self.position.geometry()) - 1);
        (before.signum() - after.signum(), before - after)
    }

    /// An inaccuracy keeps the result, but wins later or loses sooner than it might.
    pub(super) fn name(&self) -> &'static str {
        match self.loss() {
            (1.., _) => "blunder",
            (_, 1..) => "inaccuracy",
            _ => "optimal",
        }
    }

    /// The kind of a move that is a blunder.
    pub(super) fn blunder(&self) -> Option<Blunder> {
        let (board, column) = (self.position.board(), self.column().filter(|_| self.is_blunder())?);
        // A blunder never ends the game.
        let (wins, on_top) = (after(board, column).winning_moves(), board.shape().cells_of(column));
        Some(if board.winning_moves().any() {
            Blunder::MissedWin
        } else if (wins & !on_top).any() {
            Blunder::MissedBlock
        } else if wins.any() {
            Blunder::UnderThreat
        } else {
            Blunder::Deeper
        })
    }
}

/// What the players did in `game`, each with its position and its player's place in the run. A
/// forfeit is among them, and an opening's moves are not.
pub(super) fn replies_in(
    game: &Replayed<'_>,
    shape: Shape,
) -> Result<Vec<(usize, State, Reply)>, Error> {
    let Replayed { fixture, record, decisions } = game;
    let end = notation::parse(shape, record.moves()).map_err(Error::failed)?;
    let forfeit = record.outcome.forfeit().filter(|&(seat, _)| seat == end.board().to_move());
    let fault = if record.fault().is_empty() { record.describe() } else { record.fault().into() };
    let replies = end.moves().iter().map(|&column| Reply::Move(column));
    let replies = replies.chain(forfeit.map(|(_, reason)| Reply::Forfeit(reason, fault)));
    let turns = end.history().zip(replies).skip(end.moves().len() - decisions);
    let mover = |position: State| fixture.lineup.player(position.board().to_move());
    Ok(turns.map(|(position, reply)| (mover(position), position, reply)).collect())
}

/// Whether some move from `board`, which has this `score`, is a blunder.
pub(super) fn is_decisive(
    query: &mut Query<'_>,
    board: &Board,
    score: Score,
) -> Result<bool, Cancelled> {
    for (_, next) in successors(board).filter(|_| score.value() >= 0) {
        if query.reaches(&next, 1 - score.value().signum())? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A score with its meaning, such as `win 4`.
pub(super) fn with_result(score: Score) -> String {
    format!("{} {score}", result_of(score))
}

pub(super) fn result_of(score: Score) -> &'static str {
    ["loss", "draw", "win"][(score.value().signum() + 1) as usize]
}

fn after(board: &Board, column: Column) -> Board {
    let mut next = *board;
    next.play(column).expect("the move has been checked");
    next
}
