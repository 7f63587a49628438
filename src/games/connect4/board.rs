use super::bits::{self, HEIGHT, TOP_ROW, WIDTH};
use super::column::Column;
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
pub struct Board {
    mover: u64,
    occupied: u64,
    plies: u32,
    /// A bit for each column that may be played: none, once the game is over.
    open: u8,
    won: bool,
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
}

const FIRST_WINNING_PLY: u32 = 7;

/// For each set of open columns, those columns from the left, and how many there are.
static OPEN_COLUMNS: [([Column; WIDTH], u8); 256] = {
    let mut lists = [([Column::from_index(0); WIDTH], 0); 256];
    let mut entry = 0;
    while entry < 256 * WIDTH {
        let (open, column) = (entry / WIDTH, entry % WIDTH);
        if open >> column & 1 == 1 {
            let (list, count) = &mut lists[open];
            list[*count as usize] = Column::from_index(column);
            *count += 1;
        }
        entry += 1;
    }
    lists
};

impl Board {
    /// The empty board.
    pub const fn new() -> Board {
        Board { mover: 0, occupied: 0, plies: 0, open: (1 << WIDTH) - 1, won: false }
    }

    /// Drops a disc for the seat to move.
    ///
    /// # Errors
    /// If the column is full or the game is over. The board is then unchanged.
    #[inline(always)]
    pub fn play(&mut self, column: Column) -> Result<(), IllegalMove> {
        let cell = (self.occupied + bits::BOTTOM_ROW) & column.cells();
        if cell == 0 || self.won {
            std::hint::cold_path();
            let over = self.is_over();
            return Err(if over { IllegalMove::GameOver } else { IllegalMove::ColumnFull(column) });
        }
        let discs = self.mover | cell;
        self.mover ^= self.occupied;
        self.occupied |= cell;
        self.plies += 1;
        if cell & TOP_ROW != 0 {
            // As a branch, this keeps the next move from waiting on this one.
            std::hint::cold_path();
            self.open &= !(1 << Column::of_cell(cell).index());
        }
        if self.plies >= FIRST_WINNING_PLY && bits::has_four(discs) {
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
        let (list, count) = &OPEN_COLUMNS[usize::from(self.open)];
        &list[..usize::from(*count)]
    }

    /// Whether the seat to move would complete a four in `column`.
    pub const fn wins_with(&self, column: Column) -> bool {
        self.can_play(column) && self.winning_moves() & column.cells() != 0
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

    /// The seat that has four in a line.
    #[inline]
    pub const fn winner(&self) -> Option<Seat> {
        if self.won { Some(self.to_move().next(2)) } else { None }
    }

    /// The owner of the disc in `column` at `row`, counting from 1 at the bottom.
    #[inline]
    pub fn disc(&self, column: Column, row: usize) -> Option<Seat> {
        let cell = (1..=HEIGHT).contains(&row).then(|| bits::cell(column.index(), row - 1))?;
        let owner = if self.mover & cell != 0 { self.to_move() } else { self.to_move().next(2) };
        (self.occupied & cell != 0).then_some(owner)
    }

    /// The discs of the seat to move.
    #[inline]
    pub(crate) const fn mover(&self) -> u64 {
        self.mover
    }

    /// The discs of the seat that moved last.
    #[inline]
    pub(crate) const fn opponent(&self) -> u64 {
        self.mover ^ self.occupied
    }

    #[inline]
    pub(crate) const fn occupied(&self) -> u64 {
        self.occupied
    }

    /// The playable cells with which the seat to move wins at once.
    #[inline(always)]
    pub(crate) const fn winning_moves(&self) -> u64 {
        bits::winning_cells(self.mover, self.occupied) & bits::playable(self.occupied)
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::new()
    }
}
