use super::bits::Bits;
use super::column::Column;
use super::shape::{Classic, Shape, Variant};
use crate::game::Seat;

/// A position, without the order of the moves that made it.
///
/// ```
/// use parlour::connect4::{Board, Column};
///
/// let mut board: Board = "445566".parse()?;
/// board.play(Column::new(7).unwrap())?;
/// assert_eq!(board.winner(), Some(parlour::Seat::FIRST));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board<G: Variant = Classic> {
    mover: G::Bits,
    occupied: G::Bits,
    plies: u32,
    /// A bit for each column that may be played: none, once the game is over.
    open: u16,
    won: bool,
    geometry: G,
}

/// Why a disc cannot be dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The column has no free cell.
    #[error("column {} is full", .0.number())]
    ColumnFull(Column),
    /// The game has been won or drawn.
    #[error("the game is already over")]
    GameOver,
    /// The column belongs to a wider board.
    #[error("there is no column {}", .0.number())]
    NoSuchColumn(Column),
}

impl Board {
    /// The empty board.
    pub const fn new() -> Board {
        let open = (1 << Classic::COLUMNS) - 1;
        Board { mover: 0, occupied: 0, plies: 0, open, won: false, geometry: Classic }
    }

    /// Whether the seat to move would complete a four in `column`.
    pub const fn wins_with(&self, column: Column) -> bool {
        // A `const fn` cannot call the geometry's methods.
        const fn fours(discs: u64, step: usize) -> u64 {
            discs & discs >> step & discs >> (2 * step) & discs >> (3 * step)
        }
        let cell = (self.occupied + Classic::BOTTOM_ROW) & Classic::CELLS_OF[column.index()];
        let (discs, across) = (self.mover | cell, Classic::STRIDE);
        let slanted = fours(discs, across - 1) | fours(discs, across + 1);
        self.can_play(column) && fours(discs, 1) | fours(discs, across) | slanted != 0
    }
}

impl Board<Shape> {
    /// The size of the board, and of a line that wins.
    pub fn shape(&self) -> Shape {
        self.geometry
    }
}

impl<G: Variant> Board<G> {
    /// The empty board of a [`Shape`].
    pub fn empty(geometry: G) -> Board<G> {
        let (none, open) = (G::Bits::NONE, u16::MAX >> (Column::MOST - geometry.columns()));
        Board { mover: none, occupied: none, plies: 0, open, won: false, geometry }
    }

    /// Drops a disc for the seat to move.
    ///
    /// # Errors
    /// If the column is full or the game is over. The board is then unchanged.
    #[inline(always)]
    pub fn play(&mut self, column: Column) -> Result<(), IllegalMove> {
        let geometry = self.geometry;
        let cell = (self.occupied + geometry.bottom_row()) & geometry.cells_of(column);
        if !cell.any() || self.won {
            std::hint::cold_path();
            return Err(match column.index() < geometry.columns() {
                _ if self.is_over() => IllegalMove::GameOver,
                true => IllegalMove::ColumnFull(column),
                false => IllegalMove::NoSuchColumn(column),
            });
        }
        let discs = self.mover | cell;
        self.mover = self.mover ^ self.occupied;
        self.occupied |= cell;
        self.plies += 1;
        if (cell & geometry.top_row()).any() {
            // Force a branch: a conditional move would make the next move depend on this one.
            std::hint::cold_path();
            self.open &= !(1 << geometry.column_of(cell).index());
        }
        if self.plies() >= 2 * geometry.inarow() - 1 && geometry.has_line(discs) {
            std::hint::cold_path();
            (self.open, self.won) = (0, true);
        }
        Ok(())
    }

    /// Whether a disc may be dropped into `column`.
    #[inline]
    pub const fn can_play(&self, column: Column) -> bool {
        self.open >> column.index() & 1 == 1
    }

    /// A bit for each column that may be played.
    #[inline]
    pub(super) const fn open_columns(&self) -> usize {
        self.open as usize
    }

    /// The columns that may be played, from the left. There are none once the game is over.
    #[inline]
    pub fn legal_moves(&self) -> &'static [Column] {
        Column::listed(self.open, self.geometry.columns())
    }

    /// The seat whose turn it is.
    #[inline]
    pub const fn to_move(&self) -> Seat {
        Seat::from_index(self.plies() % 2)
    }

    /// The number of discs on the board.
    #[inline]
    pub const fn plies(&self) -> usize {
        self.plies as usize
    }

    /// Whether the game has been won or drawn.
    #[inline]
    pub const fn is_over(&self) -> bool {
        self.open == 0
    }

    /// The seat that has made a line.
    #[inline]
    pub const fn winner(&self) -> Option<Seat> {
        if self.won { Some(self.to_move().next(2)) } else { None }
    }

    /// The owner of the disc in `column` at `row`, counting from 1 at the bottom.
    #[inline]
    pub fn disc(&self, column: Column, row: usize) -> Option<Seat> {
        let geometry = self.geometry;
        let is_cell = (1..=geometry.rows()).contains(&row) && column.index() < geometry.columns();
        let cell = is_cell.then(|| geometry.cell(column.index(), row - 1))?;
        let owner = if (self.mover & cell).any() { self.to_move() } else { self.to_move().next(2) };
        (self.occupied & cell).any().then_some(owner)
    }

    #[inline(always)]
    pub(crate) const fn geometry(&self) -> G {
        self.geometry
    }

    /// The same position in another type, which must allow its shape.
    #[inline]
    pub(crate) fn cast<H: Variant>(&self) -> Board<H> {
        let Board { mover, occupied, plies, open, won, geometry } = *self;
        let geometry = H::of(geometry.shape());
        Board { mover: mover.cast(), occupied: occupied.cast(), plies, open, won, geometry }
    }

    /// The discs of the seat to move.
    #[inline]
    pub(crate) const fn mover(&self) -> G::Bits {
        self.mover
    }

    /// The discs of the seat that moved last.
    #[inline]
    pub(crate) fn opponent(&self) -> G::Bits {
        self.mover ^ self.occupied
    }

    #[inline]
    pub(crate) const fn occupied(&self) -> G::Bits {
        self.occupied
    }

    /// The playable cells with which the seat to move wins at once.
    #[inline(always)]
    pub(crate) fn winning_moves(&self) -> G::Bits {
        let geometry = self.geometry;
        geometry.winning_cells(self.mover, self.occupied) & geometry.playable(self.occupied)
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::new()
    }
}
