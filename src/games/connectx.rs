//! Connect X: Connect 4 on a board of any [`Shape`].
//!
//! ```
//! use parlour::connectx::{Board, Shape, Solver};
//!
//! let shape = Shape::new(5, 4, 3)?;
//! let board = Board::from_moves(shape, "33")?;
//! assert_eq!(Solver::for_shape(shape, 16)?.solve(&board).value(), 8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::connect4;
pub use super::connect4::shape::Shape;
pub use super::connect4::{Column, Score};

/// The rules. [`Registry::game`](crate::Registry::game) makes them from a spec such as
/// `connectx:columns=8,rows=7`.
pub type ConnectX = connect4::Connect4<Shape>;

/// A position, without the order of the moves that made it.
pub type Board = connect4::Board<Shape>;

/// A position with the moves that made it.
pub type State = connect4::State<Shape>;

/// What a seat may know, which is everything.
pub type View<'a> = connect4::View<'a, Shape>;

/// Finds the exact score of any position of one shape.
pub type Solver = connect4::Solver<Shape>;
