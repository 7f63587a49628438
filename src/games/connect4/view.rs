use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::board::Board;
use super::column::Column;
use super::notation;
use super::shape::{Classic, Variant};
use super::state::State;
use crate::game::{GameView, Seat};

/// What a seat may know, which in Connect 4 is everything.
#[derive(Clone, Copy, Debug)]
pub struct View<'a, G: Variant = Classic>(pub(super) &'a State<G>);

impl<'a, G: Variant> View<'a, G> {
    /// The discs. On a player's turn, [`Board::to_move`] is its seat.
    #[inline]
    pub fn board(&self) -> &'a Board<G> {
        self.0.board()
    }

    /// The moves from the empty board.
    #[inline]
    pub fn moves(&self) -> &'a [Column] {
        self.0.moves()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn state(&self) -> &'a State<G> {
        self.0
    }
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "move")]
struct Move {
    seat: Seat,
    column: Column,
}

impl<G: Variant> GameView for View<'_, G> {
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

/// Serialises as a list, with no need to collect it first.
struct Listed<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Listed<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl<G: Variant> Serialize for View<'_, G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (board, geometry) = (self.board(), self.0.geometry());
        let owner = move |column, row| board.disc(column, row).map_or(0, Seat::number) as u8;
        let row = |row| Listed(geometry.all_columns().map(move |column| owner(column, row)));
        let rows_from_top = Listed((1..=geometry.rows()).rev().map(row));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("board", &rows_from_top)?;
        map.serialize_entry("moves", &notation::digits(self.moves()))?;
        map.end()
    }
}
