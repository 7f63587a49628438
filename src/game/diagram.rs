//! A position as a grid of pieces, for a page to draw.

use super::Game;
use crate::seat::Seat;

/// Draws a position with everything hidden laid open.
pub(crate) type Draw<G> = fn(&G, &<G as Game>::State) -> Diagram;

#[derive(Clone, Debug, Default)]
pub(crate) struct Diagram {
    /// The number above each column is the action that it stands for.
    pub(crate) columns: usize,
    /// Each with its name, which may be empty.
    pub(crate) rows: Vec<(String, Vec<Piece>)>,
    /// Whatever the grid does not show.
    pub(crate) text: String,
}

/// One cell of the grid. A piece is marked if it has just been played, or has won.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Hole,
    Disc { seat: Seat, is_marked: bool },
    Card { number: u8, is_marked: bool },
}
