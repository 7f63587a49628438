use super::board::{Board, IllegalMove};
use super::column::Column;
use super::geometry::Array;
use super::shape::{Classic, Variant};

/// A position with the moves that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)] // The board comes first, to share a cache line with the hot fields of a `Match`.
pub struct State<G: Variant = Classic> {
    board: Board<G>,
    /// The moves so far, then filler.
    moves: G::Moves,
    /// How many of the moves the deal made.
    dealt: u8,
}

impl<G: Variant> State<G> {
    pub(crate) fn empty(geometry: G) -> State<G> {
        State {
            board: Board::empty(geometry),
            moves: Array::filled(Column::from_index(0)),
            dealt: 0,
        }
    }

    /// The discs.
    #[inline]
    pub fn board(&self) -> &Board<G> {
        &self.board
    }

    /// The moves from the empty board.
    #[inline]
    pub fn moves(&self) -> &[Column] {
        &self.moves.as_ref()[..self.board.plies()]
    }

    #[inline]
    pub(crate) fn geometry(&self) -> G {
        self.board.geometry()
    }

    #[inline(always)]
    pub(crate) fn play(&mut self, column: Column) -> Result<(), IllegalMove> {
        let ply = self.board.plies();
        self.board.play(column)?;
        let moves = self.moves.as_mut();
        moves[ply % moves.len()] = column;
        Ok(())
    }

    /// The position that follows, if `column` may be played.
    pub(crate) fn after(mut self, column: Column) -> Option<State<G>> {
        self.play(column).ok().map(|()| self)
    }

    /// The position before each of the moves, and then this one.
    pub(crate) fn history(&self) -> impl Iterator<Item = State<G>> {
        let (start, mut moves) = (State::empty(self.geometry()), self.moves().iter());
        std::iter::successors(Some(start), move |state| state.after(*moves.next()?))
    }

    /// The same game in another type, which must allow its shape.
    pub(crate) fn cast<H: Variant>(&self) -> State<H> {
        let mut moves = H::Moves::filled(Column::from_index(0));
        moves.as_mut()[..self.board.plies()].copy_from_slice(self.moves());
        State { board: self.board.cast(), moves, dealt: self.dealt }
    }

    /// Counts every move so far as made by the deal.
    pub(super) fn into_dealt(self) -> State<G> {
        State { dealt: self.board.plies() as u8, ..self }
    }

    pub(super) fn dealt_moves(&self) -> &[Column] {
        &self.moves.as_ref()[..usize::from(self.dealt)]
    }
}
