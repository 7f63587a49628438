//! The board as text.

use super::bits::Bits;
use super::column::Column;
use super::shape::Variant;
use super::state::State;
use crate::game::{Diagram, Piece, Seat};

/// The colour of a seat's discs.
pub(crate) fn colour(seat: Seat) -> &'static str {
    if seat == Seat::FIRST { "white" } else { "red" }
}

/// A disc without colour: the initial of white or red.
pub(crate) fn plain(seat: Seat) -> String {
    colour(seat)[..1].to_uppercase()
}

/// The board under its column numbers. The last disc is in round brackets, and a winning line in
/// square ones.
pub(crate) fn board(state: &State<impl Variant>, disc: impl Fn(Seat) -> String) -> String {
    let (board, geometry, (lines, last)) = (state.board(), state.geometry(), marked(state));
    let numbers: String = geometry.all_columns().map(|it| format!("{:3}", it.number())).collect();
    let mut text = numbers + "\n";
    for row in (1..=geometry.rows()).rev() {
        text.push('|');
        for column in geometry.all_columns() {
            let shown = board.disc(column, row).map_or_else(|| ".".to_owned(), &disc);
            text += &match geometry.cell(column.index(), row - 1) {
                cell if (cell & lines).any() => format!("[{shown}]"),
                cell if cell == last => format!("({shown})"),
                _ => format!(" {shown} "),
            };
        }
        text += "|\n";
    }
    text + &format!("+{}+\n", "---".repeat(geometry.columns()))
}

pub(crate) fn diagram(state: &State<impl Variant>) -> Diagram {
    let (geometry, (lines, last)) = (state.geometry(), marked(state));
    let piece = |column: Column, row: usize| match state.board().disc(column, row) {
        Some(seat) => Piece::Disc {
            seat,
            is_marked: (geometry.cell(column.index(), row - 1) & (lines | last)).any(),
        },
        None => Piece::Hole,
    };
    let row = |row| (String::new(), geometry.all_columns().map(|it| piece(it, row)).collect());
    Diagram {
        columns: geometry.columns(),
        rows: (1..=geometry.rows()).rev().map(row).collect(),
        text: String::new(),
    }
}

/// The discs of any winning line, and the last disc.
fn marked<G: Variant>(state: &State<G>) -> (G::Bits, G::Bits) {
    let (board, geometry, none) = (state.board(), state.geometry(), G::Bits::NONE);
    let on_top = board.occupied() & !board.occupied().down(1);
    let last = state.moves().last().map_or(none, |&column| on_top & geometry.cells_of(column));
    let along = |step| geometry.line_cells(geometry.line_starts(board.opponent(), step), step);
    (geometry.directions().into_iter().fold(none, |cells, step| cells | along(step)), last)
}

#[cfg(test)]
mod tests {
    use super::super::{Classic, notation};
    use super::*;

    fn bottom_rows(moves: &str) -> Vec<String> {
        let text = board(&notation::parse(Classic, moves).unwrap(), plain);
        text.lines().skip(5).take(2).map(str::to_owned).collect()
    }

    #[test]
    fn the_last_disc_and_the_winning_four_are_marked() {
        assert_eq!(bottom_rows("44"), ["| .  .  . (R) .  .  . |", "| .  .  .  W  .  .  . |"]);
        assert_eq!(bottom_rows("4455667"), ["| .  .  .  R  R  R  . |", "| .  .  . [W][W][W][W]|"]);
    }
}
