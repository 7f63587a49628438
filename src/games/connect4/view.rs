use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::bits::{HEIGHT, WIDTH};
use super::board::Board;
use super::column::Column;
use super::notation;
use super::state::State;
use crate::game::{GameView, Seat};

/// What a seat may know, which in Connect 4 is everything.
#[derive(Clone, Copy, Debug)]
pub struct View<'a>(pub(super) &'a State);

impl<'a> View<'a> {
    /// The discs. On a player's turn, [`Board::to_move`] is its seat.
    #[inline]
    pub fn board(&self) -> &'a Board {
        self.0.board()
    }

    /// The moves from the empty board.
    #[inline]
    pub fn moves(&self) -> &'a [Column] {
        self.0.moves()
    }
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "move")]
struct Move {
    seat: Seat,
    column: Column,
}

impl GameView for View<'_> {
    type Action = Column;

    #[inline]
    fn legal_actions(&self) -> &[Column] {
        self.board().legal_moves()
    }

    fn public_events(&self) -> impl Iterator<Item = impl Serialize> {
        let moves = self.moves().iter().enumerate();
        moves.map(|(ply, &column)| Move { seat: Seat::from_index(ply % 2), column })
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let owner = |column, row| self.board().disc(column, row).map_or(0, Seat::number) as u8;
        let rows_from_top: [[u8; WIDTH]; HEIGHT] = std::array::from_fn(|from_top| {
            std::array::from_fn(|column| owner(Column::from_index(column), HEIGHT - from_top))
        });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("board", &rows_from_top)?;
        map.serialize_entry("moves", &notation::digits(self.moves()))?;
        map.end()
    }
}
