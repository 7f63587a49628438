//! The cells of a row that hold its position.

use itertools::Itertools;

use super::answers::parse_score;
use super::cells::{Row, cell};
use super::entry::{Entry, Fault};
use super::grid::Order;
use super::spelling::Spelling;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Column, Geometry};

/// The fewest cells that are read as one move each. Two are read as a position and its score.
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
            Field::FirstCell
                if is_spaced(row, spelling.shape) && !may_be_scores(row, spelling.shape) =>
            {
                Err(Fault::MovesApart)
            }
            Field::FirstCell | Field::Cell(_) => {
                Entry::from_cell(cell(row, self.columns()[0]).ok_or(Fault::NoMoves)?, spelling)
            }
            Field::MovePerCell(columns) => {
                let moves = columns.iter().filter_map(|&column| cell(row, column));
                let moves = moves.map(|it| it.trim_end_matches(".0")).collect_vec();
                // A line with no gap in it has its moves written together.
                let is_together = moves.len() == 1 && (row.len() == 1 || !spelling.is_wide());
                match (spelling.symbols(&moves), moves.iter().find(|it| it.len() > 1)) {
                    (Some(_), Some(&number)) if is_together => {
                        Err(Fault::OneMoveOrTwo(number.into()))
                    }
                    (Some(moves), _) => Entry::from_moves(&moves, spelling),
                    (None, _) if is_together => Entry::from_moves(moves[0], spelling),
                    (None, _) => {
                        let mut others =
                            moves.into_iter().filter(|it| spelling.symbol(it).is_none());
                        Err(Fault::NotOneMove(others.next().unwrap_or_default().into()))
                    }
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

/// Whether `row` could be a first move and the score of each reply. In Connect 4 some reply to every
/// first move loses, so those scores never look like moves.
pub(super) fn may_be_scores(row: &Row, shape: Shape) -> bool {
    shape != Shape::CLASSIC
        && row.len() == shape.columns() + 1
        && row[1..].iter().all(|cell| parse_score(cell, shape).is_some())
}
