//! Boards written cell by cell, and an order of moves that reaches one.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::error::Error;
use crate::game::Seat;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::{Bits, Board, Classic, Column, Geometry, State};

/// Caps the search for a move order, which on a large board could take days. Connect 4 has fewer
/// combinations of column heights than this, so it never reaches the cap.
const MOST_DEAD_ENDS: usize = 1 << 20;

/// The cells of the first player, and those of the second.
pub(super) type Discs = [u128; 2];

/// The order in which the cells of a board are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// Row by row from the top left.
    Kaggle,
    /// Column by column from the bottom left.
    Uci,
}

/// Why no game leads to a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unreachable {
    #[error("a disc in column {} has an empty cell below it", .0.number())]
    Floating(Column),
    #[error(
        "the first player (1 or x) has {0} discs and the second {1}, but the first has as many \
         or one more"
    )]
    Counts(u32, u32),
    #[error("both players have a winning line")]
    TwoWinners,
    #[error("play went on after a winning line")]
    PlayedOn,
    #[error("its discs cannot be dropped with the players taking turns")]
    NoOrder,
    #[error("its discs may have an order of moves, but none was found in time; give the moves")]
    OrderNotFound,
}

impl Order {
    /// Only the UCI data set writes `b` for a blank.
    pub(super) fn of<'a>(cells: impl IntoIterator<Item = &'a str>) -> Order {
        let has_blank = cells.into_iter().any(|cell| cell.eq_ignore_ascii_case("b"));
        if has_blank { Order::Uci } else { Order::Kaggle }
    }

    fn cell(self, shape: Shape, index: usize) -> u128 {
        let (columns, rows) = (shape.columns(), shape.rows());
        match self {
            Order::Kaggle => shape.cell(index % columns, rows - 1 - index / columns),
            Order::Uci => shape.cell(index / rows, index % rows),
        }
    }
}

pub(super) fn is_symbol(cell: &str) -> bool {
    owner(cell).is_some()
}

/// The player whose disc `cell` stands for, which is none if it is empty.
fn owner(cell: &str) -> Option<Option<usize>> {
    match cell {
        "0" | "b" | "B" | "." | "_" => Some(None),
        "1" | "x" | "X" => Some(Some(0)),
        "2" | "−1" | "o" | "O" => Some(Some(1)),
        // NumPy saves a board as floats.
        _ => match cell.parse().ok()? {
            0.0_f64 => Some(None),
            1.0 => Some(Some(0)),
            2.0 | -1.0 => Some(Some(1)),
            _ => None,
        },
    }
}

/// The discs of all a board's `cells`, or the first cell that is no symbol.
pub(super) fn discs<'a>(
    shape: Shape,
    cells: impl IntoIterator<Item = &'a str>,
    order: Order,
) -> Result<Discs, &'a str> {
    let mut discs = [0; 2];
    for (index, cell) in cells.into_iter().enumerate() {
        if let Some(player) = owner(cell).ok_or(cell)? {
            discs[player] |= order.cell(shape, index);
        }
    }
    Ok(discs)
}

impl Board {
    /// The position with these discs, by rows from the top, in which each cell has the seat that owns it.
    ///
    /// # Errors
    /// If no game leads to it.
    pub fn from_rows(
        rows: &[[Option<Seat>; Classic::COLUMNS]; Classic::ROWS],
    ) -> Result<Board, Error> {
        Board::from_cells(Shape::CLASSIC, rows.as_flattened()).map(|board| board.cast())
    }
}

impl Board<Shape> {
    /// The position with these discs, row by row from the top left. Each cell has the seat that owns it.
    ///
    /// # Errors
    /// If they are not as many as the cells of `shape`, or no game leads to them.
    pub fn from_cells(shape: Shape, cells: &[Option<Seat>]) -> Result<Board<Shape>, Error> {
        if cells.len() != shape.cells() {
            let (due, given) = (shape.cells(), cells.len());
            return Err(Error::usage(format!("the board has {due} cells, not {given}")));
        }
        let mut discs = [0; 2];
        for (index, seat) in cells.iter().enumerate() {
            let Some(seat) = seat else { continue };
            let owned = discs.get_mut(seat.index());
            *owned.ok_or_else(|| Error::usage(format!("there is no seat {seat}")))? |=
                Order::Kaggle.cell(shape, index);
        }
        reach(shape, discs).map(|state| *state.board()).map_err(Error::usage)
    }
}

/// A game that ends on `discs`. The same board always gives the same game.
pub(super) fn reach(shape: Shape, discs: Discs) -> Result<State<Shape>, Unreachable> {
    let (occupied, [first, second]) = (discs[0] | discs[1], discs.map(u128::count_ones));
    let floating = occupied & !shape.bottom_row() & !(occupied << 1);
    if floating != 0 {
        return Err(Unreachable::Floating(shape.column_of(floating)));
    }
    if first != second && first != second + 1 {
        return Err(Unreachable::Counts(first, second));
    }
    let last = discs[usize::from(first == second)];
    match (shape.has_line(last), shape.has_line(occupied ^ last)) {
        (true, true) => return Err(Unreachable::TwoWinners),
        (false, true) => return Err(Unreachable::PlayedOn),
        (true, false) if last_moves(shape, last, occupied).next().is_none() => {
            return Err(Unreachable::PlayedOn);
        }
        _ => {}
    }
    let mut dead_ends = HashSet::new();
    retract(shape, last, occupied, &mut dead_ends).ok_or(match dead_ends.len() {
        MOST_DEAD_ENDS.. => Unreachable::OrderNotFound,
        _ => Unreachable::NoOrder,
    })
}

/// Takes moves back, starting with one of `last`, until the board is empty.
fn retract(
    shape: Shape,
    last: u128,
    occupied: u128,
    dead_ends: &mut HashSet<u128>,
) -> Option<State<Shape>> {
    if occupied == 0 {
        return Some(State::empty(shape));
    }
    if dead_ends.contains(&occupied) || dead_ends.len() >= MOST_DEAD_ENDS {
        return None;
    }
    let state = last_moves(shape, last, occupied).find_map(|cell| {
        retract(shape, occupied ^ last, occupied ^ cell, dead_ends)?.after(shape.column_of(cell))
    });
    if state.is_none() {
        dead_ends.insert(occupied);
    }
    state
}

/// The discs of `last` that may have been dropped last. The highest come first, since a column
/// that is left tall is the usual dead end.
fn last_moves(shape: Shape, last: u128, occupied: u128) -> impl Iterator<Item = u128> {
    let on_top = last & !(occupied >> 1);
    let mut cells = Vec::from_iter(on_top.each().filter(|cell| !shape.has_line(last ^ cell)));
    cells.sort_by_key(|cell| Reverse(cell.lowest_index() % shape.stride()));
    cells.into_iter()
}
