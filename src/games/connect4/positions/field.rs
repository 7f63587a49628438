//! The cells of a row that hold its position.

use itertools::Itertools;

use super::cells::{Row, cell};
use super::entry::{Entry, Fault};
use super::grid::Order;
use super::spelling::Spelling;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Column, Geometry};

/// Two cells are a position and its score.
const FEWEST_SPACED_MOVES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Field {
    Cell(usize),
    /// The first cell of a row that has no header.
    FirstCell,
    MovePerCell(Vec<usize>),
    Grid(Vec<usize>, Order),
}

impl Field {
    pub(super) fn read(&self, row: &Row, spelling: Spelling) -> Result<Entry, Fault> {
        match self {
            Field::FirstCell if is_spaced(row, spelling.shape) => Err(Fault::MovesApart),
            Field::FirstCell | Field::Cell(_) => {
                Entry::from_cell(cell(row, self.columns()[0]).ok_or(Fault::NoMoves)?, spelling)
            }
            Field::MovePerCell(columns) => {
                let moves = columns.iter().filter_map(|&column| cell(row, column));
                let moves = moves.map(|it| it.trim_end_matches(".0")).collect_vec();
                match moves.iter().find(|it| spelling.symbol(it).is_none()) {
                    Some(other) if moves.len() > 1 => Err(Fault::NotOneMove((*other).to_owned())),
                    _ => Entry::from_moves(
                        &spelling.symbols(&moves).unwrap_or(moves.concat()),
                        spelling,
                    ),
                }
            }
            Field::Grid(columns, order) => {
                let cells = columns.iter().filter_map(|&column| row.get(column)).collect_vec();
                let shape = spelling.shape;
                match cells.len() == shape.cells() {
                    true => Entry::from_grid(shape, cells.into_iter().map(String::as_str), *order),
                    false => Err(Fault::Shape(shape, format!("{} cells", cells.len()))),
                }
            }
        }
    }

    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Field::FirstCell => &[0],
            Field::Cell(column) => std::slice::from_ref(column),
            Field::MovePerCell(columns) | Field::Grid(columns, _) => columns,
        }
    }
}

/// Whether `cells` are several moves, one to a cell.
pub(super) fn is_spaced(cells: &[String], shape: Shape) -> bool {
    let column = |cell| Column::from_char(Spelling::from_one(shape).symbol(cell)?, shape.columns());
    let is_move = |cell| cell == "0" || column(cell).is_some();
    let moves = cells.iter().take_while(|cell| is_move(cell)).count();
    moves >= FEWEST_SPACED_MOVES && cells[moves..].iter().all(String::is_empty)
}
