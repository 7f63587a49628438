//! Exact scores of Connect 4 positions.

use std::fmt::Display;

use numpy::{PyArray1, PyReadonlyArray1};
use parlour::connect4::{self, Board, Score};
use parlour::{Error, Seat};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::session::Session;

const COLUMNS: usize = 7;
const CELLS: usize = 6 * COLUMNS;

/// In place of the score of a move that cannot be played. It is below every score.
const NO_MOVE: i8 = -99;

/// Move strings, or the cells of one board after another: 0 if empty, and otherwise a seat.
#[derive(FromPyObject)]
enum Positions<'py> {
    Cells(PyReadonlyArray1<'py, u8>),
    Moves(Vec<String>),
}

/// A solver, which keeps what it has learnt from one call to the next.
#[pyclass(frozen, module = "parlour._native")]
pub(crate) struct Solver(connect4::Solver);

#[pymethods]
impl Solver {
    #[new]
    fn new(megabytes: usize) -> PyResult<Solver> {
        let solver = connect4::Solver::with_megabytes(megabytes);
        solver.map(Solver).map_err(|error| PyMemoryError::new_err(error.to_string()))
    }

    /// A score for each position, or with `all_moves`, for each of its columns.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        session: Session,
        positions: Positions<'py>,
        all_moves: bool,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let boards = match positions {
            Positions::Cells(cells) => read(cells.as_slice()?.chunks_exact(CELLS), board_of),
            Positions::Moves(moves) => read(moves.iter(), |moves| moves.trim().parse()),
        };
        let scores = session.run(py, |context, _| {
            if !all_moves {
                return Ok(self.0.solve_in(&boards?, context)?.into_iter().map(byte).collect());
            }
            let rows = self.0.solve_moves_in(&boards?, context)?.into_iter().flat_map(|moves| {
                let mut row = [NO_MOVE; COLUMNS];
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

fn board_of(cells: &[u8]) -> Result<Board, Error> {
    let seat = |cell: u8| cell.checked_sub(1).map(|index| Seat::from_index(index.into()));
    Board::from_rows(&std::array::from_fn(|row| {
        std::array::from_fn(|column| seat(cells[row * COLUMNS + column]))
    }))
}

fn byte(score: Score) -> i8 {
    score.value() as i8
}
