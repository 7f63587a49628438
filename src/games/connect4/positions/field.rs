//! The cells of a row that hold its position.

use itertools::Itertools;

use super::cells::{Row, cell};
use super::entry::{Entry, Fault};
use super::grid::Order;
use crate::games::connect4::{CELLS, Column};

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
    pub(super) fn read(&self, row: &Row, from_zero: bool) -> Result<Entry, Fault> {
        match self {
            Field::FirstCell if is_spaced(row) => Err(Fault::MovesApart),
            Field::FirstCell | Field::Cell(_) => {
                Entry::from_cell(cell(row, self.columns()[0]).ok_or(Fault::NoMoves)?, from_zero)
            }
            Field::MovePerCell(columns) => {
                let moves = columns.iter().filter_map(|&column| cell(row, column));
                let moves = moves.map(|it| it.trim_end_matches(".0")).collect_vec();
                match moves.iter().find(|it| it.len() != 1) {
                    Some(other) if moves.len() > 1 => Err(Fault::NotOneMove((*other).to_owned())),
                    _ => Entry::from_moves(&moves.concat(), from_zero),
                }
            }
            Field::Grid(columns, order) => {
                let cells = columns.iter().filter_map(|&column| row.get(column)).collect_vec();
                match cells.len() {
                    CELLS => Entry::from_grid(cells.into_iter().map(String::as_str), *order),
                    fewer => Err(Fault::Shape(format!("{fewer} cells"))),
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
pub(super) fn is_spaced(cells: &[String]) -> bool {
    let is_move = |cell: &String| cell == "0" || cell.parse::<Column>().is_ok();
    let moves = cells.iter().take_while(|cell| is_move(cell)).count();
    moves >= FEWEST_SPACED_MOVES && cells[moves..].iter().all(String::is_empty)
}
