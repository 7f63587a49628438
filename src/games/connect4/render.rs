//! The board as text.

use super::bits::{self, DIRECTIONS, HEIGHT};
use super::column::Column;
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

/// The board under its column numbers. The last disc is in round brackets, and a winning four in
/// square ones.
pub(crate) fn board(state: &State, disc: impl Fn(Seat) -> String) -> String {
    let (board, (fours, last)) = (state.board(), marked(state));
    let numbers: String = Column::all().map(|column| format!("  {}", column.number())).collect();
    let mut text = numbers + "\n";
    for row in (1..=HEIGHT).rev() {
        text.push('|');
        for column in Column::all() {
            let shown = board.disc(column, row).map_or_else(|| ".".to_owned(), &disc);
            text += &match bits::cell(column.index(), row - 1) {
                cell if cell & fours != 0 => format!("[{shown}]"),
                cell if cell == last => format!("({shown})"),
                _ => format!(" {shown} "),
            };
        }
        text += "|\n";
    }
    text + &format!("+{}+\n", "---".repeat(bits::WIDTH))
}

pub(crate) fn diagram(state: &State) -> Diagram {
    let (fours, last) = marked(state);
    let piece = |column: Column, row: usize| match state.board().disc(column, row) {
        Some(seat) => Piece::Disc {
            seat,
            is_marked: bits::cell(column.index(), row - 1) & (fours | last) != 0,
        },
        None => Piece::Hole,
    };
    let row = |row| (String::new(), Column::all().map(|column| piece(column, row)).collect());
    Diagram {
        columns: bits::WIDTH,
        rows: (1..=HEIGHT).rev().map(row).collect(),
        text: String::new(),
    }
}

/// The discs of any winning four, and the last disc.
fn marked(state: &State) -> (u64, u64) {
    let board = state.board();
    let last = state.moves().last().map_or(0, |column| highest(board.occupied() & column.cells()));
    (in_fours(board.opponent()), last)
}

/// The discs that are part of a four.
fn in_fours(discs: u64) -> u64 {
    let along =
        |step| (0..4).fold(0, |cells, n| cells | bits::four_starts(discs, step) << (n * step));
    DIRECTIONS.into_iter().fold(0, |cells, step| cells | along(step))
}

fn highest(cells: u64) -> u64 {
    cells.checked_ilog2().map_or(0, |bit| 1 << bit)
}

#[cfg(test)]
mod tests {
    use super::super::notation;
    use super::*;

    fn bottom_rows(moves: &str) -> Vec<String> {
        let text = board(&notation::parse(moves).unwrap(), plain);
        text.lines().skip(5).take(2).map(str::to_owned).collect()
    }

    #[test]
    fn the_last_disc_and_the_winning_four_are_marked() {
        assert_eq!(bottom_rows("44"), ["| .  .  . (R) .  .  . |", "| .  .  .  W  .  .  . |"]);
        assert_eq!(bottom_rows("4455667"), ["| .  .  .  R  R  R  . |", "| .  .  . [W][W][W][W]|"]);
    }
}
