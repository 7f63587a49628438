//! Sets of lines that run in one direction, each line held as its first cell.

use crate::games::connect4::{Bits, Geometry};

/// The lines with at least one of `cells`. Some of them may run off the board.
#[inline(always)]
pub(super) fn with_one<G: Geometry>(geometry: G, cells: G::Bits, step: usize) -> G::Bits {
    geometry.along_line(cells, |one, further| one | one.down(further * step))
}

/// The same with at least two. This serves only to order moves, so it does no harm that a cell in
/// the middle of some lengths of line counts twice.
#[inline(always)]
pub(super) fn with_two<G: Geometry>(geometry: G, cells: G::Bits, step: usize) -> G::Bits {
    let join = |(one, two): (G::Bits, G::Bits), further: usize| {
        let (next_one, next_two) = (one.down(further * step), two.down(further * step));
        (one | next_one, two | next_two | one & next_one)
    };
    geometry.along_line((cells, G::Bits::NONE), join).1
}
