//! Boards written cell by cell, and an order of moves that reaches one.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::error::Error;
use crate::game::Seat;
use crate::games::connect4::bits::{self, ALL_CELLS, BOTTOM_ROW, HEIGHT, STRIDE, WIDTH};
use crate::games::connect4::{Board, Column, State};

/// The cells of the first player, and those of the second.
pub(super) type Discs = [u64; 2];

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
    #[error("both players have four in a line")]
    TwoWinners,
    #[error("play went on after four in a line")]
    PlayedOn,
    #[error("its discs cannot be dropped with the players taking turns")]
    NoOrder,
}

impl Order {
    /// Only the UCI data set writes `b` for a blank.
    pub(super) fn of<'a>(cells: impl IntoIterator<Item = &'a str>) -> Order {
        let has_blank = cells.into_iter().any(|cell| cell.eq_ignore_ascii_case("b"));
        if has_blank { Order::Uci } else { Order::Kaggle }
    }

    fn cell(self, index: usize) -> u64 {
        match self {
            Order::Kaggle => bits::cell(index % WIDTH, HEIGHT - 1 - index / WIDTH),
            Order::Uci => bits::cell(index / HEIGHT, index % HEIGHT),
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

/// The discs of a board's 42 `cells`, or the first cell that is no symbol.
pub(super) fn discs<'a>(
    cells: impl IntoIterator<Item = &'a str>,
    order: Order,
) -> Result<Discs, &'a str> {
    let mut discs = [0; 2];
    for (index, cell) in cells.into_iter().enumerate() {
        if let Some(player) = owner(cell).ok_or(cell)? {
            discs[player] |= order.cell(index);
        }
    }
    Ok(discs)
}

impl Board {
    /// The position with these discs, by rows from the top, in which each cell has the seat that owns it.
    ///
    /// # Errors
    /// If no game leads to it.
    pub fn from_rows(rows: &[[Option<Seat>; WIDTH]; HEIGHT]) -> Result<Board, Error> {
        let mut discs = [0; 2];
        for (index, seat) in rows.as_flattened().iter().enumerate() {
            let Some(seat) = seat else { continue };
            let owned = discs.get_mut(seat.index());
            *owned.ok_or_else(|| Error::usage(format!("there is no seat {seat}")))? |=
                Order::Kaggle.cell(index);
        }
        reach(discs).map(|state| *state.board()).map_err(Error::usage)
    }
}

/// A game that ends on `discs`. The same board always gives the same game.
pub(super) fn reach(discs: Discs) -> Result<State, Unreachable> {
    let (occupied, [first, second]) = (discs[0] | discs[1], discs.map(u64::count_ones));
    let floating = occupied & !BOTTOM_ROW & !(occupied << 1);
    if floating != 0 {
        return Err(Unreachable::Floating(Column::of_cell(floating)));
    }
    if first != second && first != second + 1 {
        return Err(Unreachable::Counts(first, second));
    }
    let last = discs[usize::from(first == second)];
    match (bits::has_four(last), bits::has_four(occupied ^ last)) {
        (true, true) => return Err(Unreachable::TwoWinners),
        (false, true) => return Err(Unreachable::PlayedOn),
        (true, false) if last_moves(last, occupied).next().is_none() => {
            return Err(Unreachable::PlayedOn);
        }
        _ => {}
    }
    retract(last, occupied, &mut HashSet::new()).ok_or(Unreachable::NoOrder)
}

/// Takes moves back, starting with one of `last`, until the board is empty.
fn retract(last: u64, occupied: u64, dead_ends: &mut HashSet<u64>) -> Option<State> {
    if occupied == 0 {
        return Some(State::EMPTY);
    }
    if dead_ends.contains(&occupied) {
        return None;
    }
    let state = last_moves(last, occupied).find_map(|cell| {
        retract(occupied ^ last, occupied ^ cell, dead_ends)?.after(Column::of_cell(cell))
    });
    if state.is_none() {
        dead_ends.insert(occupied);
    }
    state
}

/// The discs of `last` that may have been dropped last. The highest come first, since a column
/// that is left tall is the usual dead end.
fn last_moves(last: u64, occupied: u64) -> impl Iterator<Item = u64> {
    let on_top = last & !(occupied >> 1 & ALL_CELLS);
    let mut cells = Vec::from_iter(bits::each(on_top).filter(|cell| !bits::has_four(last ^ cell)));
    cells.sort_by_key(|cell| Reverse(cell.trailing_zeros() as usize % STRIDE));
    cells.into_iter()
}
