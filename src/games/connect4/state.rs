use super::bits::CELLS;
use super::board::{Board, IllegalMove};
use super::column::Column;

/// A power of two, which spares each move a bounds check.
const ROOM: usize = CELLS.next_power_of_two();

/// A position with the moves that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)] // The board comes first, as a `Match` wants.
pub struct State {
    board: Board,
    /// The moves so far, then filler.
    moves: [Column; ROOM],
    /// How many of the moves the deal made.
    dealt: u8,
}

impl State {
    pub(crate) const EMPTY: State =
        State { board: Board::new(), moves: [Column::from_index(0); ROOM], dealt: 0 };

    /// The discs.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The moves from the empty board.
    #[inline]
    pub fn moves(&self) -> &[Column] {
        &self.moves[..self.board.plies()]
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, column: Column) -> Result<(), IllegalMove> {
        let ply = self.board.plies();
        self.board.play(column)?;
        self.moves[ply % ROOM] = column;
        Ok(())
    }

    /// The position that follows, if `column` may be played.
    pub(crate) fn after(mut self, column: Column) -> Option<State> {
        self.play(column).ok().map(|()| self)
    }

    /// The position before each of the moves, and then this one.
    pub(crate) fn history(&self) -> impl Iterator<Item = State> {
        let mut moves = self.moves().iter();
        std::iter::successors(Some(State::EMPTY), move |state| state.after(*moves.next()?))
    }

    /// Counts every move so far as made by the deal.
    pub(super) fn into_dealt(self) -> State {
        State { dealt: self.board.plies() as u8, ..self }
    }

    pub(super) fn dealt_moves(&self) -> &[Column] {
        &self.moves[..usize::from(self.dealt)]
    }
}
