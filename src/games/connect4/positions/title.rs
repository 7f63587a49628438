//! The lines of words that may stand above a list's first position.

use super::answers::parse_score;
use super::cells::Line;
use super::grid;
use super::header::{is_position, many_cells};
use crate::games::connect4::Column;
use crate::games::connect4::shape::Shape;

/// Whether the line is a title: several words, of which the first is not just a mistyped position.
pub(super) fn is_title(Line { cells, separator }: &Line, shape: Shape) -> bool {
    let is_long_position = |cell: &str| is_long_position(cell, shape);
    if cells.iter().filter(|it| grid::is_symbol(it)).count() > many_cells(shape) / 2 {
        return false;
    }
    let is_wordy = |cell: &String| {
        let letters = cell
            .chars()
            .filter(|&it| it.is_alphabetic() && Column::from_char(it, shape.columns()).is_none());
        letters.count() > 1 && !is_position(cell, shape)
    };
    let has_score = matches!(&cells[..], [_, second] if parse_score(second, shape).is_some());
    let has_position = separator.is_some() && cells[1..].iter().any(|it| is_long_position(it));
    // A header may start with a short name, such as `id`, or with none.
    let is_name = |cell: &String| {
        cell.is_empty() || cell.starts_with(char::is_alphabetic) && !is_long_position(cell)
    };
    let is_names =
        cells.iter().all(is_name) && !is_position(&cells[0], shape) && cells.iter().any(is_wordy);
    let starts_wordy = is_wordy(&cells[0]) && !has_score && !has_position;
    (starts_wordy || is_names) && (cells.len() > 1 || cells[0].contains(' '))
}

/// A word over each cell of the `first` row makes a header, even if none of the words is known.
pub(super) fn is_header_of(title: &Line, first: &Line, shape: Shape) -> bool {
    let is_table = title.separator.is_some()
        || title.cells.len() > 2 && !is_long_position(&first.cells[0], shape);
    is_table && title.cells.len() == first.cells.len() && title.separator == first.separator
}

fn is_long_position(cell: &str, shape: Shape) -> bool {
    cell.len() > 2 && is_position(cell, shape)
}
