//! Exact scores of Connect 4 positions.

use std::fmt::Display;

use numpy::{PyArray1, PyReadonlyArray1};
use parlour::connectx::{self, Board, Score, Shape};
use parlour::{Error, Registry, Seat};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::errors::exception;
use crate::session::Session;

/// In place of the score of a move that cannot be played. It is below every score.
const NO_MOVE: i8 = -99;
/// As the command line and the CSV files write it.
const EMPTY_BOARD: &str = "-";

/// Move strings, or the cells of one board after another: 0 if empty, and otherwise a seat.
#[derive(FromPyObject)]
enum Positions<'py> {
    Cells(PyReadonlyArray1<'py, u8>),
    Moves(Vec<String>),
}

/// A solver, which keeps what it has learnt from one call to the next.
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct Solver {
    solver: connectx::Solver,
    shape: Shape,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(game: &str, megabytes: usize) -> PyResult<Solver> {
        let shape = Shape::of_game(game, &Registry::builtin()).map_err(exception)?;
        let solver = connectx::Solver::for_shape(shape, megabytes);
        Ok(Solver { solver: solver.map_err(|it| PyMemoryError::new_err(it.to_string()))?, shape })
    }

    /// The rows and the columns.
    fn size(&self) -> (usize, usize) {
        (self.shape.rows(), self.shape.columns())
    }

    /// A score for each position, or with `all_moves`, for each of its columns.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        session: Session,
        positions: Positions<'py>,
        all_moves: bool,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let Solver { ref solver, shape } = *self;
        let boards = match positions {
            Positions::Cells(cells) => {
                let boards = cells.as_slice()?.chunks_exact(shape.rows() * shape.columns());
                read(boards, |cells| board_of(shape, cells))
            }
            Positions::Moves(moves) => read(moves.iter(), |text| match text.trim() {
                EMPTY_BOARD => Board::from_moves(shape, ""),
                moves => Board::from_moves(shape, moves),
            }),
        };
        let scores = session.run(py, |context, _| {
            if !all_moves {
                return Ok(solver.solve_in(&boards?, context)?.into_iter().map(byte).collect());
            }
            let rows = solver.solve_moves_in(&boards?, context)?.into_iter().flat_map(|moves| {
                let mut row = vec![NO_MOVE; shape.columns()];
                moves.into_iter().for_each(|(column, it)| row[column.number() - 1] = byte(it));
                row
            });
            Ok(rows.collect())
        })?;
        Ok(PyArray1::from_vec(py, scores))
    }
}

fn read<T, E: Display>(
    positions: impl ExactSizeIterator<Item = T>,
    parse: impl Fn(T) -> Result<Board, E>,
) -> Result<Vec<Board>, Error> {
    let is_one = positions.len() == 1;
    let place = |index| if is_one { String::new() } else { format!("positions[{index}]: ") };
    let boards = positions.enumerate().map(|(index, position)| {
        parse(position).map_err(|cause| Error::usage(format!("{}{cause}", place(index))))
    });
    boards.collect()
}

fn board_of(shape: Shape, cells: &[u8]) -> Result<Board, Error> {
    let seat = |cell: &u8| cell.checked_sub(1).map(|index| Seat::from_index(index.into()));
    Board::from_cells(shape, &Vec::from_iter(cells.iter().map(seat)))
}

fn byte(score: Score) -> i8 {
    score.value() as i8
}
